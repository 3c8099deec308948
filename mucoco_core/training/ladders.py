"""The project's model-written ladders: one content, written at several levels of the attributes."""

from pathlib import Path

from ..corpora import read_ladders
from ..generators.codes import Code
from ..verbatim import EMOJI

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

Ladder = list[str]
Ladders = dict[str, list[Ladder]]


def load_ladders(folder: Path) -> Ladders:
    """Read each kind there. Emoji are dropped, or G would learn to delete and add them."""
    return {
        kind: [
            [" ".join(EMOJI.sub("", rung).split()) for rung in ladder]
            for ladder in read_ladders(folder / kind, len(rungs))
        ]
        for kind, rungs in RUNGS.items()
        if (folder / kind).is_dir()
    }
