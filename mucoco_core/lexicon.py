"""Tells ordinary English words from names, broken words and other languages."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from .verbatim import VERBATIM

WORD = re.compile(r"[^\W\d_]+")
NOT_NAMES = {"mom", "mum", "dad", "grandma", "grandpa", "wi", "fi", "wen", "internet"}
ALSO_NAMES = {
    "amber", "bill", "bob", "carol", "chase", "chuck", "dawn", "dean", "frank", "grace", "hunter",
    "ivy", "jack", "joy", "lily", "mark", "max", "pat", "ray", "rob", "rose", "ruby", "sue",
}  # fmt: skip
# Common words of the nearest languages that an English word list lets through.
FOREIGN_WORDS = (
    "je tu il elle nous vous ne pas ce que qui est et le la les un une des du de en au sur se "
    "si sa mon merci bonjour el los las es por para con una su lo mi muy como hola "
    "der das ist ich und nicht ein zu mit den di che del het een"
)
FOREIGN = frozenset(FOREIGN_WORDS.split())


def undrawl(text: str) -> str:
    """The text without links and code, and with "soooo" as "so"."""
    return re.sub(r"(\w)\1{2,}", r"\1", VERBATIM.sub(" ", text))


@dataclass(frozen=True)
class Lexicon:
    common: frozenset[str]  # both are in lower case
    proper: frozenset[str]

    @classmethod
    def load(cls, weights: Path) -> "Lexicon":
        lists = json.loads((weights / "lexicon.json").read_text("utf-8"))
        return cls(**{kind: frozenset(words) for kind, words in lists.items()})

    def knows(self, word: str) -> bool:
        stem = re.sub(r"^(?:un|in|re|dis)(?=\w{5})|(?<=\w{4})(?:ly|ness)$", "", word)
        return word in self.common or word in self.proper or stem in self.common

    def reads_as_english(self, text: str) -> bool:
        """Whether over half of its words are English. Unknown capitalised ones may be names."""
        words = WORD.findall(undrawl(text))
        english = [
            self.knows(lower) and lower not in FOREIGN
            for word, lower in zip(words, map(str.lower, words), strict=True)
            if lower in FOREIGN or len(word) > 1 and (lower in self.common or not word.istitle())
        ]
        return 2 * sum(english) >= len(english) + (len(english) > 2) and bool(
            english or "".join(words).isascii()
        )

    def names(self, text: str) -> set[str]:
        names = set()
        for match in WORD.finditer(text := VERBATIM.sub(".", text)):
            word, lower = match[0], match[0].lower()
            mid_sentence = bool(re.search(r"[a-z,] $", text[: match.start()]))
            unknown = word[0].isupper() and lower not in self.common and not text.isupper()
            if len(word) > 1 and (
                unknown
                or lower in self.proper
                or word.istitle()
                and (mid_sentence or lower in ALSO_NAMES)
            ):
                names.add(lower)
        return names - NOT_NAMES
