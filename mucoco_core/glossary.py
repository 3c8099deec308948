"""Explains a source's slang, idioms, misspellings and formal phrases to the models that read it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from .corpora import read_ladders
from .lexicon import Lexicon
from .spelling import respell
from .verbatim import VERBATIM

GAP, WIDEST_GAP = "_", 2  # in an expression, stands for up to this many words
MOST_CHARACTERS = 300  # of glosses in one text, so that the models have room to read it all
WORD = re.compile(r"\w+(?:['’/&]\w+)*")
QUOTED = re.compile(r'["“]\w[^"“”]{0,20}["”]')  # a few words that are quoted, not used
ENDING = re.compile(r"(?<=\w{2})(?:ie[sd]|e?s(?<!ss)|ed|ing?)$")
WOULD_DOUBLE = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy](?:ed|ing?)")  # "mining" is not from "min"
IRREGULAR = (
    "bend bent|bite bit bitten|blow blew blown|break broke broken|bring brought|burn burnt|"
    "buy bought|catch caught|come came|dig dug|do did does doing done|draw drew drawn|"
    "drive drove driven|eat ate eaten|fall fell fallen|feel felt|find found|fly flew flown|"
    "get got gotten|give gave given|go goes going goin gone went|grow grew grown|hang hung|"
    "have had has|hear heard|hold held|keep kept|know knew known|lay laid|leave left|lose lost|"
    "make made|pay paid|ride rode ridden|ring rang rung|run ran|say said|see saw seen|sell sold|"
    "send sent|shake shook shaken|shoot shot|sink sank sunk|sit sat|sleep slept|speak spoke|"
    "stand stood|steal stole stolen|stick stuck|strike struck|swing swung|take took taken|"
    "tear tore torn|tell told|think thought|throw threw thrown|wear wore worn|wind wound|"
    "write wrote written"
)
VERBS = {form: forms[0] for forms in map(str.split, IRREGULAR.split("|")) for form in forms}

Index = dict[str, list[tuple[list[str], str]]]  # expressions and meanings, by their first word


class Gloss(NamedTuple):
    start: int
    end: int
    meaning: str  # its senses, with "; " between them


def key(word: str) -> str:
    return re.sub("['’]", "", word.lower())


def _forms(word: str) -> set[str]:
    """The word, and all that it could be an inflected or drawn-out form of."""
    forms = {word, VERBS.get(word, word)} | {re.sub(r"(.)\1{2,}", r"\1" * n, word) for n in (1, 2)}
    if ending := ENDING.search(word):
        stem = word[: ending.start()]
        stems = [stem + "y"] if ending[0].startswith("ie") else [stem, stem + "e"]
        stems = stems[1:] if WOULD_DOUBLE.fullmatch(word) else stems
        stems += [stem[:-1]] if stem[-1] == stem[-2] not in "lsf" else []
        forms |= {each for each in stems if len(each) > 2}
    return forms


def _end_of(expression: list[str], words: list[set[str]], at: int) -> int | None:
    """Where the expression ends, if it starts at `at`."""
    if not expression:
        return at
    first, *rest = expression
    if first == GAP:
        ends = (_end_of(rest, words, at + width) for width in range(WIDEST_GAP + 1))
        return next(filter(None, ends), None)
    return _end_of(rest, words, at + 1) if at < len(words) and first in words[at] else None


def _clauses(text: str) -> list[list[re.Match[str]]]:
    """Runs of words that no punctuation, link, code or short quotation interrupts."""
    for kept in (VERBATIM, QUOTED):
        text = kept.sub(lambda match: "." * len(match[0]), text)
    runs = re.finditer(r"[\w'’/& -]+", text)
    return [list(WORD.finditer(text, *run.span())) for run in runs]


def read_entries(weights: Path) -> list[list[str]]:
    return read_ladders(weights / "glossary.txt", 2)


def index_entries(entries: list[list[str]]) -> Index:
    index: Index = {}
    for expression, meaning in entries:
        words = WORD.findall(key(expression))
        index.setdefault(words[0], []).append((words, meaning))
    return index


@dataclass(frozen=True, eq=False)
class Glossary:
    lexicon: Lexicon
    index: Index

    @classmethod
    def load(cls, weights: Path) -> "Glossary":
        return cls(Lexicon.load(weights), index_entries(read_entries(weights)))

    def _longest(self, typed: str, words: list[set[str]], at: int) -> tuple[int, str | None]:
        """The end and the meaning of the expression at `at`. An exact first word breaks ties."""
        matches = [
            (len(expression) - expression.count(GAP), form == key(typed), end, meaning)
            for form in words[at]
            for expression, meaning in self.index.get(form, ())
            if (end := _end_of(expression, words, at))
        ]
        return max(matches)[2:] if matches else (at + 1, respell(typed, self.lexicon))

    def find(self, text: str) -> Iterator[Gloss]:
        """The text's glosses, in order, for as long as there is room for them."""
        room = MOST_CHARACTERS
        for clause in _clauses(text):
            words, at = [_forms(key(word[0])) for word in clause], 0
            while at < len(clause):
                first, typed = clause[at], clause[at][0]
                named = at and typed.istitle() and len(typed) > 1
                at, meaning = (at + 1, None) if named else self._longest(typed, words, at)
                if meaning:
                    if (room := room - len(f" [{meaning}]")) < 0:
                        return
                    yield Gloss(first.start(), clause[at - 1].end(), meaning)

    def explain(self, text: str) -> list[tuple[str, str]]:
        """The text in pieces, each with what its last words may mean. The last has no meaning."""
        glosses = [Gloss(0, 0, ""), *self.find(text), Gloss(len(text), len(text), "")]
        return [(text[before.end : each.end], each.meaning) for before, each in pairwise(glosses)]

    def annotate(self, text: str) -> str:
        """The text with each meaning in brackets."""
        return "".join(f"{a} [{meaning}]" if meaning else a for a, meaning in self.explain(text))
