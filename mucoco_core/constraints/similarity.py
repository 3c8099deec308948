"""USIM and XSIM: the cosine between the sentence vectors of the source and the rewrite."""

from functools import lru_cache
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from ..packed import place
from ..pooling import WIDTH
from ..pretrained import USIM_BASE, XSIM_BASE, load_delta, merge_delta
from .base import Differentiable
from .encoder import Pieces, SentenceEncoder


class Similarity(Differentiable):
    names = ("similarity",)
    encoder: SentenceEncoder

    def __init__(self, encoder: SentenceEncoder, device: torch.device) -> None:
        place(encoder, device)
        self.encoder = encoder
        self._embed = lru_cache(maxsize=2 * WIDTH)(lambda source: encoder.embed([source]))

    @classmethod
    def usim(cls, weights: Path, device: torch.device) -> "Similarity":
        encoder = SentenceEncoder(USIM_BASE).requires_grad_(False)
        merge_delta(encoder, load_delta(weights / "usim.safetensors"))
        return cls(encoder, device)

    @classmethod
    def xsim(cls, device: torch.device) -> "Similarity":
        return cls(SentenceEncoder(XSIM_BASE).requires_grad_(False), device)

    def raw(self, sources: list[str], pieces: Pieces, embeddings: Tensor) -> Tensor:
        anchors = torch.cat([self._embed(source) for source in sources])
        return cosine_similarity(self.encoder(pieces, embeddings), anchors)[:, None]
