"""Guesses what a misspelt word was meant to be."""

import re
from collections import Counter
from difflib import get_close_matches
from functools import cache

from spellchecker import SpellChecker

from .lexicon import Lexicon

PLAIN_WORD = re.compile(r"[a-z]{5,20}")
LIKENESS = 0.8


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker()


def _consonants(word: str) -> Counter[str]:
    return Counter(re.sub(r"[aeiouy]|(.)(?=\1)", "", word))


def _is_word(word: str, lexicon: Lexicon) -> bool:
    american = re.sub(r"(?<=[iy])s(?=e|ing|ation)", "z", word)
    listed = word in lexicon.common or word in lexicon.proper
    return listed or word in _dictionary() or american in _dictionary()


def respell(word: str, lexicon: Lexicon) -> str | None:
    """The common word that a lower-case non-word is a slip for.

    A slip may change vowels and add or drop one consonant. Where one consonant takes the place of
    another, it is too often a real term: "virality" is not "vitality".
    """
    if not PLAIN_WORD.fullmatch(word) or _is_word(word, lexicon):
        return None
    ours = _consonants(word)

    def slips(guess: str) -> int:
        theirs = _consonants(guess)
        return (ours - theirs).total() + (theirs - ours).total()

    alike = (each for each in lexicon.common if each[0] == word[0])
    guesses = [each for each in get_close_matches(word, alike, 5, LIKENESS) if slips(each) <= 1]
    near = (each for each in guesses if abs(len(each) - len(word)) + slips(each) <= 2)
    return min(filter(_dictionary().__contains__, near), key=slips, default=None)
