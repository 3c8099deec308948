"""A Python function of (source, text) as a constraint. It gives no gradient."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from ..bounds import NUMBER
from .base import Constraint

Scorer = Callable[[str, str], float]


class Function(Constraint):
    kind = NUMBER

    def __init__(self, name: str, function: Scorer) -> None:
        self.names, self.function = (name,), function

    def values(self, source: str, texts: list[str]) -> Tensor:
        return torch.tensor([[self._call(source, text)] for text in texts], dtype=torch.double)

    def _call(self, source: str, text: str) -> float:
        try:
            value = self.function(source, text)
        except Exception as error:
            raise ValueError(f"{self.names[0]} failed on {text!r}: {error!r}") from error
        if not (hasattr(value, "__float__") and math.isfinite(value)):
            raise ValueError(f"{self.names[0]} gave {value!r} for {text!r}, not a finite number.")
        return float(value)
