"""Many thresholds in one batched search, to fill in a trade-off (the paper's Table 8).

Each threshold keeps its own multipliers. All share one archive and one batch of edits.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np
import torch
from torch import Tensor

from ..bounds import Bound, direction
from ..generators.decoding import sampler, write
from ..result import Step
from .edits import propose_edits
from .guided import DAMPING, STEP, as_parent, rank
from .lagrangian import Multipliers
from .search import Search, violations
from .steering import promising_codes

ITERATIONS = 4
STATIONS = 5  # thresholds along the trade-off
STRENGTHS = (0.5, 0.75, 1.0, 1.5)  # a weakened code changes less of the source
EDITS = 20


def _thresholds(search: Search, name: str, bounds: list[Bound]) -> list[Bound]:
    """Bounds on one score, from the easiest to the hardest."""
    sign = direction(name, bounds, search.source.scores)
    scale = search.panel.scales[name]
    own = search.source.scores[name]
    if scale.logistic:
        easy, hard = own, (scale.high if sign > 0 else scale.low) - sign * 0.04 * scale.travel
    elif name in search.models.kinds:  # across the values that a function has given
        values = sorted(each.scores[name] for each in search.found.values())[::sign]
        easy, hard = values[0], values[-1]
    else:  # from a typical rewrite's closeness, to nearly the source's
        typical = np.median([each.scores[name] for each in search.found.values()])
        easy, hard = float(typical) - sign * 0.15 * scale.travel, own - sign * 0.03 * scale.travel
    thresholds = np.linspace(easy, hard, STATIONS + 1)[1:].tolist()
    return [Bound(name, sign, each, search.models.kinds.get(name, "")) for each in thresholds]


def _draft(search: Search, codes: Tensor) -> None:
    rows = torch.stack(
        [code * strength for code, strength in product(codes.unique(dim=0), STRENGTHS)]
    )
    search.evaluate(
        write(search.model, rows, search.chooser(sampler([0.3] * len(rows), search.rng)))
    )


def stations(search: Search, bounds: list[Bound], axes: tuple[str, str]) -> list[list[Bound]]:
    """Requests along the trade-off: as one score's threshold tightens, the other's loosens."""
    first, second = (_thresholds(search, name, bounds) for name in axes)
    others = [bound for bound in bounds if bound.name not in axes]
    return [[a, b, *others] for a, b in zip(first, reversed(second), strict=True)]


def sweep(search: Search, bounds: list[Bound], axes: tuple[str, str]) -> Iterator[Step]:
    requests = stations(search, bounds, axes)
    search.restyle([bound for request in requests for bound in request])
    codes = torch.stack([promising_codes(search, request)[0] for request in requests])
    multipliers = [Multipliers(STEP, DAMPING) for _ in requests]
    tried: set[tuple[int, ...]] = set()
    _draft(search, codes)
    requests = stations(search, bounds, axes)  # now that there are rewrites to go by
    for _ in range(ITERATIONS):
        parents, leaders = [], []
        for request, code, own in zip(requests, codes, multipliers, strict=True):
            leader = rank(search, request, own)[0]
            leaders.append(leader)
            own.update(violations(request, leader))
            parents.append(as_parent(search, leader, code, request, own))
        search.evaluate(propose_edits(search, parents, EDITS, tried))
        middle = len(requests) // 2  # the plots follow one threshold of the many
        yield search.report(leaders[middle], requests[middle], multipliers[middle])
