"""What the solvers need from a base model G."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

Tokens = list[int]


@dataclass
class Rows:
    """Outputs being written side by side, each with its own code and at its own position."""

    tokens: list[Tokens]
    codes: Tensor  # (rows, slots)
    cache: Any  # the model's own


class Conditioned(ABC):
    """p(y | source). Log-probabilities have a column for each token of `vocabulary`."""

    device: torch.device
    vocabulary: Tensor
    spell: Callable[[int], str]
    end: int
    longest: int  # the most tokens that an output may have
    coded: bool  # whether control codes mean anything to it

    @abstractmethod
    def tokens(self, text: str) -> Tokens: ...

    @abstractmethod
    def text(self, tokens: Tokens) -> str: ...

    @abstractmethod
    def spans(self, tokens: Tokens) -> list[tuple[int, int]]:
        """Where each token lies in `text(tokens)`."""

    @abstractmethod
    def read(self, drafts: list[Tokens], codes: Tensor) -> tuple[Rows, Tensor]:
        """Read drafts in one pass. Also returns log-probabilities at each token and at the end."""

    @abstractmethod
    def select(self, rows: Rows, indices: list[int]) -> Rows:
        """Copies of some rows. Their tokens may be cut short and given a new last one."""

    @abstractmethod
    def advance(self, rows: Rows) -> Tensor:
        """Feed each row its newest token, and return the log-probabilities of the next."""

    @abstractmethod
    def nll(self, texts: list[str]) -> Tensor:
        """The objective: mean per-token negative log-likelihood, whatever the request."""

    @abstractmethod
    def ceiling(self, start: float) -> float:
        """The highest `nll` of a fluent output, given that of the starting sentence."""

    @abstractmethod
    def relaxed(self, embeddings: Tensor, codes: Tensor) -> Tensor:
        """`read`'s log-probabilities, differentiable in the drafts' embeddings."""

    @abstractmethod
    def embed(self, tokens: Tensor) -> Tensor: ...

    @abstractmethod
    def unembed(self, vectors: Tensor) -> Tensor:
        """The product with the embedding of each token of `vocabulary`."""

    def column(self, token: int) -> int | None:
        found = (self.vocabulary == token).nonzero()
        return int(found) if len(found) else None


class Generator(ABC):
    @abstractmethod
    def condition(self, source: str, style: str = "") -> Conditioned:
        """`style` describes the request, for models that are steered by words."""
