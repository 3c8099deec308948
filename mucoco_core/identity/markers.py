"""Domain markers (Li et al., 2018): n-grams far commoner in one domain than in the other.

salience(u) = (count(u, one domain) + 0.5) / (count(u, the other) + 0.5) >= 15
"""

from collections import Counter
from collections.abc import Iterator

LONGEST = 4
SMOOTHING = 0.5
SALIENCE = 15

Sentence = list[str]


def _ngrams(words: Sentence) -> Iterator[str]:
    for size in range(1, LONGEST + 1):
        yield from (" ".join(words[at : at + size]) for at in range(len(words) - size + 1))


def find_markers(first: list[Sentence], second: list[Sentence]) -> frozenset[str]:
    """The markers of both domains."""
    one, other = (Counter(u for words in side for u in _ngrams(words)) for side in (first, second))
    return frozenset(
        ngram
        for own, rival in ((one, other), (other, one))
        for ngram, count in own.items()
        if count + SMOOTHING >= SALIENCE * (rival[ngram] + SMOOTHING)
    )


def marker_spans(words: Sentence, markers: frozenset[str]) -> list[range]:
    """Where a sentence holds markers. Shorter ones are taken first, and none overlap."""
    spans: list[range] = []
    taken: set[int] = set()
    for size in range(1, LONGEST + 1):
        for at in range(len(words) - size + 1):
            span = range(at, at + size)
            if taken.isdisjoint(span) and " ".join(words[at : at + size]) in markers:
                spans.append(span)
                taken.update(span)
    return spans
