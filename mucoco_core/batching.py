"""Padding and batching."""

from collections.abc import Callable

import torch
from torch import Tensor


def pad(rows: list[list[int]], device: torch.device, value: int = 0) -> tuple[Tensor, Tensor]:
    """Return right-padded rows and the mask of their real positions, both (rows, longest)."""
    longest = max(map(len, rows))
    padded = torch.tensor([row + [value] * (longest - len(row)) for row in rows], device=device)
    lengths = torch.tensor([len(row) for row in rows], device=device)
    return padded, torch.arange(longest, device=device) < lengths[:, None]


@torch.no_grad()
def in_batches(model: Callable[[list[str]], Tensor], texts: list[str], size: int = 64) -> Tensor:
    """Run a model over many texts in batches of like length, keeping their order."""
    order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
    batches = (order[start : start + size] for start in range(0, len(order), size))
    outputs = torch.cat([model([texts[index] for index in batch]) for batch in batches])
    return outputs[torch.tensor(order).argsort()]
