"""Base models from the hub, and the low-rank deltas that this package ships for them."""

from pathlib import Path

import torch
from huggingface_hub import snapshot_download, try_to_load_from_cache
from huggingface_hub.utils import are_progress_bars_disabled, enable_progress_bars
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers.utils import logging

WEIGHTS = Path(__file__).parent / "weights"

PARAPHRASER_BASE = "facebook/bart-base"
CRITIC_BASE = "sentence-transformers/all-MiniLM-L12-v2"
USIM_BASE = "sentence-transformers/all-MiniLM-L6-v2"
MODEL_FILES = ["config.json", "tokenizer.json", "model.safetensors"]


def fetch(model: str) -> Path:
    """Return the folder of a base model. Only the first call uses the network."""
    cached = [try_to_load_from_cache(model, name) for name in MODEL_FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        return Path(snapshot_download(model, allow_patterns=MODEL_FILES))
    except Exception as error:
        raise OSError(
            f"Could not download {model}. Connect to huggingface.co and run `mucoco download`. "
            f"({error})"
        ) from error


def quieten_loading() -> None:
    """Silence transformers' reports and bars. That silences downloads too, so undo it for them."""
    show_downloads = not are_progress_bars_disabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    if show_downloads:
        enable_progress_bars()


def load_tokenizer(model: str) -> Tokenizer:
    """Load a tokenizer that never cuts text and reads special tokens in it as plain text."""
    tokenizer = Tokenizer.from_file(str(fetch(model) / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def load_delta(path: Path) -> dict[str, Tensor]:
    return {name: tensor.float() for name, tensor in load_file(path).items()}


@torch.no_grad()
def merge_delta(model: nn.Module, delta: dict[str, Tensor]) -> None:
    """Add each `up @ down` pair to its layer, and copy every other tensor over its namesake."""
    state = model.state_dict()
    for name, tensor in delta.items():
        layer, _, part = name.rpartition(".")
        if part == "up":
            state[f"{layer}.weight"].addmm_(tensor, delta[f"{layer}.down"])
        elif part != "down":
            state[name].copy_(tensor)


def choose_device(name: str = "auto") -> torch.device:
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    kinds = [kind for kind, present in available.items() if present]
    if name == "auto":
        return torch.device(kinds[0])
    if name.partition(":")[0] not in kinds:
        raise ValueError(f"Device {name!r} is not available. Use auto, {', '.join(kinds)}.")
    return torch.device(name)
