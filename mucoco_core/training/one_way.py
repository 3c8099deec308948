"""Ladders of two rungs, learnt one way: G should understand an expression, and not try it out."""

import random
from dataclasses import dataclass
from pathlib import Path

from ..corpora import read_ladders
from ..generators.codes import Code
from .ladders import CHAT, FORMAL, OLDER, YOUNG, Ladder
from .loop import Folders
from .pairs import Pair, sometimes_uncoded


@dataclass(frozen=True, eq=False)
class OneWay:
    folder: str
    target: int  # which rung; the first is always the more casual
    code: Code
    misspelt: bool = False  # whether the sources are

    def load(self, pairs: Path) -> list[Ladder]:
        return read_ladders(pairs / self.folder, 2)

    def well_spelt(self, pairs: Path) -> list[Ladder]:
        """The rungs that word lists may be drawn from."""
        return [[each[self.target]] if self.misspelt else each for each in self.load(pairs)]

    def __call__(self, folders: Folders, rng: random.Random) -> list[Pair]:
        return [
            Pair(rungs[1 - self.target], rungs[self.target], sometimes_uncoded(self.code, rng))
            for rungs in self.load(folders.pairs)
        ]


TO_FORMAL = OneWay("idioms", 1, {"formality": FORMAL}, misspelt=True)
TO_PLAIN = OneWay("plain", 0, {"formality": CHAT})
TO_OLDER = OneWay("older", 1, {"age": OLDER}, misspelt=True)
TO_YOUNGER = OneWay("younger", 0, {"age": YOUNG})
