"""Meaning guards: what a cosine is blind to. A candidate that fails one is never picked."""

import re
from collections import Counter
from difflib import get_close_matches

from ..bounds import Scores
from ..glossary import Glossary
from ..lexicon import WORD, Lexicon, undrawl
from ..verbatim import SYMBOL, VERBATIM
from .negation import EXPLICIT, changes_negation

SENTIMENT_DRIFT = 1.2  # stars
HIDEABLE = {"negation", "numbers", "days"}  # the guards on what an expression may hide

NUMBER = re.compile(r"(?:(?<!\S)-)?\d+(?:[.,:/]\d+)*")
# Digits that spell words ("b4", "2" for "to"), and star ratings, which follow the sentiment.
NOT_NUMBERS = re.compile(
    r"\b(?:b4|gr8|l8r?|w8|m8|2(?:day|nite|night|moro|morrow)|4ever|(?:some|any|every|no)1)\b"
    r"|<3|:00\b|\b\w+[ -]stars?\b|\bsum1\b"
    r"|(?<![\w$€£.,:/-])[24](?= (?:the|an?|u|ur|you|your|my|me|him|her|it|be|go|get|do|see)\b"
    r"(?!\.m| (?:minute|hour|day|night|week|month|year|piece)\b))"
)
COUNTING = (
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
TENS = "thirty forty fifty sixty seventy eighty ninety"
ORDINALS = (  # "first" and "second" are too often no numbers
    "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
NUMBER_WORDS = {
    word: str(n * step)
    for words, first, step in ((COUNTING, 2, 1), (ORDINALS, 3, 1), (TENS, 3, 10))
    for n, word in enumerate(words.split(), first)
}
NUMBER_WORDS |= {word: word for word in ("hundred", "thousand", "million", "billion", "dozen")}
NUMBER_WORDS["thirtieth"] = "30"
CLOCK = re.compile(r"(?i)\d ?([ap])\.?m\b")
DAYS = [
    re.compile(rf"(?i)\b(?:{spellings})")
    for spellings in (r"yesterday|y'?day|yest\b", r"tom+or+ow|tmr|tmw|2mor|2mrw|tomo\b")
]
TITLES = {"professor": "prof", "doctor": "dr"}
PRONOUNS = {
    "I": "i me my mine myself im ive imma lemme gimme idk imo",
    "we": "we us our ours ourselves weve",
    "he": "he him his himself hes",
    "she": "she her hers herself shes",
}
PERSONS = {word: person for person, words in PRONOUNS.items() for word in words.split()}
DOUBLED = re.compile(
    r"(?i)\b(\w+(?: \w+)?),? \1\b|\b(?!(?:\w+er|more|less|worse|again|on)\b)((?:an? )?\w+) and \2\b"
    r"|\b(\w{3,}) (?:the|an?) \3\b|[!?]{4,}|\.{5,}"
)
CLUMSY = re.compile(
    r"(?i:\b(?:(?:this|which)['’]s|u['’]re)\b)|(?:^A|(?<!\S)a) (?!and|one|once|eu)[aeio][a-z]{2}"
)
SIBILANT_IS = re.compile(r"(?i)\b(\w+(?:[sxz]|[cgs]e|[cs]h)) (?:is|has)\b")  # no "'s" after these
RECURRING = {"would", "could", "should", "please", "gonna", "there", "thank", "really"}
EMOTICON = re.compile(r"[:;=]-?[()]+")
PROFANITY = re.compile(
    r"\b(?:\w*fuck\w*|\w*shit\w*|bitch\w*|cunt\w*|ass(?:hole)?s?|dick(?:head)?s?|bastards?"
    r"|(?:god)?damn\w*|crap\w*|piss\w*|hell|wtf|tf|af|ffs|lmf?ao|slut\w*|whore\w*)\b"
)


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
    typed = _words(undrawl(source))
    rare = (word for word in typed if len(set(word)) > 3 and not lexicon.knows(word))
    words = _words(text)
    spellings = [*words, *map(str.__add__, words, words[1:])]
    return any(not get_close_matches(word, spellings, 1, cutoff=0.6) for word in rare)


def _loses_name(source: str, text: str, lexicon: Lexicon) -> bool:
    """A name may change case, gain or lose a plural s, or be shortened as a day or title is."""
    kept = {_stem(word) for word in _words(text)}
    return any(_stem(name) not in kept for name in lexicon.names(source))


def _stem(word: str) -> str:
    dated = re.fullmatch(
        r"(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|\w*days?)?"
        r"|(jan|feb|mar|apr|ju[nl]|aug|sep|oct|nov|dec)(?:t|r?uary|ch|il|(?<=ju.)[ey]|ust|\w*ber)?",
        word,
    )
    return (dated[1] or dated[2]) if dated else TITLES.get(word, word).removesuffix("s")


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
    return triples.total() - len(triples) + len(DOUBLED.findall(text))


def _echoes(source: str, text: str) -> bool:
    """Whether a content word that the source has once is there twice."""
    before, after = (Counter(_words(each)) for each in (source, text))
    once = (word for word, count in before.items() if count == 1 and len(word) > 4)
    return any(after[word] > 1 for word in once if word not in RECURRING)


def _unpaired(text: str) -> int:
    text = EMOTICON.sub("", text)
    return abs(text.count("(") - text.count(")")) + sum(map(text.count, '"“”')) % 2


def _slips(source: str, text: str) -> bool:
    """Whether the text gains a slip such as "a error", "the price's high" or a lone bracket."""
    contracted = "|".join(f"{word}['’]s" for word in SIBILANT_IS.findall(source)) or "(?!)"

    def count(each: str) -> int:
        return len(CLUMSY.findall(each) + re.findall(contracted, each, re.I)) + _unpaired(each)

    return count(text) > count(source)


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
        "repetition": _repeats(text) > _repeats(source) or _echoes(source, text),
        "spelling": not all(map(lexicon.knows, new_words)) or _slips(source, text),
    }
    return [name for name, fails in failed.items() if fails]


def _spell_out(text: str, glossary: Glossary) -> str:
    """The text, with its first sense in place of each expression that hides such a fact."""
    for start, end, meaning in reversed([*glossary.find(text)]):
        sense = meaning.partition(";")[0].lower()
        if EXPLICIT.search(sense) or numbers(sense) or any(day.search(sense) for day in DAYS):
            text = text[:start] + sense + text[end:]
    return text


def glossed_faults(source: str, text: str, glossary: Glossary) -> list[str]:
    """`text_faults`, less those that go once expressions such as "beats me" are spelt out."""
    faults = text_faults(source, text, glossary.lexicon)
    if excused := HIDEABLE.intersection(faults):
        before, after = _spell_out(source, glossary), _spell_out(text, glossary)
        excused -= {*text_faults(before, after, glossary.lexicon)} if before != source else HIDEABLE
    return [fault for fault in faults if fault not in excused]


def drifts(source: Scores, scores: Scores) -> bool:
    return abs(scores["sentiment"] - source["sentiment"]) > SENTIMENT_DRIFT
