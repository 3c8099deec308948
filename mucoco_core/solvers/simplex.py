"""Algorithm 1 of MuCoCO: each output position is a point on the vocabulary simplex.

    y_hat_k = one_hot(argmax y_k)                     forward; gradients pass straight through
    y_k <- y_k * exp(-step * dL/dy_k), renormalised   exponentiated gradient

Every length is a row of one batch, with its own multipliers. A straight-through gradient depends
only on the tokens, so caching it changes nothing but the time.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from torch import Tensor

from ..archive import Candidate
from ..bounds import Bound
from ..generators.decoding import write
from ..generators.paraphraser import Conditioned
from ..result import Step
from .lagrangian import Multipliers, fixed_weights
from .schedule import scheduled
from .search import Search, violations
from .steering import promising_codes

ITERATIONS = 100
STEP = 50.0
GRADIENT_NORM = 0.05
LOOSE_SHARE = 0.4  # of the iterations, which run under loose thresholds
LENGTH_OFFSETS = (-1, 0, 1)  # from the length of G's greedy output
LINEAR_WEIGHT = 0.5
CACHED_GRADIENTS = 96


@dataclass
class Row:
    log_y: Tensor  # (length, vocabulary)
    multipliers: Multipliers

    def descend(self, gradient: Tensor) -> None:
        clipped = gradient * (GRADIENT_NORM / gradient.norm()).clamp(max=1.0)
        self.log_y = self.log_y.sub_(clipped, alpha=STEP).log_softmax(-1)


class Relaxation:
    """The Lagrangian's gradient on the simplex, for outputs given as vocabulary columns."""

    def __init__(self, search: Search, bounds: list[Bound], code: Tensor) -> None:
        self.search, self.code = search, code
        self.vocabulary: list[int] = search.model.vocabulary.tolist()
        self.tables = {bound.name: search.embed(bound, self.vocabulary) for bound in bounds}
        self.nll_gradients: dict[tuple[int, ...], Tensor] = {}

    def tokens(self, columns: tuple[int, ...]) -> list[int]:
        return [self.vocabulary[column] for column in columns]

    def prepare(self, outputs: list[tuple[int, ...]]) -> None:
        cache = self.nll_gradients
        if new := [columns for columns in outputs if columns not in cache]:
            codes = self.code.expand(len(new), -1)
            gradients = self.search.model.nll_gradient([list(each) for each in new], codes)
            cache.update(zip(new, gradients, strict=True))
        for stale in [key for key in list(cache)[:-CACHED_GRADIENTS] if key not in outputs]:
            del cache[stale]

    def recompute(self, outputs: list[tuple[int, ...]], bounds: list[Bound]) -> None:
        """Do a plain implementation's work: encode the source and differentiate every term."""
        search = self.search
        self.nll_gradients.clear()
        search.forget_gradients()
        search.model = Conditioned(search.models.generator, search.source.text)
        for bound in bounds:
            search.gradients(bound, [search.text_of(self.tokens(columns)) for columns in outputs])

    def gradient(self, columns: tuple[int, ...], weights: dict[Bound, float]) -> Tensor:
        gradient = self.nll_gradients[columns]
        for bound, weight in weights.items():
            if weight:
                slope = self.search.slope(bound, self.tokens(columns))
                gradient = gradient.addmm(slope, self.tables[bound.name].T, alpha=weight)
        return gradient


def simplex(
    search: Search,
    bounds: list[Bound],
    iterations: int = ITERATIONS,
    multipliers: Callable[[], Multipliers] = lambda: Multipliers(step=0.05, damping=0.5),
    offsets: tuple[int, ...] = LENGTH_OFFSETS,
    schedule: float = LOOSE_SHARE,
    cached: bool = True,
) -> Iterator[Step]:
    code = promising_codes(search, bounds)[:1]
    relaxation = Relaxation(search, bounds, code)
    (guess, *_) = [*write(search.model, code), search.models.generator.tokens(search.source.text)]
    lengths = sorted({max(1, len(guess) + offset) for offset in offsets})
    width = len(relaxation.vocabulary)
    rows = [Row(code.new_zeros(length, width).log_softmax(-1), multipliers()) for length in lengths]
    for iteration in range(iterations):
        current = scheduled(bounds, search.source.scores, iteration / iterations, schedule)
        # Column 0 is the end token, which only follows the last position.
        outputs = [tuple((row.log_y[:, 1:].argmax(-1) + 1).tolist()) for row in rows]
        if not cached:
            relaxation.recompute(outputs, current)
        relaxation.prepare(outputs)
        search.evaluate([relaxation.tokens(columns) for columns in outputs])
        standings: list[tuple[float, Candidate, Row]] = []
        for row, columns in zip(rows, outputs, strict=True):
            candidate = search.found.get(search.text_of(relaxation.tokens(columns)), search.source)
            gaps = violations(current, candidate)
            weights = row.multipliers.weights(gaps)
            row.descend(relaxation.gradient(columns, {b: weights[b.key] for b in current}))
            row.multipliers.update(gaps)
            standings.append(
                (candidate.nll + sum(max(0, g) for g in gaps.values()), candidate, row)
            )
        _, leader, row = min(standings, key=lambda standing: standing[0])
        yield search.report(leader, current, row.multipliers)


def linear(
    search: Search, bounds: list[Bound], iterations: int = ITERATIONS, weight: float = LINEAR_WEIGHT
) -> Iterator[Step]:
    """The same descent on a fixed weighted sum (the paper's Table 3)."""
    return simplex(search, bounds, iterations, lambda: fixed_weights(weight), schedule=0.0)
