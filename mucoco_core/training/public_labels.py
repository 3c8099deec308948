"""Critic examples from the public training sets."""

import random
from dataclasses import dataclass
from pathlib import Path

from ..corpora import read_table
from ..identity.words import detokenise
from .loop import take

Stars = tuple[float, ...]  # a distribution over 1 to 5 stars


@dataclass(frozen=True)
class Labelled:
    """A text with the targets that are known for it; there is one training head for each."""

    text: str
    rated_formality: float | None = None  # the crowd's mean rating, -3 to 3
    register: float | None = None  # the logit of a ladder rung's formality
    author_age: float | None = None  # 1 if the author is over 30
    voice: float | None = None  # -2 for young wording, 2 for older
    stars: Stars | None = None


def _one_hot(label: str) -> Stars:
    return tuple(float(star == int(label)) for star in range(1, 6))


def rated_formality(data: Path) -> list[Labelled]:
    rows = read_table(data, "formality_pt16/train")
    return [Labelled(row["text"], rated_formality=float(row["score"])) for row in rows]


def starred(data: Path, name: str) -> list[Labelled]:
    return [Labelled(row["text"], stars=_one_hot(row["label"])) for row in read_table(data, name)]


def yelp_rows(data: Path) -> list[dict[str, str]]:
    """Those with no number hidden behind a placeholder."""
    return [row for row in read_table(data, "yelp_li/train_substitute") if "_" not in row["text"]]


def yelp_polarity(data: Path, count: int, rng: random.Random) -> list[Labelled]:
    stars = {"0": (0.48, 0.44, 0.08, 0.0, 0.0), "1": (0.0, 0.0, 0.04, 0.4, 0.56)}
    rows = yelp_rows(data)
    return [
        Labelled(detokenise(row["text"]), stars=stars[row["label"]])
        for label in stars
        for row in take([row for row in rows if row["label"] == label], count // 2, rng)
    ]


def blog_ages(data: Path, count: int, rng: random.Random) -> list[Labelled]:
    rows = take(read_table(data, "blog_age/train"), count, rng)
    return [Labelled(row["text"], author_age=float(row["label"])) for row in rows]
