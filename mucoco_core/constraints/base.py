"""What every constraint provides: exact values, and perhaps gradients at its own pieces."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor

from ..batching import by_length, in_batches
from ..layout import Span
from ..pooling import pooled
from .encoder import Pieces, Reader

BATCH = 24


@dataclass
class Gradient:
    """The gradient of one raw value of one text, at each piece's embedding."""

    vectors: Tensor  # (pieces, width)
    spans: list[Span]


class Constraint(ABC):
    """Gives one or more raw values, which their `Scale` maps to scores."""

    names: tuple[str, ...]
    monolingual = False  # whether it can only compare a text with a source in the same language

    @abstractmethod
    def values(self, source: str, texts: list[str]) -> Tensor:
        """Return (texts, names)."""


class Differentiable(Constraint):
    encoder: Reader
    batch = BATCH

    @abstractmethod
    def raw(self, sources: list[str], pieces: Pieces, embeddings: Tensor) -> Tensor:
        """Return (texts, names), differentiable in `embeddings`, (texts, pieces, width)."""

    def values(self, source: str, texts: list[str]) -> Tensor:
        return pooled(self._values, [(source, text) for text in texts])

    def gradients(self, source: str, texts: list[str], name: str) -> list[Gradient]:
        return pooled(self._gradients, [(source, text, self.names.index(name)) for text in texts])

    def _values(self, pairs: list[tuple[str, str]]) -> Tensor:
        def run(batch: list[tuple[str, str]]) -> Tensor:
            pieces = self.encoder.split([text for _, text in batch])
            return self.raw([source for source, _ in batch], pieces, self.encoder.table[pieces.ids])

        return in_batches(run, pairs, self.batch, lambda pair: len(pair[1]))

    @torch.enable_grad()
    def _gradients(self, jobs: list[tuple[str, str, int]]) -> list[Gradient]:
        found = {}
        for batch in by_length([len(text) for _, text, _ in jobs], self.batch):
            sources, texts, columns = map(list, zip(*(jobs[at] for at in batch), strict=True))
            pieces = self.encoder.split(texts)
            embeddings = self.encoder.table[pieces.ids].requires_grad_()
            values = self.raw(sources, pieces, embeddings)[range(len(batch)), columns]
            (vectors,) = torch.autograd.grad(values.sum(), embeddings)
            for at, row, spans in zip(batch, vectors, pieces.spans, strict=True):
                found[at] = Gradient(row[: len(spans)], spans)
        return [found[at] for at in range(len(jobs))]
