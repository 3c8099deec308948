"""What the page asks of the engine, and what it gets back."""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from mucoco_core import Result
from mucoco_core.layout import find_sentences
from mucoco_core.verbatim import find_pins

from .controls import Controls
from .dials import AT_LEAST, AT_MOST
from .limits import MAX_WORK

TABLES = ("compare", "grid", "duel")
COMPARED = ("unconstrained", "fudge", "guided", "linear", "simplex")  # the slow ones last
MODERATE = {  # the low and the high end of each attribute
    "age": ((AT_MOST, 0.3), (AT_LEAST, 0.7)),
    "formality": ((AT_MOST, 0.3), (AT_LEAST, 0.7)),
    "sentiment": ((AT_MOST, 2.0), (AT_LEAST, 4.0)),
}
USUAL_ITERATIONS = {"simplex": 400, "linear": 400}  # counting each length that they search


@dataclass(frozen=True)
class Job:
    kind: str  # rewrite, explore, or one of TABLES
    controls: Controls
    resume: Result | None = None
    axes: tuple[str, str] = ("similarity", "formality")
    focus: int = 0  # the sentence that a table or an exploration is about
    arguments: dict[str, Any] = field(default_factory=dict)  # the API's, in place of the controls'

    def __post_init__(self) -> None:
        controls = self.controls
        sentences = len(
            find_sentences(controls.text, (controls.options | self.arguments)["translate"])
        )
        each = max(controls.iterations or 0, USUAL_ITERATIONS.get(controls.solver, 10))
        if self.kind == "rewrite" and sentences * each > MAX_WORK:
            raise ValueError(
                f"With this solver and these iterations, the app takes {MAX_WORK // each} "
                f"sentences at a time, not {sentences}. Rewrite it in parts."
            )

    @property
    def is_table(self) -> bool:
        return self.kind in TABLES

    def requests(self) -> list[dict[str, Any]]:
        """The arguments of `Rewriter.stream` for each row."""
        rows = self._rows() if self.is_table else [self.controls]
        return [
            {"text": each.text, "at_least": each.request[0], "at_most": each.request[1]}
            | each.options
            | self.arguments
            for each in rows
        ]

    def _rows(self) -> list[Controls]:
        text = self.controls.text
        spans = find_sentences(text, self.controls.options["translate"])
        text = text[slice(*spans[min(self.focus, len(spans) - 1)])] if spans else text
        pins = [word for word in self.controls.options["keep_words"] if find_pins(text, [word])]
        controls = replace(self.controls, text=text, iterations=0, keep_words=",".join(pins))
        if self.kind == "compare":
            return [replace(controls, solver=solver) for solver in COMPARED]
        rows = []
        for corner in product(*MODERATE.values()):
            row = Controls(text, seed=controls.seed, language=controls.language)
            for name, (mode, value) in zip(MODERATE, corner, strict=True):
                row = row.with_dial(name, mode, value)
            rows.append(row)
        return rows


@dataclass(frozen=True)
class Progress:
    result: Result
    seconds: float
    row: int = 0  # of a comparison or a grid


@dataclass(frozen=True)
class Flip:
    """One system's answer in the duel of the two papers."""

    system: str
    source: str
    text: str
    stars: float
    kept: dict[str, bool]
    note: str
    seconds: float
    row: int
