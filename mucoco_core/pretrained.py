"""Base models from the hub, and the low-rank deltas that this package ships for them."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download, try_to_load_from_cache
from huggingface_hub.utils import are_progress_bars_disabled, enable_progress_bars
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoTokenizer
from transformers.utils import logging

WEIGHTS = Path(__file__).parent / "weights"

PARAPHRASER_BASE = "facebook/bart-base"
CRITIC_BASE = "sentence-transformers/all-MiniLM-L12-v2"
USIM_BASE = "sentence-transformers/all-MiniLM-L6-v2"
MEANING_BASE = "cross-encoder/nli-MiniLM2-L6-H768"
TRANSLATOR_BASE = "google/flan-t5-base"
XSIM_BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BASES = (PARAPHRASER_BASE, CRITIC_BASE, USIM_BASE, MEANING_BASE, TRANSLATOR_BASE, XSIM_BASE)
BASES_FOLDER = "MUCOCO_BASES"  # names a folder of OWNER/MODEL folders, used before the hub
MODEL_FILES = ["config.json", "tokenizer.json", "model.safetensors"]


def fetch(model: str) -> Path:
    """Return the folder of a base model. Only the first call uses the network."""
    if (folder := os.environ.get(BASES_FOLDER)) and Path(folder, model).is_dir():
        return Path(folder, model)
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


def load_base(kind: Any, model: str, **options: Any) -> Any:
    """A frozen base model. A folder that holds only a pickle is refused."""
    return kind.from_pretrained(fetch(model), use_safetensors=True, **options).requires_grad_(False)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise OSError(
            f"Could not load {name}. It must be a folder or a model on huggingface.co that can be "
            f"reached, with safetensors weights and no code of its own. ({cause})"
        ) from error


def load_hub_config(name: str) -> Any:
    with _loading(name):
        return AutoConfig.from_pretrained(name, trust_remote_code=False)


def load_hub_model(name: str, kind: Any, dtype: torch.dtype = torch.float32) -> tuple[Any, Any]:
    """A user's model and its tokenizer. Neither remote code nor a pickle is ever run."""
    with _loading(name):
        model, report = kind.from_pretrained(
            name, dtype=dtype, trust_remote_code=False, use_safetensors=True,
            output_loading_info=True,
        )  # fmt: skip
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if report["missing_keys"]:
        lacking = min(report["missing_keys"])
        raise ValueError(f"{name} is not a trained {type(model).__name__}: it lacks {lacking}.")
    return model.requires_grad_(False), tokenizer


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
def merge_delta(
    model: nn.Module, delta: dict[str, Tensor], dtype: torch.dtype = torch.float32
) -> None:
    """Add each `up @ down` pair to its layer, and copy every other tensor over its namesake.

    A merged layer is rounded to `dtype` at once, which spares a float32 copy of the whole model.
    """
    state = model.state_dict()
    for name, tensor in delta.items():
        layer, _, part = name.rpartition(".")
        if part == "up":
            weight = model.get_parameter(f"{layer}.weight")
            weight.data = weight.addmm(tensor, delta[f"{layer}.down"]).to(dtype)
        elif part != "down":
            state[name].copy_(tensor)
