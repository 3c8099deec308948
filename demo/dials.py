"""The page's sliders, and how each score is titled and coloured."""

from dataclasses import dataclass

OFF, AUTO, AT_LEAST, AT_MOST = "off", "auto", "at least", "at most"
THREE_WAY = (OFF, AT_LEAST, AT_MOST)


@dataclass(frozen=True)
class Dial:
    """A slider and its mode switch. The first mode sets no bound."""

    title: str
    low: float
    high: float
    step: float
    modes: tuple[str, ...]
    hint: str


DIALS = {
    "formality": Dial("Formality", 0, 1, 0.01, THREE_WAY, "chat 0.1, plain 0.5, business 0.8"),
    "sentiment": Dial("Sentiment", 1, 5, 0.1, THREE_WAY, "1 to 5 stars"),
    "age": Dial("Age", 0, 1, 0.01, THREE_WAY, "young to older wording; not a person's age"),
    "similarity": Dial("Similarity", 0, 1, 0.01, (AUTO, AT_LEAST), "how much meaning to keep"),
    "wmd": Dial("WMD", 0, 1, 0.01, (OFF, AT_MOST), "word mover's distance: lower keeps more words"),
}
# Okabe and Ito's colour-blind safe palette; static/style.css has the same.
COLOURS = {
    "formality": "#0072B2",
    "sentiment": "#E69F00",
    "age": "#CC79A7",
    "similarity": "#009E73",
    "wmd": "#56B4E9",
}
OTHER_COLOUR = "#8c6bb1"


def add_classifier(name: str, spec: str) -> None:
    """Give a classifier its slider. Call it before the page is built."""
    DIALS[name] = Dial(title(name), 0, 1, 0.01, THREE_WAY, f"chance of {spec.rpartition(':')[2]}")


def classifiers() -> list[str]:
    return [name for name in DIALS if name not in COLOURS]


def title(name: str) -> str:
    return DIALS[name].title if name in DIALS else name.replace("_", " ").capitalize()


def colour(name: str) -> str:
    return COLOURS.get(name, OTHER_COLOUR)
