"""Ways to multiply by a fixed weight on x86, each of which lays that weight out once."""

import os
import warnings
from functools import reduce

import torch
from torch import Tensor

TYPICAL_ROWS = 64
HADAMARD = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5] * 5)  # (32, 32)
INPUT_LEVELS = 127
WEIGHT_LEVELS = 63  # more could overflow AVX2's 16-bit sums

# oneDNN and torch keep a kernel for each batch shape, which at their default of 1,024 grows to
# hundreds of megabytes a thread. Fewer cost no measurable time.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


class FloatKernel:
    """oneDNN. The arithmetic is torch's, but small batches run several times faster."""

    def __init__(self, weight: Tensor) -> None:
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), TYPICAL_ROWS)

    def weight(self) -> Tensor:
        return self.packed.to_dense()

    def __call__(self, inputs: Tensor, bias: Tensor | None) -> Tensor:
        multiply = torch.ops.mkldnn._linear_pointwise
        return multiply(inputs.contiguous(), self.packed, bias, "none", [], "")


def _rotate(rows: Tensor) -> Tensor:
    """Its own inverse, and it keeps dot products."""
    return (rows.reshape(-1, len(HADAMARD)) @ HADAMARD).view(rows.shape)


def _peaks(rows: Tensor) -> Tensor:
    return rows.abs().amax(-1, keepdim=True).clamp_(min=1e-12)


class Int8Kernel:
    """FBGEMM, on inputs and weights that are rotated and then rounded.

    The rotation spreads a transformer's few huge features, which would leave no levels for the rest
    (Ashkboos et al. 2024). Each row has its own scale, so it never depends on the rest of a batch.
    """

    @staticmethod
    def takes(weight: Tensor) -> bool:
        built = hasattr(torch, "qint8") and torch.backends.quantized.engine in ("x86", "fbgemm")
        return built and weight.dtype == torch.float32 and weight.shape[1] % len(HADAMARD) == 0

    def __init__(self, weight: Tensor) -> None:
        rotated = _rotate(weight)
        steps = _peaks(rotated) / WEIGHT_LEVELS
        levels, scales = rotated.div_(steps).round_().to(torch.int8), steps[:, 0].double()
        with warnings.catch_warnings(action="ignore"):  # torch deprecates qint8
            rounded = torch._make_per_channel_quantized_tensor(levels, scales, scales.long() * 0, 0)
        self.packed = torch.ops.quantized.linear_prepack(rounded, None)

    def weight(self) -> Tensor:
        with warnings.catch_warnings(action="ignore"):
            return _rotate(torch.ops.quantized.linear_unpack(self.packed)[0].dequantize())

    def __call__(self, inputs: Tensor, bias: Tensor | None) -> Tensor:
        multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default
        rotated = _rotate(inputs)
        peaks = _peaks(rotated)
        outputs = multiply(rotated.div_(peaks), 1 / INPUT_LEVELS, 128, self.packed)
        return outputs.mul_(peaks) if bias is None else torch.addcmul(bias, outputs, peaks)
