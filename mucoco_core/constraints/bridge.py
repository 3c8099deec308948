"""The vocabulary bridge: carries a constraint's gradient from its own pieces to G's tokens.

Positions are matched by character spans. A token of G stands for the mean embedding of the pieces
that spell it, so no constraint has to be retrained on G's vocabulary.
"""

from collections.abc import Callable
from functools import cache
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from .base import Gradient
from .encoder import Reader, Span


def carry(gradient: Gradient, spans: list[Span]) -> Tensor:
    """Share each piece's gradient among the spans that overlap it, giving (spans, width)."""
    ours, theirs = (gradient.vectors.new_tensor(each) for each in (spans, gradient.spans))
    overlaps = torch.minimum(ours[:, 1:], theirs[:, 1]) > torch.maximum(ours[:, :1], theirs[:, 0])
    return (overlaps / overlaps.sum(0).clamp(min=1)) @ gradient.vectors


class Bridge:
    def __init__(self, encoder: Reader, spell: Callable[[int], str]) -> None:
        self._table = encoder.table
        self._pieces = cache(lambda token: encoder.spell(spell(token)))

    def embed(self, tokens: list[int]) -> Tensor:
        """G's tokens in the constraint's embedding space, (tokens, width)."""
        bags = [self._pieces(token) for token in tokens]
        flat = [piece for bag in bags for piece in bag]
        offsets = [0, *accumulate(map(len, bags[:-1]))]
        ids, starts = (self._table.new_tensor(each, dtype=torch.long) for each in (flat, offsets))
        return embedding_bag(ids, self._table, starts, mode="mean")
