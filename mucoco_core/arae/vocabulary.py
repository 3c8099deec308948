"""The model's words. Numbers and unknown words travel as slots, to be filled in again."""

import re
from collections import Counter
from collections.abc import Iterable

from ..identity.markers import Sentence

PAD, BEGIN, END, UNKNOWN, NUMBER, MASK = range(6)
SPECIALS = ["<pad>", "<s>", "</s>", "<unk>", "<number>", "<mask>"]
MAX_LENGTH = 40
RAREST = 3  # rarer words stay unknown, so that the model learns to pass that slot through


def _is_number(word: str) -> bool:
    return bool(re.fullmatch(r"\d[\d.,:]*|_num_", word))


class Vocabulary:
    def __init__(self, words: list[str]) -> None:
        self.words = words
        self._ids = {word: index for index, word in enumerate(words)}

    @classmethod
    def count(cls, sentences: Iterable[Sentence], size: int) -> "Vocabulary":
        counts = Counter(word for words in sentences for word in words).most_common()
        common = [word for word, count in counts if count >= RAREST and not _is_number(word)]
        return cls(SPECIALS + common[:size])

    def encode(self, words: Sentence) -> list[int]:
        return [
            self._ids.get(word.lower()) or (NUMBER if _is_number(word) else UNKNOWN)
            for word in words
        ]

    def decode(self, ids: list[int], source: Sentence) -> Sentence:
        """Spell the ids, with the source's own numbers and unknown words in their slots."""
        slots = list(zip(self.encode(source), source, strict=True))
        fillers = {
            kind: iter([word for slot, word in slots if slot == kind]) for kind in (UNKNOWN, NUMBER)
        }
        words = (next(fillers[each], "") if each in fillers else self.words[each] for each in ids)
        return list(filter(None, words))
