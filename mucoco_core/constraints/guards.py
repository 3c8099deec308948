"""Meaning guards: what a cosine is blind to. A candidate that fails one is never picked."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from ..bounds import Scores
from ..verbatim import SYMBOL, VERBATIM
from .negation import changes_negation

SENTIMENT_DRIFT = 0.8  # stars

WORD = re.compile(r"[^\W\d_]+")
NUMBER = re.compile(r"(?:(?<!\S)-)?\d+(?:[.,:/]\d+)*")
# Digits that spell words ("b4", "2" for "to"), and star ratings, which follow the sentiment.
NOT_NUMBERS = re.compile(
    r"\b(?:b4|gr8|l8r?|w8|m8|2(?:day|nite|night|moro|morrow)|4ever|(?:some|any|every|no)1)\b"
    r"|<3|:00\b|\b\w+[ -]stars?\b|\bsum1\b"
    r"|\b[24](?= (?:the|an?|u|ur|you|your|my|me|him|her|it|be|go|get|do|see)\b(?!\.m))"
)
COUNTING = (
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
TENS = "thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: str(n) for n, word in enumerate(COUNTING.split(), 2)} | {
    word: f"{n}0" for n, word in enumerate(TENS.split(), 3)
}
NUMBER_WORDS |= {word: word for word in ("hundred", "thousand", "million", "billion", "dozen")}
CLOCK = re.compile(r"(?i)\d ?([ap])\.?m\b")
NOT_NAMES = {"mom", "mum", "dad", "grandma", "grandpa", "wi", "fi", "wen", "internet"}
ALSO_NAMES = {
    "amber", "bill", "bob", "carol", "chase", "chuck", "dawn", "dean", "frank", "grace", "hunter",
    "ivy", "jack", "joy", "lily", "mark", "max", "pat", "ray", "rob", "rose", "ruby", "sue",
}  # fmt: skip
DAYS = [
    re.compile(rf"(?i)\b(?:{spellings})")
    for spellings in (r"yesterday|y'?day|yest\b", r"tom+or+ow|tmr|tmw|2mor|2mrw|tomo\b")
]
PRONOUNS = {
    "I": "i me my mine myself im ive imma lemme gimme idk imo",
    "we": "we us our ours ourselves weve",
    "he": "he him his himself hes",
    "she": "she her hers herself shes",
}
PERSONS = {word: person for person, words in PRONOUNS.items() for word in words.split()}
# Common words of the nearest languages that an English word list lets through.
FOREIGN_WORDS = (
    "je tu il elle nous vous ne pas ce que qui est et le la les un une des du de en au sur se "
    "si sa mon merci bonjour el los las es por para con una su lo mi muy como hola "
    "der das ist ich und nicht ein zu mit den di che del het een"
)
FOREIGN = frozenset(FOREIGN_WORDS.split())
PROFANITY = re.compile(
    r"\b(?:\w*fuck\w*|\w*shit\w*|bitch\w*|cunt\w*|ass(?:hole)?s?|dick(?:head)?s?|bastards?"
    r"|(?:god)?damn\w*|crap\w*|piss\w*|hell|wtf|tf|af|ffs|lmf?ao|slut\w*|whore\w*)\b"
)


@dataclass(frozen=True)
class Lexicon:
    """Lower-case word lists that tell ordinary words from names and from broken words."""

    common: frozenset[str]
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
        words = WORD.findall(re.sub(r"(\w)\1{2,}", r"\1", VERBATIM.sub(" ", text)))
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


def _words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def numbers(text: str) -> set[str]:
    text = NOT_NUMBERS.sub(" ", VERBATIM.sub(" ", text).lower())
    spelled = {NUMBER_WORDS[word] for word in _words(text) if word in NUMBER_WORDS}
    return spelled | {re.sub(r",(?=\d{3})", "", number) for number in NUMBER.findall(text)}


def _loses_number(source: str, text: str) -> bool:
    return bool(numbers(source) - numbers(text) - ({"1"} if "one" in _words(text) else set()))


def _changes_numbers(source: str, text: str) -> bool:
    before, after = (set(CLOCK.findall(each.lower())) for each in (source, text))
    return before != after or _loses_number(source, text) or _loses_number(text, source)


def _loses_rare_word(source: str, text: str, lexicon: Lexicon) -> bool:
    """A word that G has never met is most likely a name or a term. It may only be respelled."""
    typed = re.sub(r"(\w)\1{2,}", r"\1", VERBATIM.sub(" ", source))  # "soooo"
    rare = (word for word in _words(typed) if len(set(word)) > 3 and not lexicon.knows(word))
    words = _words(text)
    spellings = [*words, *map(str.__add__, words, words[1:])]
    return any(not get_close_matches(word, spellings, 1, cutoff=0.6) for word in rare)


def _loses_name(source: str, text: str, lexicon: Lexicon) -> bool:
    """A name may change case, gain or lose a plural s, or be shortened as a day or month is."""
    kept = {_stem(word) for word in _words(text)}
    return any(_stem(name) not in kept for name in lexicon.names(source))


def _stem(word: str) -> str:
    dated = re.fullmatch(
        r"(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|\w*days?)?"
        r"|(jan|feb|aug|sep|oct|nov|dec)(?:t|r?uary|ust|\w*ber)?",
        word,
    )
    return (dated[1] or dated[2]) if dated else word.removesuffix("s")


def _alters_verbatim(source: str, text: str) -> bool:
    before, after = (set(VERBATIM.findall(each) + SYMBOL.findall(each)) for each in (source, text))
    priced = {"$"} if {"bucks", "dollars"} & set(_words(source)) else set()
    return after not in (before, before | priced)


def _changes_person(source: str, text: str) -> bool:
    """Whether "I" and "we" swapped, or a "he" or "she" appeared. Chat may drop its subject."""
    before, after = ({PERSONS.get(word) for word in _words(each)} for each in (source, text))
    came, went = after - before, before - after
    return bool(came & {"he", "she"} or came & {"I", "we"} and went & {"I", "we"})


def _repeats(text: str) -> int:
    words = _words(text)
    triples = Counter(zip(words, words[1:], words[2:], strict=False))
    return triples.total() - len(triples) + len(re.findall(r"(?i)\b(\w+(?: \w+)?),? \1\b", text))


def text_faults(source: str, text: str, lexicon: Lexicon) -> list[str]:
    """The guards that the words alone decide."""
    new_words = set(_words(text)) - set(_words(source))
    failed = {
        "numbers": _changes_numbers(source, text),
        "names": _loses_name(source, text, lexicon) or _loses_name(text, source, lexicon),
        "days": any(bool(day.search(source)) != bool(day.search(text)) for day in DAYS),
        "terms": _loses_rare_word(source, text, lexicon),
        "verbatim": _alters_verbatim(source, text),
        "negation": changes_negation(source, text),
        "person": _changes_person(source, text),
        "profanity": any(PROFANITY.fullmatch(word) for word in new_words),
        "repetition": _repeats(text) > _repeats(source),
        "spelling": not all(map(lexicon.knows, new_words)),
    }
    return [name for name, fails in failed.items() if fails]


def drifts(source: Scores, scores: Scores) -> bool:
    return abs(scores["sentiment"] - source["sentiment"]) > SENTIMENT_DRIFT
