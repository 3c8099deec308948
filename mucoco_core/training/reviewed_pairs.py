"""Training pairs from the reviews: restyled real sentences, and rewrites with wrong rivals."""

import random
from collections import defaultdict

import torch

from ..generators.codes import LEVELS, Code
from .ladders import CHAT, FORMAL, OLDER, VERY_FORMAL, YOUNG
from .loop import Folders
from .pairs import Pair, sometimes_uncoded
from .reviews import RATED, load_reviews
from .self_written import critics_scores

# For each goal, its attribute and the levels that meet it.
GOALS = {
    "formal": ("formality", (FORMAL, VERY_FORMAL)),
    "casual": ("formality", (CHAT,)),
    "older": ("age", (OLDER,)),
    "younger": ("age", (YOUNG,)),
    "positive": ("sentiment", (3, 4)),
    "negative": ("sentiment", (0, 1)),
}
UNCODED_RIVALS = 0.4  # these teach the objective to prefer the right rewrite
RIVALS = 2


def restyled(folders: Folders, rng: random.Random) -> list[Pair]:
    """A real sentence to its casual and formal versions, and one of those to the other."""
    versions: dict[str, dict[int, str]] = defaultdict(dict)
    for review in load_reviews(folders, RATED):
        versions[review.source][CHAT if review.goal == "casual" else FORMAL] = review.written[0]
    pairs = []
    for source, by_level in versions.items():
        moves = [(source, level) for level in by_level]
        if len(by_level) == 2:
            before, after = rng.sample([*by_level], 2)
            moves.append((by_level[before], after))
        for start, level in moves:
            code = sometimes_uncoded({"formality": level}, rng)
            if start != by_level[level]:
                pairs.append(Pair(start, by_level[level], code))
    return pairs


def _earned_code(goal: str, scores: dict[str, float]) -> Code:
    """The level that a rewrite reaches, if that meets the goal."""
    name, wanted = GOALS[goal]
    levels = LEVELS[name]
    nearest = min(range(len(levels)), key=lambda level: abs(levels[level] - scores[name]))
    return {name: nearest} if nearest in wanted else {}


def rivalled(
    folders: Folders, rng: random.Random, device: torch.device, names: tuple[str, ...]
) -> list[Pair]:
    """The first RIVALS wrong rewrites of a source each rival the right one most like them."""
    contests = [
        (review, right, wrong)
        for name in names
        for review in load_reviews(folders, name)
        for wrong in (review.unflipped + review.wrong)[:RIVALS]
        if (right := review.closest_right(wrong))
    ]
    scores = critics_scores([right for _, right, _ in contests], device) if contests else []
    pairs = []
    for (review, right, wrong), own in zip(contests, scores, strict=True):
        code = {} if rng.random() < UNCODED_RIVALS else _earned_code(review.goal, own)
        pairs.append(Pair(review.source, right, code, wrong))
    return pairs
