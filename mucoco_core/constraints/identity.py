"""DCT-ARAE's constraints of identity: how many classes a text is from its source."""

import torch
from torch import Tensor

from ..identity.classes import classify
from .base import Constraint


class Kept(Constraint):
    monolingual = True

    def __init__(self, names: tuple[str, ...], markers: frozenset[str]) -> None:
        self.names, self.markers = names, markers

    def values(self, source: str, texts: list[str]) -> Tensor:
        classes = [
            [*each.values()] for each in classify([source, *texts], self.markers, self.names)
        ]
        return (torch.tensor(classes[1:]) - torch.tensor(classes[0])).abs()
