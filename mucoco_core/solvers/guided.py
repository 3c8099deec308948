"""The default solver: the paper's Lagrangian, minimised over whole sentences.

The first iteration writes a few rewrites under control codes. Each later one edits the sentences
with the lowest Lagrangian where the constraints' gradients point, scores the edits exactly, and
moves the multipliers by the violations of the new leader.
"""

from collections.abc import Iterator
from itertools import cycle

from torch import Tensor

from ..archive import Candidate
from ..bounds import OWN, Bound
from ..generators.codes import LEVELS
from ..generators.decoding import sampler, write
from ..result import Step
from .edits import Parent, propose_edits
from .lagrangian import Multipliers
from .schedule import scheduled
from .search import Search, violations
from .steering import promising_codes, tile

ITERATIONS = 10
PER_ATTRIBUTE = 3  # more iterations for each bounded attribute after the first
PATIENCE = 1  # iterations with no better answer, once there is one, before the search ends
FIRST_DRAFTS = 6
LEADERS = 2
EDITS = 8
STEP, DAMPING = 0.35, 1.5
TEMPERATURE = 0.7
GUARD_PENALTY = 1.0


def rank(search: Search, bounds: list[Bound], multipliers: Multipliers) -> list[Candidate]:
    """Every candidate, from the lowest Lagrangian up."""
    archive = search.archive(bounds)
    strictness = GUARD_PENALTY * (1 + sum(multipliers.values.values()))

    def lagrangian(candidate: Candidate) -> float:
        penalty = multipliers.penalty(violations(bounds, candidate))
        return archive.cost(candidate) + penalty + strictness * len(archive.faults(candidate))

    return sorted(archive.candidates, key=lagrangian)


def draft(search: Search, codes: Tensor, count: int) -> list[Candidate]:
    """Write the likeliest output under each code, and fill the batch with samples."""
    temperatures = [0.0 if row < len(codes) else TEMPERATURE for row in range(count)]
    rows = tile(codes, count)
    return search.evaluate(
        write(search.model, rows, search.chooser(sampler(temperatures, search.rng)))
    )


def _likeliest_first(codes: Tensor, drafts: list[Candidate], ranking: list[Candidate]) -> Tensor:
    """The two codes whose own drafts rank highest."""
    places = [ranking.index(each) for each in drafts[: len(codes)]]
    return codes[sorted(range(len(places)), key=places.__getitem__)[:2]]


def as_parent(
    search: Search,
    candidate: Candidate,
    code: Tensor,
    bounds: list[Bound],
    multipliers: Multipliers,
) -> Parent:
    weights = multipliers.weights(violations(bounds, candidate))
    pulling = {bound: weights[bound.key] for bound in search.smooth(bounds) if weights[bound.key]}
    return Parent(search.model.tokens(candidate.text), code, pulling)


def usual_iterations(bounds: list[Bound]) -> int:
    """Attributes pull against each other, so several take longer to meet."""
    attributes = {bound.name for bound in bounds} & LEVELS.keys()
    return ITERATIONS + PER_ATTRIBUTE * max(0, len(attributes) - 1)


def guided(
    search: Search,
    bounds: list[Bound],
    iterations: int | None = None,
    schedule: float = 0.0,
    multipliers: Multipliers | None = None,
    gradients: bool = True,
) -> Iterator[Step]:
    iterations = iterations or usual_iterations(bounds)
    multipliers = multipliers or Multipliers(STEP, DAMPING)
    multipliers.update(violations(bounds, search.source))  # the source is the first iterate
    search.restyle(bounds)
    codes = promising_codes(search, bounds)
    turns = cycle(codes)
    tried: set[tuple[int, ...]] = set()
    parents: list[Parent] = []
    for iteration in range(iterations):
        current = scheduled(bounds, search.source.scores, iteration / iterations, schedule)
        if parents:
            search.evaluate(propose_edits(search, parents, EDITS, tried))
        else:
            drafts = draft(search, codes, count := max(FIRST_DRAFTS, len(codes)))
            lined_up = len(drafts) == count  # with their codes, since none was dropped
            if lined_up and any(bound.kind in OWN for bound in bounds):
                turns = cycle(_likeliest_first(codes, drafts, rank(search, current, multipliers)))
        leaders = rank(search, current, multipliers)[:LEADERS]
        multipliers.update(violations(current, leaders[0]))
        steering = current if gradients else []
        parents = [as_parent(search, each, next(turns), steering, multipliers) for each in leaders]
        for bound in parents[0].weights:
            search.gradients(bound, [leader.text for leader in leaders])
        yield search.report(leaders[0], current, multipliers)
        if iteration >= PATIENCE and _settled(search, bounds):
            return


def _settled(search: Search, bounds: list[Bound]) -> bool:
    archive = search.archive(bounds)
    best = archive.best()
    return not archive.missed(best) and search.step - best.step >= PATIENCE
