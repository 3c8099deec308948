"""The recipe for the attribute critics: public labels, ladders, close ladders, then reviews."""

import math
import random
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..batching import in_batches
from ..constraints.attributes import Attributes
from ..constraints.encoder import SentenceEncoder
from ..packed import place
from ..pretrained import CRITIC_BASE, merge_delta
from . import public_labels as public
from .calibration import calibrate, fit_prefix_heads
from .ladder_labels import ladder_examples
from .ladders import Ladders, load_ladders
from .loop import Folders, batch_by_length, fit, take
from .lora import adapt, save_delta, trainable
from .public_labels import Labelled, Stars
from .review_labels import review_examples

RANK = 32
SCALAR_HEADS = ("rated_formality", "register", "author_age", "voice")
BATCH_PIECES = 1000
LONGEST = 80
# The shipped formality and age heads, as blends of SCALAR_HEADS.
BLENDS = [[0.63, 0.16, 0.0, 0.0], [0.0, 0.0, 1.0, 0.35]]
CALIBRATION_EVERY = 16  # one ladder in this many is kept out of training, to calibrate on
REHEARSED, CLOSE = 1200, 8000  # ladders of each kind in the third stage
HELD_BACK = 0.25  # of the last stage, which at full strength agrees less with the crowd
REHEARSED_LAST = 700  # ladders of each kind in the last stage
NEUTRAL = (0.02, 0.14, 0.68, 0.14, 0.02)


class TrainingCritic(nn.Module):
    """One head for each kind of label. The shipped heads are blends of these."""

    def __init__(self, device: torch.device) -> None:
        super().__init__()
        self.encoder = SentenceEncoder(CRITIC_BASE, attention="eager")
        self.heads = nn.Linear(self.encoder.width, len(SCALAR_HEADS) + 5)
        self.to(device).eval()
        adapt(self.encoder.bert, RANK, device)

    def forward(self, texts: list[str]) -> Tensor:
        return self.heads(self.encoder.embed(texts))  # (texts, heads)

    def loss(self, batch: list[Labelled]) -> Tensor:
        outputs = self([example.text for example in batch])
        stars = outputs.new_tensor([example.stars or (0.0,) * 5 for example in batch])
        total = functional.cross_entropy(outputs[:, -5:], stars, reduction="sum")
        for output, head in zip(outputs.T, SCALAR_HEADS, strict=False):
            labels = [getattr(example, head) for example in batch]
            target = output.new_tensor([math.nan if label is None else label for label in labels])
            known = ~target.isnan()
            binary = head == "author_age"
            cost = functional.binary_cross_entropy_with_logits if binary else functional.huber_loss
            total = total + cost(output[known], target[known], reduction="sum")
        return total / len(batch)

    def guess_stars(self, texts: list[str]) -> list[Stars]:
        """Everyday sentences are no reviews, so the less sure a guess, the more neutral it is."""
        guesses = in_batches(self, texts)[:, -5:].softmax(-1)
        sureness = (guesses[:, 3:].sum(1) - guesses[:, :2].sum(1))[:, None] ** 2
        return list(map(tuple, guesses.new_tensor(NEUTRAL).lerp(guesses, sureness * 0.9).tolist()))

    def learn(
        self, examples: list[Labelled], rate: float, checkpoint: Path, held_back: float = 0.0
    ) -> None:
        texts = [example.text for example in examples]
        lengths = dict(
            zip(texts, map(len, self.encoder.tokenizer.encode_batch(texts)), strict=True)
        )
        short = [example for example in examples if lengths[example.text] <= LONGEST]
        batches = batch_by_length(short, lambda e: lengths[e.text], BATCH_PIECES, random.Random(0))
        fit(self, batches, self.loss, rate, checkpoint, held_back)


def public_examples(data: Path, rng: random.Random) -> list[Labelled]:
    return [
        *public.rated_formality(data) * 2,
        *public.starred(data, "cebab5/train") * 3,
        *take(public.starred(data, "sst5/train_phrases"), 12_000, rng),
        *public.yelp_polarity(data, 24_000, rng),
        *public.blog_ages(data, 150_000, rng),
    ]


def rehearsal_examples(data: Path, reviews: int, blogs: int, rng: random.Random) -> list[Labelled]:
    return [
        *public.rated_formality(data),
        *public.starred(data, "cebab5/train") * 2,
        *public.yelp_polarity(data, reviews, rng),
        *public.blog_ages(data, blogs, rng),
    ]


def _with_close(taught: Ladders, close: Ladders, rng: random.Random) -> Ladders:
    """The close ladders, with enough of the others that age and long rewrites are not forgotten."""
    return {
        kind: take(group, REHEARSED, rng) + take(close.get(kind, []), CLOSE, rng)
        for kind, group in taught.items()
    }


def _blend(model: TrainingCritic) -> dict[str, Tensor]:
    mixing = torch.block_diag(torch.tensor(BLENDS), torch.eye(5))
    delta = {name: weight.detach().cpu() for name, weight in trainable(model).items()}
    return delta | {name: mixing @ delta[name] for name in ("heads.weight", "heads.bias")}


def train_critics(folders: Folders, device: torch.device) -> None:
    rng, ladders = random.Random(1), load_ladders(folders.pairs)
    kept = {kind: group[::CALIBRATION_EVERY] for kind, group in ladders.items()}
    taught = {
        kind: [ladder for index, ladder in enumerate(group) if index % CALIBRATION_EVERY]
        for kind, group in ladders.items()
    }
    model = TrainingCritic(device)
    examples = public_examples(folders.data, random.Random(0))
    model.learn(examples, 1e-3, folders.checkpoints / "critics-public.safetensors")
    examples = ladder_examples(taught, model.guess_stars, rng)
    examples += rehearsal_examples(folders.data, 6_000, 50_000, rng)
    model.learn(examples, 7e-4, folders.checkpoints / "critics-ladders.safetensors")
    mixed = _with_close(taught, load_ladders(folders.pairs / "close"), rng)
    examples = ladder_examples(mixed, model.guess_stars, rng)
    examples += rehearsal_examples(folders.data, 44_000, 15_000, rng)
    model.learn(examples, 6e-4, folders.checkpoints / "critics-close.safetensors")
    fewer = {kind: take(group, REHEARSED_LAST, rng) for kind, group in mixed.items()}
    examples = [*ladder_examples(fewer, model.guess_stars, rng), *review_examples(folders)]
    examples += public.rated_formality(folders.data)
    examples += rehearsal_examples(folders.data, 24_000, 5_000, rng)
    model.learn(examples, 5e-4, folders.checkpoints / "critics-reviews.safetensors", HELD_BACK)

    delta = _blend(model)
    critics = Attributes().requires_grad_(False)
    merge_delta(critics, delta)
    place(critics.to(device).encoder, device)
    calibrate(
        critics, kept, [example.text for example in public.blog_ages(folders.data, 2000, rng)]
    )
    fit_prefix_heads(critics, taught, rng)
    fitted = {n: value for n, value in critics.state_dict().items() if not n.startswith("encoder.")}
    save_delta(delta | fitted, folders.output / "critics.safetensors")
