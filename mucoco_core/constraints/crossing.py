"""The guards that carry across languages, from a French text to its translation."""

import re
from difflib import get_close_matches

from ..lexicon import WORD, Lexicon
from ..verbatim import EMOJI, VERBATIM
from .guards import numbers

THOUSANDS = re.compile(r"(?<=\d)[ ,.\xa0\u202f](?=\d{3}\b)")
TIME = re.compile(r"(\d+) ?(?:heures?|h|:)(?: ?(\d\d))?\b")
NAME = re.compile(r"(?<=[\w,] )[A-ZÉ][a-zà-ÿ]+|(?<=\w['’])[A-ZÉ][a-zà-ÿ]+")
TITLES = {"Monsieur", "Madame", "Mademoiselle", "Docteur", "Maman", "Papa"}
NOT_NAMES = TITLES | {"Noël", "Pâques", "Dieu", "État"}
PLACE = r"(?i)\b(?:(?:à|en|aux?|le|la|les|de|du|des) |[ld]['’])"
CURRENCIES = (r"€|\beuros?\b", r"\$|\b(?:dollars?|bucks)\b")
DAYS = {
    "hier": "yesterday|last (?:night|evening)", "demain": "tomorrow", "lundi": "monday",
    "mardi": "tuesday", "mercredi": "wednesday", "jeudi": "thursday", "vendredi": "friday",
    "samedi": "saturday", "dimanche": "sunday",
}  # fmt: skip


def _loses_day(original: str, text: str) -> bool:
    named = (day for day in DAYS if re.search(rf"(?i)(?<!avant-)\b{day}s?\b", original))
    return any(not re.search(DAYS[day], text, re.I) for day in named)


def _changes_numbers(original: str, text: str) -> bool:
    """Languages differ in their separators, and an hour may be on either clock."""
    original, text = (THOUSANDS.sub("", VERBATIM.sub(" ", each)) for each in (original, text))
    written = {int(n) for n in [*re.findall(r"\d+", text), *numbers(text)] if n.isdecimal()}
    written |= {0, 1, 12} if re.search(r"(?i)noon|midnight", text) else {0, 1}
    for hour, minutes in TIME.findall(original):
        if not written & {int(hour), int(hour) % 12} or int(minutes or 0) not in written:
            return True
    return any(int(n) not in written for n in re.findall(r"\d+", TIME.sub(" ", original)))


def _loses_name(original: str, text: str) -> bool:
    """A name after an article or preposition may be a place, and be translated ("en Suisse")."""
    names = set(NAME.findall(VERBATIM.sub(" ", original))) - NOT_NAMES
    lost = [name for name in names if not get_close_matches(name, WORD.findall(text), 1)]
    replaced = any(name not in original for name in NAME.findall(text))
    return any(not (replaced and re.search(PLACE + name, original)) for name in lost)


def translation_faults(original: str, text: str, lexicon: Lexicon) -> list[str]:
    items = VERBATIM.findall(original) + EMOJI.findall(original)
    repriced = any(re.search(each, original) and not re.search(each, text) for each in CURRENCIES)
    failed = {
        "numbers": repriced or _changes_numbers(original, text),
        "names": _loses_name(original, text),
        "days": _loses_day(original, text),
        "verbatim": any(item not in text for item in items),
        "english": not lexicon.reads_as_english(text),  # XSIM is highest for a copy
    }
    return [name for name, fails in failed.items() if fails]
