"""Low-rank adapters, trained beside frozen layers and stored for `pretrained.merge_delta`."""

from pathlib import Path
from typing import cast

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import linear

from ..devices import fastest_float
from ..packed import pack


class LowRank(nn.Module):
    """y = frozen(x) + x down' up'"""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        inputs, device = frozen.in_features, frozen.weight.device
        self.down = nn.Parameter(torch.randn(rank, inputs, device=device) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank, device=device))
        self.frozen = pack(frozen, device)

    @property
    def weight(self) -> Tensor:
        """T5 reads its precision from here."""
        return cast(Tensor, self.frozen.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        narrow = linear(rows, self.down.to(rows.dtype))
        outputs = self.frozen(rows).addmm_(narrow, self.up.to(rows.dtype).T)
        return outputs.unflatten(0, inputs.shape[:-1])


def adapt(base: nn.Module, rank: int, device: torch.device) -> None:
    """Move a frozen model to the device and put an adapter on each of its linear layers."""
    base.to(device, fastest_float(device))
    for name, layer in list(base.named_modules()):
        if isinstance(layer, nn.Linear):
            base.set_submodule(name, LowRank(layer, rank))


def trainable(model: nn.Module) -> dict[str, Tensor]:
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


def save_delta(delta: dict[str, Tensor], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(
        {name: value.detach().cpu().half().contiguous() for name, value in delta.items()}, path
    )
