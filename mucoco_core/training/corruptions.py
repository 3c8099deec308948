"""Rule-made damage to sentences: chat spelling, half-done rewrites, word salad, lost content."""

import random
import re
from collections.abc import Container
from difflib import SequenceMatcher

CONTRACTIONS = {
    "do not": "don't", "does not": "doesn't", "did not": "didn't", "is not": "isn't",
    "are not": "aren't", "was not": "wasn't", "will not": "won't", "cannot": "can't",
    "could not": "couldn't", "would not": "wouldn't", "have not": "haven't", "has not": "hasn't",
    "I am": "I'm", "I will": "I'll", "it is": "it's", "that is": "that's", "you are": "you're",
    "we are": "we're", "they are": "they're", "we will": "we'll", "there is": "there's",
}  # fmt: skip
SHORTHAND = {
    "you": "u", "your": "ur", "are": "r", "because": "cuz", "please": "pls", "people": "ppl",
    "about": "abt", "really": "rly", "with": "w/", "and": "&", "though": "tho", "thanks": "thx",
    "want to": "wanna", "something": "smth", "what": "wat", "probably": "prob", "their": "there",
}  # fmt: skip
VOWELS = "aeio"
OPENERS = ["lol", "ok so", "umm", "omg", "yeah", "well...", "dude", "haha", "tbh", "ugh"]
CLOSERS = [" lol", "!!!", "...", " haha", " tbh", "!!", " lmao", ".....", " tho", " :)"]


def _swap(text: str, table: dict[str, str], chance: float, rng: random.Random) -> str:
    for old, new in table.items():
        for before, after in ((old, new), (capitalise(old), capitalise(new))):
            if before in text and rng.random() < chance:
                text = re.sub(rf"\b{before}\b(?= \w)", after, text)
    return text


def capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


def add_typo(text: str, rng: random.Random) -> str:
    """Drop, double or swap a letter, or mistake a vowel, inside one long lower-case word."""
    words = list(re.finditer(r"(?<= )[a-z]{6,}(?=[ ,]|$)", text))
    if not words:
        return text
    word = rng.choice(words)
    at = rng.randrange(word.start() + 2, word.end() - 1)
    first, second = text[at], text[at + 1]
    slips = [second, first * 2 + second, second + first]
    slips += [vowel + second for vowel in VOWELS if first in VOWELS and vowel != first]
    return text[:at] + rng.choice(slips) + text[at + 2 :]


def type_hastily(text: str, rng: random.Random) -> str:
    """Lose capitals and punctuation, as in a quick message."""
    text = text.lower() if rng.random() < 0.7 else text
    text = text.replace("'", "") if rng.random() < 0.4 else text
    text = re.sub(r",(?= )", "", text) if rng.random() < 0.5 else text
    text = re.sub(r"\.(?= )", rng.choice([".", ".", "", ",", "..."]), text)
    return text.rstrip(".?") if rng.random() < 0.7 else text


def make_chatty(text: str, rng: random.Random) -> str:
    """Turn standard prose into chat by rule. It always gains at least one mark of chat."""
    chat = _swap(_swap(text, CONTRACTIONS, 0.9, rng), SHORTHAND, 0.4, rng)
    chat = type_hastily(chat, rng)
    if chat[:1].isupper() or rng.random() < 0.25:
        opened = f"{rng.choice(OPENERS)} {chat[:1].lower()}{chat[1:]}"
        return opened if rng.random() < 0.4 else chat.rstrip(".") + rng.choice(CLOSERS)
    return chat


def tidy(text: str, rng: random.Random) -> str:
    """Give a sentence the surface of formal prose and leave its wording alone."""
    text = capitalise(re.sub(r"\bi\b", "I", text)).rstrip("!.")
    text = _swap(text, {short: full for full, short in CONTRACTIONS.items()}, 1.0, rng)
    return text if text.endswith("?") else f"{text}."


def graft(host: str, donor: str, rng: random.Random, bland: Container[str]) -> str | None:
    """Put one of the donor's differing phrases in the host, if the two differ in several places.

    Phrases made only of `bland` words do not count.
    """
    ours, theirs = host.split(), donor.split()
    keys = [[bare(word) for word in words] for words in (ours, theirs)]
    blocks = [
        (a, b, c, d)
        for tag, a, b, c, d in SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_opcodes()
        if tag == "replace" and any(word not in bland for word in keys[1][c:d])
    ]
    if len(blocks) < 2:
        return None
    a, b, c, d = rng.choice(blocks)
    return " ".join(ours[:a] + theirs[c:d] + ours[b:])


def bare(word: str) -> str:
    return word.lower().strip('.,!?;:"')


def make_salad(text: str, other: str, rng: random.Random) -> str:
    """Keep formal words and lose the grammar: shuffle them, string them together or repeat them."""
    words = [bare(word) for word in text.split()]
    grand = [bare(word) for word in f"{text} {other}".split() if len(word) > 5] or words
    match rng.randrange(4):
        case 0:
            rng.shuffle(words)
        case 1:
            words = rng.choices(grand, k=rng.randint(3, 9)) + rng.choices(words, k=rng.randrange(3))
            rng.shuffle(words)
        case 2:
            words = [rng.choice(grand) if rng.random() < 0.5 else word for word in words]
        case _:
            words = words[: rng.randrange(len(words))] + [rng.choice(grand)] * rng.randint(2, 4)
    return capitalise(" ".join(words)) + "."


def drop_clause(text: str, rng: random.Random) -> str | None:
    clauses = re.split(r"[,;.] (?:and |but |so |as )?| (?:but|because|and) ", text)
    long = [index for index, clause in enumerate(clauses) if len(clause.split()) >= 4]
    if len(long) < 2:
        return None
    del clauses[rng.choice(long)]
    return capitalise(", ".join(clauses).rstrip(".")) + "."


def swap_content(ladder: list[str], other: list[str], text: str, rng: random.Random) -> str | None:
    """Replace a word that every rung keeps, and so is content, with one from another ladder."""
    ours, theirs = (
        sorted(set.intersection(*(set(re.findall(r"[a-z]{5,}", rung)) for rung in rungs)))
        for rungs in (ladder, other)
    )
    if not ours or not theirs:
        return None
    return text.replace(rng.choice(ours), rng.choice(theirs))
