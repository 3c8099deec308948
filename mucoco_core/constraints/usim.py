"""USIM: the cosine between the sentence vectors of the source and the rewrite."""

from functools import lru_cache
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from ..packed import place
from ..pretrained import USIM_BASE, load_delta, merge_delta
from .base import Constraint
from .encoder import Pieces, SentenceEncoder


class Usim(Constraint):
    names = ("similarity",)

    def __init__(self, encoder: SentenceEncoder) -> None:
        self.encoder = encoder
        self._embed = lru_cache(maxsize=1)(lambda source: encoder.embed([source]))

    @classmethod
    def load(cls, weights: Path, device: torch.device) -> "Usim":
        encoder = SentenceEncoder(USIM_BASE).requires_grad_(False)
        merge_delta(encoder, load_delta(weights / "usim.safetensors"))
        place(encoder, device)
        return cls(encoder)

    def raw(self, source: str, pieces: Pieces, embeddings: Tensor) -> Tensor:
        return cosine_similarity(self.encoder(pieces, embeddings), self._embed(source))[:, None]
