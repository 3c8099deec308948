"""Seconds to the first candidate and to the answer, by length of input."""

import subprocess
import sys
import time
from statistics import median

from .bench import Bench, Report

REQUEST = {"formality": 0.7}
INPUTS = 8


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


def _cli(text: str) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "mucoco_core", "rewrite", "--at-least", "formality=0.7"]
    subprocess.run([*command, "--", text], check=True, capture_output=True)
    return time.perf_counter() - began


def report(bench: Bench) -> Report:
    bench.rewriter.rewrite("ok so this is just a quick warm-up", REQUEST)
    rows = {}
    for words in (5, 15, 60):
        texts = texts_of_length(bench, words)
        first, answer = zip(*(_api(bench, text) for text in texts), strict=True)
        rows[f"{words} words"] = {
            "first candidate": round(median(first), 2),
            "answer": round(median(answer), 2),
            "command line": round(_cli(texts[0]), 1),
        }
    return rows
