"""The optimisation loop that every recipe shares."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from tqdm import tqdm

from ..files.text import write_atomically
from .lora import trainable

Example = TypeVar("Example")
CHECKPOINT_EVERY = 200
WARM_UP = 60


@dataclass(frozen=True)
class Folders:
    data: Path  # the public data sets
    pairs: Path  # the project's ladders
    checkpoints: Path
    output: Path


def take(examples: Sequence[Example], count: int, rng: random.Random) -> list[Example]:
    """Draw `count` examples, or all of them if there are fewer."""
    return rng.sample(examples, min(count, len(examples)))


def batch_by_length(
    examples: Sequence[Example], length: Callable[[Example], float], budget: int, rng: random.Random
) -> list[list[Example]]:
    """Shuffle into batches of like length, each about `budget` long in all, to save padding."""
    batches: list[list[Example]] = []
    for example in sorted(rng.sample(examples, len(examples)), key=length):
        if not batches or (len(batches[-1]) + 1) * length(example) > budget:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return batches


def fit(
    model: nn.Module,
    batches: list[list[Example]],
    loss_of: Callable[[list[Example]], Tensor],
    rate: float,
    checkpoint: Path,
    held_back: float = 0.0,
) -> None:
    """Run AdamW with warm-up and linear decay, going on from the checkpoint if there is one.

    At the end, the weights go back that share of the way to where they began.
    """
    weights = trainable(model)
    before = {name: weight.detach().clone() for name, weight in weights.items()}
    done = _restore(model, checkpoint) if checkpoint.exists() else 0
    optimiser = torch.optim.AdamW(
        weights.values(), betas=(0.9, 0.98), weight_decay=0.02, fused=True
    )
    total, recent = len(batches), 0.0
    progress = tqdm(range(done, total), checkpoint.stem, total, initial=done, mininterval=5)
    for step in progress:
        warmth = min(1.0, (step - done + 1) / WARM_UP)
        optimiser.param_groups[0]["lr"] = rate * warmth * (1 - step / total)
        loss = loss_of(batches[step])
        loss.backward()
        nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        recent += (loss.item() - recent) / min(100, step - done + 1)
        progress.set_postfix(loss=recent, refresh=False)
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == total:
            _save(weights, step + 1, checkpoint)
    for name, weight in weights.items():
        weight.data.lerp_(before[name], held_back)


def _save(weights: dict[str, Tensor], step: int, checkpoint: Path) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(checkpoint, save({**weights, "step": torch.tensor(step)}))


def _restore(model: nn.Module, checkpoint: Path) -> int:
    state = load_file(checkpoint)
    step = int(state.pop("step"))
    model.load_state_dict(state, strict=False)
    return step
