"""What every constraint provides: exact values of texts, and gradients at its own pieces."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor

from .encoder import Pieces, SentenceEncoder, Span


@dataclass
class Gradient:
    """The gradient of one raw value of one text, at each piece's embedding."""

    vectors: Tensor  # (pieces, width)
    spans: list[Span]


class Constraint(ABC):
    """Gives one or more raw values, which `bounds.SCALES` maps to scores."""

    names: tuple[str, ...]
    encoder: SentenceEncoder

    @abstractmethod
    def raw(self, source: str, pieces: Pieces, embeddings: Tensor) -> Tensor:
        """Return (texts, names), differentiable in `embeddings`, (texts, pieces, width)."""

    @torch.no_grad()
    def values(self, source: str, texts: list[str]) -> Tensor:
        pieces = self.encoder.split(texts)
        return self.raw(source, pieces, self.encoder.table[pieces.ids])

    @torch.enable_grad()
    def gradients(self, source: str, texts: list[str], name: str) -> list[Gradient]:
        pieces = self.encoder.split(texts)
        embeddings = self.encoder.table[pieces.ids].requires_grad_()
        values = self.raw(source, pieces, embeddings)[:, self.names.index(name)]
        (vectors,) = torch.autograd.grad(values.sum(), embeddings)
        return [
            Gradient(row[: len(spans)], spans)
            for row, spans in zip(vectors, pieces.spans, strict=True)
        ]
