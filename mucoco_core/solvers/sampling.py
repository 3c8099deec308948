"""Baselines that write left to right and take no gradient: unconstrained, rerank and FUDGE."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from ..bounds import Bound
from ..generators.base import Rows
from ..generators.decoding import sampler, write
from ..result import Step
from .guided import draft
from .search import Search
from .steering import promising_codes, tile

RERANK_BATCH = 16
RERANK_TEMPERATURE = 0.9
FUDGE_TOKENS = 8
FUDGE_STRENGTH = 2.0


def unconstrained(search: Search, bounds: list[Bound], iterations: int = 1) -> Iterator[Step]:
    """G's greedy output under the likeliest code. No constraint is consulted."""
    written = search.evaluate(write(search.model, promising_codes(search, bounds)[:1]))
    yield search.report(written[0] if written else search.source, bounds)


def rerank(search: Search, bounds: list[Bound], iterations: int = 2) -> Iterator[Step]:
    """Write batches under the codes, then pick."""
    search.restyle(bounds)
    codes = promising_codes(search, bounds)
    rows = tile(codes, RERANK_BATCH)
    choose = search.chooser(sampler([RERANK_TEMPERATURE] * RERANK_BATCH, search.rng))
    for iteration in range(iterations):
        if iteration == 0:
            draft(search, codes, RERANK_BATCH)
        else:
            search.evaluate(write(search.model, rows, choose))
        yield search.report(search.archive(bounds).best(), bounds)


def fudge(search: Search, bounds: list[Bound], iterations: int = 2) -> Iterator[Step]:
    """FUDGE (Yang and Klein, 2021): weigh each next token by the chance of ending within bounds.

    Each iteration writes under the next code.
    """
    critics = search.models.critics
    forecast = [bound for bound in bounds if bound.name in critics.names]

    def choose(log_probs: Tensor, rows: Rows, indices: list[int]) -> Tensor:
        top, columns = log_probs[0].topk(FUDGE_TOKENS)
        tokens = search.model.vocabulary[columns].tolist()
        raws = critics.forecast([search.text_of([*rows.tokens[0], token]) for token in tokens])
        for bound in forecast:
            margin = raws[:, critics.names.index(bound.name)] - bound.scale.raw(bound.threshold)
            top = top + FUDGE_STRENGTH * logsigmoid(2 * bound.sign * margin)
        return columns[top.argmax(0, keepdim=True)]

    for code in torch.split(promising_codes(search, bounds), 1)[:iterations]:
        written = search.evaluate(write(search.model, code, search.chooser(choose)))
        yield search.report(written[0] if written else search.source, bounds)
