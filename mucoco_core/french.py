"""Explains a French text's words and set phrases to the default translator, which knows few."""

import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from .corpora import read_ladders

WORD = re.compile(r"\w+")
LONGEST = 6  # words in an expression
MOST_HINTS = 24  # in one text, so that the translator has room to read it all
CONJUGATED = "e es ent ons ez ais ait aient ions iez ant"
FUTURE = "a ai as ons ez ont ais ait aient ions iez"
# Endings, and what may stand for them in a word's dictionary form, likeliest first.
INFLECTIONS = [
    ("s x", [""]),
    (f"é ée és ées a ai èrent {CONJUGATED}", ["er"]),
    ("e es", [""]),
    ("aux", ["al"]),
    ("euse euses", ["eux", "eur"]),
    ("ve ves", ["f"]),
    ("ère ères", ["er"]),
    ("le les ne nes", [""]),
    (" ".join(f"e{each}" for each in ("ons", "ais", "ait", "aient", "ant")), ["er"]),
    (" ".join(f"r{each}" for each in FUTURE.split()), ["r", "re"]),
    ("i ie is ies it " + " ".join(f"iss{each}" for each in CONJUGATED.split()), ["ir"]),
    (f"u ue us ues s {CONJUGATED}", ["re", "ir"]),
]
# Grammar words that would be taken for forms of others ("mais" for the month).
UNINFLECTED = re.compile(r"plus|mais|parce|leurs|sommes|avions|fai[st]|ser(?:ai[st]?|i?ez|i?ons)")
# First names that are also words.
FIRST_NAMES = re.compile(
    r"Aimée?|Ambre|Aurore|Blanche|Cerise|Claire|Clémen(?:t|ce)|Constance|Fleur|Jean|Marguerite"
    r"|Marie|Marine|Olivier|Pierre|Prudence|Prune|Romain|Roman|Rose|Victoire|Violette"
)
TIME = re.compile(r"(1[3-9]|2[0-3])h([0-5]\d)?")
DURATION = re.compile(r"(?i)\b(?:pendant|dur\w+|dans|en|dormi) \d+h|\dh\d* (?:de |d['’]|par )")


def _words(text: str) -> list[str]:
    return [word.lower().replace("œ", "oe") for word in WORD.findall(text)]


def headwords(word: str) -> list[str]:
    """The word, and then all that it could be a form of."""
    if UNINFLECTED.fullmatch(word):
        return [word]
    stems = (
        word.removesuffix(ending) + tail
        for endings, tails in INFLECTIONS
        for ending, tail in product(endings.split(), tails)
        if word.endswith(ending) and len(word) > len(ending) + 2
    )
    return list(dict.fromkeys([word, *stems]))


@dataclass(frozen=True, eq=False)
class Dictionary:
    meanings: dict[tuple[str, ...], str]

    @classmethod
    def load(cls, weights: Path) -> "Dictionary":
        entries = read_ladders(weights / "french.txt", 2)
        return cls({tuple(_words(french)): english for french, english in entries})

    def _longest(self, words: list[str]) -> tuple[int, str]:
        """The length and the meaning of the first expression."""
        if time := TIME.fullmatch(words[0]):
            return 1, f"{int(time[1]) - 12}:{time[2] or '00'} p.m."
        singular = [word.removesuffix("s") for word in words]
        lengths = range(len(words), 0, -1)
        for length, first, rest in product(lengths, headwords(words[0]), (words, singular)):
            if meaning := self.meanings.get((first, *rest[1:length])):
                return length, meaning
        return 1, ""

    def annotate(self, text: str) -> str:
        """The text with `= meaning |` after each word or phrase that has one, names apart."""
        hints: list[tuple[int, str]] = []
        for clause in re.finditer(r"[\w'’ -]+", text):
            found, at = list(WORD.finditer(text, *clause.span())), 0
            words = _words(clause[0])
            while at < len(words):
                length, meaning = self._longest(words[at : at + LONGEST])
                named = FIRST_NAMES.fullmatch(found[at][0]) or at and found[at][0].istitle()
                lasting = TIME.fullmatch(words[at]) and DURATION.search(clause[0])
                if meaning and not (named or lasting):
                    hints.append((found[at + length - 1].end(), meaning))
                at += length
        for end, meaning in reversed(hints[:MOST_HINTS]):
            text = f"{text[:end]} = {meaning} |{text[end:]}"
        return text
