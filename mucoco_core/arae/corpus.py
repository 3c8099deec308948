"""Two domains of sentences, ready to be drawn in batches."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from tqdm import tqdm

from ..identity.classes import classify
from ..identity.markers import Sentence
from ..identity.words import join_words
from .vocabulary import PAD, SPECIALS

BATCH = 64
SMOOTHING = 3  # counts; a word seen only a few times tells nothing


def label(sentences: list[Sentence], markers: frozenset[str], cache: Path) -> Tensor:
    """Each sentence's classes, (sentences, constraints). Parsing is slow, so they are kept."""
    texts = [join_words(words) for words in sentences]
    digest = hashlib.sha256("\n".join([*texts, *sorted(markers)]).encode()).hexdigest()[:16]
    if not (path := cache / f"labels-{digest}.safetensors").exists():
        classes = tqdm(classify(texts, markers), "parsing", len(texts), mininterval=5)
        cache.mkdir(parents=True, exist_ok=True)
        save_file({"labels": torch.tensor([[*each.values()] for each in classes])}, path)
    return load_file(path)["labels"]


@dataclass
class Domain:
    ids: Tensor  # (sentences, words)
    labels: Tensor  # (sentences, constraints)

    def draw(self, count: int = BATCH) -> tuple[Tensor, Tensor]:
        rows = torch.randint(len(self.ids), (count,))
        ids = self.ids[rows]
        return ids[:, : int((ids != PAD).sum(1).max())], self.labels[rows]


def telling_words(domains: list[Domain], vocabulary: int, salience: float) -> Tensor:
    """Which words are at least `salience` times as frequent in one domain as in the other."""
    words = [each.ids[each.ids != PAD] for each in domains]
    one, other = ((ids.bincount(minlength=vocabulary) + SMOOTHING) / len(ids) for ids in words)
    telling = torch.maximum(one / other, other / one) >= salience
    telling[: len(SPECIALS)] = False
    return telling
