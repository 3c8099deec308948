"""The recipe for USIM: make the cosine overlook style and notice changed content."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from ..constraints.encoder import SentenceEncoder
from ..corpora import read_ladders, read_table
from ..pretrained import USIM_BASE
from .corruptions import drop_clause, swap_content
from .ladders import PLAIN, RUNGS, Ladder, Ladders, load_ladders
from .loop import Folders, batch_by_length, fit, take
from .lora import adapt, save_delta, trainable

RANK = 24
RATE = 1e-3
BATCH_CHARACTERS = 2200
SHRINK = 0.97  # the share of the tuning that is kept, chosen on STS-B dev
ANCHORING = 0.35  # how strongly a text is held near the stock model's vector for its plain form

# The band in which the cosine should lie.
SAME, FLIPPED, CHANGED, INCOMPLETE = (0.95, 1.0), (0.76, 0.86), (0.0, 0.6), (0.0, 0.68)


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    band: tuple[float, float]
    anchor: str  # the plainest form of `first`


def _within(kind: str, ladder: Ladder, rng: random.Random) -> Iterator[Comparison]:
    codes = RUNGS[kind]
    plain = {"formality": PLAIN}
    for move in take(list(combinations(range(len(codes)), 2)), 3, rng):
        a, b = rng.sample(move, 2)
        moved = abs(codes[a].get("sentiment", 0) - codes[b].get("sentiment", 0))
        band = SAME if moved == 0 else FLIPPED if moved > 1 else (FLIPPED[0], 1.0)
        yield Comparison(
            ladder[a], ladder[b], band, ladder[codes.index(plain) if plain in codes else a]
        )


def _damaged(ladder: Ladder, other: Ladder, rng: random.Random) -> Iterator[Comparison]:
    first, second = rng.choices(ladder, k=2)
    padded = f"{second.rstrip('.')}, and {other[PLAIN][0].lower()}{other[PLAIN][1:]}"
    for text, band in (
        (drop_clause(second, rng), INCOMPLETE),
        (swap_content(ladder, other, second, rng), CHANGED),
        (padded if rng.random() < 0.15 else None, INCOMPLETE),
    ):
        if text and text != second:
            yield Comparison(first, text, band, ladder[PLAIN])


def draw_comparisons(ladders: Ladders, folders: Folders, rng: random.Random) -> list[Comparison]:
    comparisons: list[Comparison] = []
    for kind, group in ladders.items():
        comparisons += [each for ladder in group for each in _within(kind, ladder, rng)]
    for ladder in ladders["formality"]:
        comparisons += _damaged(ladder, rng.choice(ladders["formality"]), rng)
    for first, *others in read_ladders(folders.pairs / "meaning", 4) * 2:
        bands = zip(others, (SAME, CHANGED, INCOMPLETE), strict=True)
        comparisons += [Comparison(first, text, band, others[0]) for text, band in bands]
    for row in take(read_table(folders.data, "snli_cad/train"), 4500, rng):
        if row["label"] == "contradiction":
            comparisons.append(Comparison(row["text1"], row["text2"], CHANGED, row["text1"]))
    for row in take(read_table(folders.data, "formality_pt16/train"), 2500, rng):
        text = row["text"][:240]
        comparisons.append(Comparison(text, text.lower(), SAME, text))
    return comparisons


def train_usim(folders: Folders, device: torch.device) -> None:
    rng = random.Random(0)
    stock = SentenceEncoder(USIM_BASE).to(device).requires_grad_(False)
    model = SentenceEncoder(USIM_BASE, attention="eager").to(device)
    adapt(model.bert, RANK, device)

    def loss(batch: list[Comparison]) -> Tensor:
        texts = [each.first for each in batch] + [each.second for each in batch]
        first, second = model.embed(texts).chunk(2)
        cosines = cosine_similarity(first, second)
        low, high = cosines.new_tensor([each.band for each in batch]).T
        outside = (low - cosines).relu() + (cosines - high).relu()
        drift = 1 - cosine_similarity(first, stock.embed([each.anchor for each in batch]))
        return (outside + 4 * outside**2 + ANCHORING * drift).mean()

    comparisons = draw_comparisons(load_ladders(folders.pairs), folders, rng)
    batches = batch_by_length(
        comparisons, lambda each: max(len(each.first), len(each.second)), BATCH_CHARACTERS, rng
    )
    fit(model, batches, loss, RATE, folders.checkpoints / "usim.safetensors")
    delta = {n: w if n.endswith(".down") else w * SHRINK for n, w in trainable(model).items()}
    save_delta(delta, folders.output / "usim.safetensors")
