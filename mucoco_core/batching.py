"""Padding and batching."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import torch
from torch import Tensor

Item = TypeVar("Item")


def pad(rows: list[list[int]], device: torch.device, value: int = 0) -> tuple[Tensor, Tensor]:
    """Return right-padded rows and the mask of their real positions, both (rows, longest)."""
    longest = max(map(len, rows))
    padded = torch.tensor([row + [value] * (longest - len(row)) for row in rows], device=device)
    lengths = torch.tensor([len(row) for row in rows], device=device)
    return padded, torch.arange(longest, device=device) < lengths[:, None]


def by_length(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Indices in batches of like length, to save padding."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return (order[start : start + size] for start in range(0, len(order), size))


@torch.no_grad()
def in_batches(
    model: Callable[[list[Item]], Tensor],
    items: list[Item],
    size: int = 64,
    length: Callable[..., int] = len,
) -> Tensor:
    """Run a model over many texts in batches of like length, keeping their order."""
    batches = list(by_length([length(item) for item in items], size))
    outputs = torch.cat([model([items[index] for index in batch]) for batch in batches])
    return outputs[torch.tensor([index for batch in batches for index in batch]).argsort()]
