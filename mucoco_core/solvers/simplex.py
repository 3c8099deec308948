"""Algorithm 1 of MuCoCO: each output position is a point on the vocabulary simplex.

    y_hat_k = one_hot(argmax y_k)                     forward; gradients pass straight through
    y_k <- y_k * exp(-step * dL/dy_k), renormalised   exponentiated gradient

Every length is a row of one batch, with its own multipliers. A straight-through gradient depends
only on the tokens, so caching it changes nothing but the time.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from ..archive import Candidate
from ..batching import pad
from ..bounds import Bound
from ..generators.base import Conditioned
from ..generators.decoding import write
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
# Steps are held back until their new sentences have gone through the guards, as one batch.
HELD_SENTENCES, HELD_STEPS = 8, 12
CACHED_POSITIONS = 600  # each holds a vocabulary-wide row for every term


Output = tuple[int, ...]  # a column of G's vocabulary for each position
NLL = "nll"


@torch.enable_grad()
def nll_gradients(
    model: Conditioned, outputs: list[Output], codes: Tensor
) -> list[tuple[float, Tensor]]:
    """The mean NLL at each one-hot output, and its gradient, (length, vocabulary).

    A token counts twice: as the target at its own position, and as the input at the next.
    """
    targets, mask = pad([[*each, model.column(model.end) or 0] for each in outputs], model.device)
    embeddings = model.embed(model.vocabulary[targets[:, :-1]]).requires_grad_()
    costs = -model.relaxed(embeddings, codes) * (mask / mask.sum(1, keepdim=True))[..., None]
    nlls = costs.gather(-1, targets[..., None]).sum((1, 2))
    (as_input,) = torch.autograd.grad(nlls.sum(), embeddings)
    gradients = costs[:, :-1].detach() + model.unembed(as_input)
    parts = zip(nlls.tolist(), gradients, outputs, strict=True)
    return [(nll, gradient[: len(output)].clone()) for nll, gradient, output in parts]


@dataclass
class Row:
    logits: Tensor  # (length, vocabulary); y is their softmax
    multipliers: Multipliers

    def output(self) -> Output:
        return tuple(self.logits.max(-1).indices.tolist())

    def descend(self, gradient: Tensor) -> None:
        clip = (GRADIENT_NORM / gradient.norm()).clamp(max=1.0)
        self.logits.addcmul_(gradient, clip, value=-STEP)


class Relaxation:
    """The gradient of each term of the Lagrangian on the simplex, kept for recent outputs."""

    def __init__(self, search: Search, bounds: list[Bound], code: Tensor) -> None:
        self.search, self.code = search, code
        self.vocabulary: list[int] = search.model.vocabulary.tolist()
        self.tables = {bound.key: search.embed(bound, self.vocabulary) for bound in bounds}
        self.terms: dict[Output, dict[str, Tensor]] = {}
        self.nlls: dict[Output, float] = {}

    def tokens(self, output: Output) -> list[int]:
        return [self.vocabulary[column] for column in output]

    def prepare(self, outputs: list[Output]) -> None:
        if new := [output for output in outputs if output not in self.terms]:
            codes = self.code.expand(len(new), -1)
            found = nll_gradients(self.search.model, new, codes)
            for output, (nll, gradient) in zip(new, found, strict=True):
                self.nlls[output], self.terms[output] = nll, {NLL: gradient}
        for output in outputs:
            self.terms[output] = self.terms.pop(output)  # now the most recent
        while sum(map(len, self.terms)) > CACHED_POSITIONS and len(self.terms) > len(outputs):
            del self.terms[next(iter(self.terms))]

    def forget(self) -> None:
        self.terms.clear()
        self.search.forget()

    def term(self, output: Output, bound: Bound) -> Tensor:
        if bound.key not in self.terms[output]:
            slope = self.search.slope(bound, self.tokens(output))
            self.terms[output][bound.key] = slope @ self.tables[bound.key].T
        return self.terms[output][bound.key]

    def gradient(self, output: Output, weights: dict[Bound, float]) -> Tensor:
        gradient = self.terms[output][NLL].clone()
        for bound, weight in weights.items():
            gradient.add_(self.term(output, bound), alpha=weight)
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
    relaxation = Relaxation(search, search.smooth(bounds), code)
    (guess, *_) = [*write(search.model, code), search.model.tokens(search.source.text)]
    lengths = sorted({max(1, len(guess) + offset) for offset in offsets})
    uniform = code.new_zeros(len(relaxation.vocabulary))
    uniform[search.model.column(search.model.end)] = -torch.inf  # it only follows the last position
    rows = [Row(uniform.repeat(length, 1), multipliers()) for length in lengths]
    first, held = search.step, list[Step]()
    for iteration in range(iterations):
        search.step = first + iteration
        current = scheduled(bounds, search.source.scores, iteration / iterations, schedule)
        outputs = [row.output() for row in rows]
        if not cached:
            relaxation.forget()
        relaxation.prepare(outputs)
        texts = [search.text_of(relaxation.tokens(output)) for output in outputs]
        candidates = search.glance([text or search.source.text for text in texts])
        standings: list[tuple[float, Candidate, Row]] = []
        for row, output, candidate in zip(rows, outputs, candidates, strict=True):
            gaps = violations(current, candidate)
            weights = row.multipliers.weights(gaps)
            # A plain run differentiates the whole Lagrangian, terms of weight 0 included.
            smooth = search.smooth(current)
            terms = {b: weights[b.key] for b in smooth if weights[b.key] or not cached}
            row.descend(relaxation.gradient(output, terms))
            row.multipliers.update(gaps)
            standing = relaxation.nlls[output] + sum(max(0, gap) for gap in gaps.values())
            standings.append((standing, candidate, row))
        _, leader, row = min(standings, key=lambda each: each[0])
        held.append(search.report(leader, current, row.multipliers))
        room = 0 < len(search.unsettled) < HELD_SENTENCES and len(held) < HELD_STEPS
        if not (cached and room and iteration + 1 < iterations):
            search.settle()
            yield from held
            held = []


def linear(
    search: Search, bounds: list[Bound], iterations: int = ITERATIONS, weight: float = LINEAR_WEIGHT
) -> Iterator[Step]:
    """The same descent on a fixed weighted sum (the paper's Table 3)."""
    return simplex(search, bounds, iterations, lambda: fixed_weights(weight), schedule=0.0)
