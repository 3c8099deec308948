"""The project's model-written ladders: one content, written at several levels of the attributes."""

import re
from pathlib import Path

from ..corpora import read_ladders
from ..generators.codes import Code

CHAT, PLAIN, FORMAL, VERY_FORMAL = range(4)
NEGATIVE, POSITIVE = 1, 3
YOUNG, OLDER = range(2)
VOICES = [{"formality": level, "age": age} for level in (CHAT, FORMAL) for age in (YOUNG, OLDER)]

# For each kind of ladder, the code of each rung.
RUNGS: dict[str, list[Code]] = {
    "formality": [{"formality": level} for level in range(4)],
    "sentiment": [{"sentiment": level} for level in range(5)],
    "age": [{"formality": PLAIN}, *VOICES],
    "combined": [voice | {"sentiment": mood} for voice in VOICES for mood in (NEGATIVE, POSITIVE)],
}
EMOJI = re.compile(r" ?[\u2600-\u27bf\ufe0f\u200d\U0001f000-\U0001faff]+")

Ladder = list[str]
Ladders = dict[str, list[Ladder]]


def load_ladders(folder: Path) -> Ladders:
    """Read every kind. Emoji are dropped, or the paraphraser would learn to delete and add them."""
    return {
        kind: [
            [EMOJI.sub("", rung).strip() for rung in ladder]
            for ladder in read_ladders(folder / kind, len(rungs))
        ]
        for kind, rungs in RUNGS.items()
    }
