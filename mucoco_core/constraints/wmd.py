"""Word mover's distance over the similarity model's embedding table.

    WMD(x, y) = min_T sum_ij T_ij (1 - cos(e(x_i), e(y_j))),   T has uniform marginals

The exact plan T is found in the forward pass and held fixed in the backward pass.
"""

import ot
import torch
from torch import Tensor
from torch.nn.functional import normalize

from .base import Differentiable
from .encoder import Pieces, SentenceEncoder


def movers_distance(source: Tensor, text: Tensor) -> Tensor:
    """Between two bags of embeddings, each (pieces, width)."""
    costs = 1 - normalize(text) @ normalize(source).T
    plan = ot.emd([], [], costs.detach().cpu().double().numpy())
    return (costs * costs.new_tensor(plan)).sum()


class Wmd(Differentiable):
    names = ("wmd",)
    encoder: SentenceEncoder

    def __init__(self, encoder: SentenceEncoder) -> None:
        self.encoder = encoder

    def raw(self, sources: list[str], pieces: Pieces, embeddings: Tensor) -> Tensor:
        # [CLS] and [SEP] are left out, unless a text has no other piece.
        ids = {source: self.encoder.tokenizer.encode(source).ids for source in set(sources)}
        bags = {source: self.encoder.table[each[1:-1] or each[1:]] for source, each in ids.items()}
        distances = [
            movers_distance(bags[source], row[1 : max(2, len(spans) - 1)])
            for source, row, spans in zip(sources, embeddings, pieces.spans, strict=True)
        ]
        return torch.stack(distances)[:, None]
