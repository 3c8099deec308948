"""All that a search explored, as CSV."""

from typing import Any

from ..result import Result
from .writing import defuse, delimited


def candidates_csv(result: Result) -> str:
    """One row a candidate, sentence by sentence."""
    names = list(result.scores)
    header = ["text", *names, "nll", "doubt", "step", "on_front", "missed", "sentence"]
    rows: list[list[Any]] = [header]
    for number, sentence in enumerate(result.sentences, 1):
        front = {candidate.text for candidate in sentence.front}
        rows += [
            [defuse(each.text), *map(each.scores.get, names), each.nll, each.doubt, each.step]
            + [each.text in front, defuse(" ".join(sentence.archive.missed(each))), number]
            for each in sentence.candidates
        ]
    return delimited(rows)
