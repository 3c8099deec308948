"""The paraphraser's curriculum: what each pass learns from."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch

from .loop import Folders
from .one_way import TO_FORMAL, TO_OLDER, TO_PLAIN, TO_YOUNGER
from .pairs import Pair, from_public
from .reviewed_pairs import restyled, rivalled
from .reviews import BLOGS, EVERYDAY, LAST, OWN, OWN_GLOSSED, OWN_LATER, RATED, YELP
from .self_written import REVIEWS, back_translated

Draw = Callable[[Folders, random.Random], list[Pair]]
ALL = 1_000_000


@dataclass(frozen=True)
class Pass:
    rate: float
    ladders: dict[str, float]  # for each folder, a share of the usual number of pairs
    draws: dict[Draw, int]  # the most pairs to take from each other source
    glossed: bool = False
    typos: float = 0.08  # the share of sources that gain one
    held_back: float = 0.0


def curriculum(device: torch.device) -> dict[str, Pass]:
    """The passes in order, by the names of their checkpoints."""
    first_flips, flips, last_flips, plain_flips, closing_flips, voice_flips = (
        partial(back_translated, device=device, turn=turn) for turn in REVIEWS
    )

    def rivals(*names: str) -> Draw:
        return partial(rivalled, device=device, names=names)

    return {
        "paraphraser": Pass(7e-4, {".": 1.0}, {from_public: ALL}),
        "paraphraser-close": Pass(
            5e-4, {".": 0.08, "close": 0.3}, {from_public: ALL, first_flips: ALL}
        ),
        "paraphraser-targeted": Pass(
            4e-4, {".": 0.06, "close": 0.16, "targeted": 0.5}, {from_public: ALL, flips: ALL}
        ),
        "paraphraser-restyled": Pass(
            4e-4, {".": 0.035, "close": 0.025, "targeted": 0.03}, {flips: 6000, restyled: ALL}
        ),
        "paraphraser-reviews": Pass(
            3e-4,
            {".": 0.04, "close": 0.03, "targeted": 0.04},
            {flips: 6000, restyled: 6000, rivals(RATED, OWN, YELP): ALL},
        ),
        "paraphraser-glossed": Pass(
            4e-4,
            {".": 0.015, "close": 0.025, "targeted": 0.05},
            {
                flips: 4000,
                restyled: 10_000,
                TO_FORMAL: 24_000,
                rivals(BLOGS, OWN_LATER): ALL,
                rivals(RATED, OWN): 3000,
                rivals(YELP): 3000,
            },
            glossed=True,
            typos=0.2,
        ),
        "paraphraser-senses": Pass(
            1.5e-4,
            {".": 0.004, "close": 0.006, "targeted": 0.012},
            {flips: 1500, restyled: 2000, rivals(OWN_GLOSSED): ALL, rivals(YELP): 1500},
            glossed=True,
        ),
        "paraphraser-everyday": Pass(
            4e-4,
            {".": 0.012, "close": 0.012, "targeted": 0.04},
            {
                restyled: 3000,
                TO_FORMAL: 7000,
                rivals(*EVERYDAY): ALL,
                rivals(OWN_GLOSSED, OWN_LATER): 2500,
                rivals(YELP): 2500,
            },
            glossed=True,
            typos=0.15,
        ),
        "paraphraser-last": Pass(
            2e-4,
            {".": 0.007, "close": 0.008, "targeted": 0.015},
            {TO_FORMAL: 1500, rivals(*LAST): ALL, last_flips: ALL, rivals(YELP): 5000},
            glossed=True,
        ),
        "paraphraser-plain": Pass(
            2e-4,
            {".": 0.005, "close": 0.005, "targeted": 0.012},
            {
                TO_PLAIN: 5600,
                TO_FORMAL: 1000,
                restyled: 1500,
                rivals(*EVERYDAY, *LAST): 3000,
                plain_flips: ALL,
                rivals(YELP): 1500,
            },
            glossed=True,
        ),
        "paraphraser-flips": Pass(
            2e-4,
            {".": 0.001, "close": 0.001, "targeted": 0.002},
            {TO_PLAIN: 600, closing_flips: ALL, rivals(YELP): 2000},
            glossed=True,
        ),
        "paraphraser-voices": Pass(
            3e-4,
            {".": 0.003, "close": 0.003, "targeted": 0.006},
            {
                TO_PLAIN: 12_500,
                TO_OLDER: ALL,
                TO_YOUNGER: ALL,
                TO_FORMAL: 2500,
                restyled: 2000,
                rivals(*EVERYDAY, *LAST): 2500,
                voice_flips: ALL,
                rivals(YELP): 2500,
            },
            glossed=True,
            held_back=0.5,  # halfway, G predicts most held-out rewrites better than at either end
        ),
    }
