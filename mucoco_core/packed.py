"""Frozen linear layers whose weights are laid out once for oneDNN.

The arithmetic is unchanged, but small batches run several times faster than with torch's default
x86 kernels, which lay the weights out again on every call.
"""

import os
from functools import cached_property
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor, nn

TYPICAL_ROWS = 64

# oneDNN and torch keep a kernel for each batch shape, which at their default of 1,024 grows to
# hundreds of megabytes a thread. Fewer cost no measurable time.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


def _pack(weight: Tensor) -> Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), TYPICAL_ROWS)


def _multiply(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs.contiguous(), weight, bias, "none", [], "")


class _InputGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, layer: "PackedLinear") -> Tensor:
        ctx.layer = layer
        return _multiply(inputs, layer.packed, layer.bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _multiply(gradients[0], ctx.layer.transposed, None), None


class PackedLinear(nn.Module):
    """A frozen `nn.Linear` that still passes gradients to its input."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.packed = _pack(linear.weight.detach())
        self.bias = None if linear.bias is None else linear.bias.detach().clone()

    @cached_property
    def weight(self) -> Tensor:
        """For the hub models that read a layer's weight."""
        return self.packed.to_dense()

    @cached_property
    def transposed(self) -> Tensor:
        return _pack(self.packed.to_dense().T)

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.requires_grad:
            return _InputGradient.apply(inputs, self)
        return _multiply(inputs, self.packed, self.bias)


def pack(linear: nn.Linear, device: torch.device) -> nn.Module:
    """Return the fastest equivalent of a frozen layer on the device."""
    on_x86 = device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    usable = on_x86 and torch.backends.mkldnn.is_available()
    return PackedLinear(linear) if usable else linear.to(device)


def fuse_activations(model: nn.Module) -> None:
    """Swap transformers' tanh GELU, which is written out in eight steps, for torch's kernel."""
    for name, layer in list(model.named_modules()):
        if type(layer).__name__ == "NewGELUActivation":
            model.set_submodule(name, nn.GELU("tanh"))


def place(model: nn.Module, device: torch.device) -> None:
    """Move a frozen model to the device, packing its linear layers."""
    for name in [name for name, layer in model.named_modules() if isinstance(layer, nn.Linear)]:
        model.set_submodule(name, pack(attrgetter(name)(model), device))
    fuse_activations(model)
    model.to(device)
