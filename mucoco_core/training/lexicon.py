"""The guards' word lists, from the ladders, the glossary and the paraphraser's vocabulary."""

import json
import re
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from ..glossary import read_entries
from ..lexicon import WORD
from ..pretrained import PARAPHRASER_BASE, WEIGHTS, load_tokenizer
from .ladders import Ladders

MISSPELLING = 0.75  # the likeness of an entry to its meaning
CHAT_WEIGHT = 0.6  # chat writes names in lower case too, so it is weak evidence


def _glossary_words() -> set[str]:
    """Slang counts as words, and misspellings do not."""
    texts = [
        meaning
        if SequenceMatcher(None, typed, meaning).ratio() >= MISSPELLING
        else f"{typed} {meaning}"
        for typed, meaning in read_entries(WEIGHTS)
    ]
    return {word for text in texts for word in WORD.findall(text) if word.islower()}


def write_lexicon(ladders: Ladders, path: Path) -> None:
    """A word is a name if it is mostly capitalised inside sentences, or only known capitalised."""
    texts = [rung for group in ladders.values() for ladder in group for rung in ladder]
    words = Counter(word for text in texts for word in WORD.findall(text))
    inside = Counter(
        word for text in texts for word in re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", text)
    )
    tokens = load_tokenizer(PARAPHRASER_BASE).get_vocab()
    whole = {token[1:] for token in tokens if re.fullmatch(r"Ġ[A-Za-z]{2,}", token)}
    # A word that most rungs of its ladder do without is wording, even if it is always capitalised.
    wording = {
        word.lower()
        for group in ladders.values()
        for ladder in group
        for word in WORD.findall(" ".join(ladder))
        if sum(word.lower() in rung.lower() for rung in ladder) * 2 <= len(ladder)
    }
    cased = Counter(word for text in texts if text[:1].isupper() for word in WORD.findall(text))
    named = {
        word.lower()
        for word, count in inside.items()
        if count > max(cased[word.lower()], CHAT_WEIGHT * words[word.lower()])
    }
    common = ({word for word in words if word.islower()} | wording) - named
    common |= {word for word in whole if word.islower() and (len(word) > 5 or word not in named)}
    capitalised = {word.lower() for word in whole if word.istitle() and len(word) > 3}
    proper = {
        word for word in (named | capitalised) - common if word not in whole and len(word) > 2
    }
    common |= _glossary_words() - proper
    lists = {"common": sorted(common), "proper": sorted(proper)}
    path.write_text(json.dumps(lists, separators=(",", ":")) + "\n", "utf-8")
