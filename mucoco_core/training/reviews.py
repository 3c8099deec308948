"""Model-labelled verdicts on the paraphraser's own rewrites, with model-written better ones.

A public sentence is not stored. Its record holds the sentence's checksum, and each of its rewrites
has `{start:end}` in place of the characters that it copies.
"""

import json
import re
import sys
import zlib
from dataclasses import dataclass
from difflib import SequenceMatcher

from ..corpora import read_table
from ..identity.words import detokenise
from .loop import Folders

OWN, RATED, YELP, TATOEBA = "own", "formality_pt16", "yelp_li", "tatoeba_fr_en"
OWN_LATER, BLOGS = "own-later", "blog_age"  # of the paraphraser after it had learnt from the others
OWN_GLOSSED = "own-glossed"  # of the paraphraser as it learnt to read glosses
EVERYDAY = ("blog_age-later", TATOEBA, "own-casual")  # after it had learnt to read them
BLOGS_LAST = "blog_age-last"
LAST = (BLOGS_LAST, "own-last")  # after it had learnt from those
KINDS = ("written", "right", "wrong", "unflipped")
COPIED = re.compile(r"\{(\d+):(\d+)\}")


@dataclass(frozen=True)
class Review:
    source: str
    goal: str  # formal, casual, older, younger, positive or negative
    written: list[str]  # the labelling model's own versions of the source
    right: list[str]  # the paraphraser's, as they were or as the labelling model mended them
    wrong: list[str]
    unflipped: list[str]  # wrong, because some of the source's opinion is left

    def closest_right(self, wrong: str) -> str | None:
        def likeness(text: str) -> float:
            return SequenceMatcher(None, text.split(), wrong.split()).ratio()

        return max(self.right + self.written, key=likeness, default=None)


def checksum(sentence: str) -> int:
    return zlib.crc32(sentence.encode())


def _public_sentences(folders: Folders, name: str) -> dict[int, str]:
    if name == YELP:
        texts = [
            detokenise(r["text"]) for r in read_table(folders.data, "yelp_li/train_substitute")
        ]
    else:
        rows = read_table(folders.data, f"{name.partition('-')[0]}/train")
        texts = [row["en" if name == TATOEBA else "text"] for row in rows]
    return {checksum(text): text for text in texts}


def _spell_out(rewrite: str, source: str) -> str:
    return COPIED.sub(lambda span: source[int(span[1]) : int(span[2])], rewrite)


def load_reviews(folders: Folders, name: str) -> list[Review]:
    """Public sentences that the data folder lacks are left out."""
    public = {} if name.startswith(OWN) else _public_sentences(folders, name)
    files = sorted((folders.pairs / "reviews" / name).glob("*.jsonl"))
    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    reviews = []
    for record in map(json.loads, lines):
        if source := record.get("source") or public.get(record["checksum"]):
            texts = [[_spell_out(text, source) for text in record.get(k, [])] for k in KINDS]
            reviews.append(Review(source, record["goal"], *texts))
    print(f"reviews/{name}: using {len(reviews)} of {len(lines)}", file=sys.stderr)
    return reviews
