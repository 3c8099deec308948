"""Which hardware to run on, and in what precision."""

import torch


def choose_device(name: str = "auto") -> torch.device:
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    kinds = [kind for kind, present in available.items() if present]
    if name == "auto":
        return torch.device(kinds[0])
    if name not in kinds + [f"cuda:{index}" for index in range(torch.cuda.device_count())]:
        raise ValueError(f"Device {name!r} is not available. Use auto, {', '.join(kinds)}.")
    return torch.device(name)


def fastest_float(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively."""
    native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    on_ampere = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if native or on_ampere else torch.float32
