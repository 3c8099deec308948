"""Word mover's distance over USIM's embedding table.

    WMD(x, y) = min_T sum_ij T_ij (1 - cos(e(x_i), e(y_j))),   T has uniform marginals

The exact plan T is found in the forward pass and held fixed in the backward pass.
"""

import numpy as np
import ot
import torch
from torch import Tensor
from torch.nn.functional import normalize

from .base import Constraint
from .encoder import Pieces, SentenceEncoder


def movers_distances(source: Tensor, texts: Tensor, lengths: list[int]) -> Tensor:
    """Distances from `source`, (pieces, width), to the first `lengths` pieces of each text."""
    costs = 1 - normalize(texts, dim=-1) @ normalize(source, dim=-1).T  # (texts, pieces, source)
    fixed = costs.detach().cpu().double().numpy()
    plans = np.zeros_like(fixed)
    for plan, cost, length in zip(plans, fixed, lengths, strict=True):
        plan[:length] = ot.emd([], [], cost[:length])
    return (costs * costs.new_tensor(plans)).sum((1, 2))


class Wmd(Constraint):
    names = ("wmd",)

    def __init__(self, encoder: SentenceEncoder) -> None:
        self.encoder = encoder

    def raw(self, source: str, pieces: Pieces, embeddings: Tensor) -> Tensor:
        # [CLS] and [SEP] are left out, unless a text has no other piece.
        ids = self.encoder.tokenizer.encode(source).ids
        words = self.encoder.table[torch.tensor(ids[1:-1] or ids[1:])]
        lengths = [max(1, len(spans) - 2) for spans in pieces.spans]
        return movers_distances(words, embeddings[:, 1:], lengths)[:, None]
