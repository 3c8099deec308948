"""The class of a sentence under each constraint, as in section 3.1 of the paper."""

from collections.abc import Collection, Iterator

from .markers import marker_spans
from .syntax import count_syntax
from .words import tokenise

# The number of classes. A count past the paper's limit falls in the last, catch-all, class.
CLASSES = {
    "length": 2,
    "pronoun": 2,
    "adjectives": 7,
    "proper_nouns": 5,
    "height": 12,
    "markers": 7,
}
SHORT = 10  # words

Identity = dict[str, int]


def classify(
    texts: list[str], markers: frozenset[str], names: Collection[str] = tuple(CLASSES)
) -> Iterator[Identity]:
    parsed = set(names) - {"length", "markers"}
    for text, syntax in zip(
        texts, count_syntax(texts) if parsed else [{}] * len(texts), strict=True
    ):
        counts = syntax | {
            "length": int(sum(any(map(str.isalnum, word)) for word in text.split()) > SHORT),
            "markers": len(marker_spans(tokenise(text), markers)),
        }
        yield {name: min(counts[name], CLASSES[name] - 1) for name in names}
