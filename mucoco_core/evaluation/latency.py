"""Seconds to the first candidate and to the answer, by length of input."""

import time
from statistics import median

from .bench import Bench, Report
from .features import FORMAL
from .interfaces import command_seconds, open_studio

REQUEST = {"formality": 0.7}
COMMAND = ["rewrite", "--at-least", "formality=0.7"]
INPUTS = 8
WARM_UP = "ok so this is just a quick warm-up"


def texts_of_length(bench: Bench, words: int) -> list[str]:
    """The held-out chat messages nearest in length; long inputs are several in a row."""
    texts = [each.text for each in bench.examples("formal")]
    joined = [
        ". ".join(text.rstrip(".") for text in texts[start : start + count])
        for count in (range(3, 8) if words > 40 else [1])
        for start in range(0, len(texts) - count + 1, count)
    ]
    return sorted(joined, key=lambda text: abs(len(text.split()) - words))[: bench.limit or INPUTS]


def _api(bench: Bench, text: str) -> tuple[float, float]:
    began = time.perf_counter()
    times = [time.perf_counter() - began for _ in bench.rewriter.stream(text, REQUEST)]
    return times[min(1, len(times) - 1)], times[-1]


def report(bench: Bench) -> Report:
    bench.rewriter.rewrite(WARM_UP, REQUEST)
    inputs = {f"{words} words": texts_of_length(bench, words) for words in (5, 15, 60)}
    rows = {}
    for length, texts in inputs.items():
        first, answer = zip(*(_api(bench, text) for text in texts), strict=True)
        rows[length] = {
            "first candidate": round(median(first), 2),
            "answer": round(median(answer), 2),
            "command line": command_seconds([*COMMAND, *bench.options], texts[0]),
        }
    with open_studio(*bench.options) as studio:
        studio.open(WARM_UP, FORMAL)
        for length, texts in inputs.items():
            rows[length]["page"] = round(median(map(studio.rewrite_seconds, texts)), 2)
            calls = (studio.endpoint_seconds(text, REQUEST) for text in texts)
            rows[length]["HTTP"] = round(median(calls), 2)
    return rows
