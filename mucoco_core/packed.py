"""Frozen linear layers in the fastest form that a device has."""

from functools import cached_property
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor, nn

from .kernels import FloatKernel, Int8Kernel


class _InputGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, layer: "PackedLinear") -> Tensor:
        ctx.layer = layer
        return layer.kernel(inputs, layer.bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.transposed(gradients[0], None), None


class PackedLinear(nn.Module):
    """A frozen `nn.Linear` that still passes gradients to its input."""

    def __init__(self, linear: nn.Linear, int8: bool) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.kernel = (Int8Kernel if int8 and Int8Kernel.takes(weight) else FloatKernel)(weight)
        self.bias = None if linear.bias is None else linear.bias.detach().clone()

    @cached_property
    def weight(self) -> Tensor:
        """For the hub models that read a layer's weight."""
        return self.kernel.weight()

    @cached_property
    def transposed(self) -> FloatKernel:
        return FloatKernel(self.kernel.weight().T)

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.requires_grad:
            return _InputGradient.apply(inputs, self)
        return self.kernel(inputs, self.bias)


def pack(linear: nn.Linear, device: torch.device, int8: bool = False) -> nn.Module:
    """The fastest equivalent of a frozen layer. `int8` lets x86 round a float32 one."""
    on_x86 = device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    usable = on_x86 and torch.backends.mkldnn.is_available()
    return PackedLinear(linear, int8) if usable else linear.to(device)


def fuse_activations(model: nn.Module) -> None:
    """Swap transformers' tanh GELU, which is written out in eight steps, for torch's kernel."""
    for name, layer in list(model.named_modules()):
        if type(layer).__name__ == "NewGELUActivation":
            model.set_submodule(name, nn.GELU("tanh"))


def place(model: nn.Module, device: torch.device, int8: bool = False) -> None:
    """Move a frozen model to the device, packing its linear layers."""
    for name in [name for name, layer in model.named_modules() if isinstance(layer, nn.Linear)]:
        model.set_submodule(name, pack(attrgetter(name)(model), device, int8))
    fuse_activations(model)
    model.to(device)
