"""What the page's inputs hold, and their forms as a request and as a link."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlencode

from mucoco_core import Result
from mucoco_core.bounds import DEFAULT_SIMILARITY, IDENTITY, PROBABILITY, Scores
from mucoco_core.limits import check_text
from mucoco_core.request import SCHEDULED_SOLVERS, Request

from .dials import AT_LEAST, AT_MOST, AUTO, DIALS, OFF, classifiers

SCHEDULES = {AUTO: None, "none": 0.0, "first 40%": 0.4}
ENGLISH, FRENCH = "English", "French"
CLASSIFIER_START = 0.8


@dataclass(frozen=True)
class Controls:
    text: str = ""
    formality_mode: str = OFF
    formality: float = 0.7
    sentiment_mode: str = OFF
    sentiment: float = 4.0
    age_mode: str = OFF
    age: float = 0.7
    similarity_mode: str = AUTO
    similarity: float = DEFAULT_SIMILARITY
    wmd_mode: str = OFF
    wmd: float = 0.4
    solver: str = "guided"
    seed: int = 0
    iterations: int = 0  # 0 leaves the budget to the solver
    schedule: str = AUTO
    language: str = ENGLISH  # of the text
    keep: list[str] = field(default_factory=list)
    keep_words: str = ""  # separated by commas
    own: dict[str, Any] = field(default_factory=dict)  # the classifiers' sliders and modes

    @property
    def inputs(self) -> dict[str, Any]:
        """Every input's value, by the name of its part of the page."""
        inputs = {name: value for name, value in vars(self).items() if name != "own"}
        for name in classifiers():
            inputs |= {f"own:{name}_mode": OFF, f"own:{name}": CLASSIFIER_START}
        return inputs | self.own

    def with_inputs(self, inputs: Mapping[str, Any]) -> "Controls":
        own = {name: value for name, value in inputs.items() if name.startswith("own:")}
        fixed = {name: value for name, value in inputs.items() if name not in own}
        return replace(self, **fixed, own=self.own | own)

    def value(self, name: str) -> float:
        return self.inputs[slider(name)]

    def mode(self, name: str) -> str:
        return self.inputs[f"{slider(name)}_mode"]

    def with_dial(self, name: str, mode: str, value: float) -> "Controls":
        return self.with_inputs({f"{slider(name)}_mode": mode, slider(name): value})

    @property
    def request(self) -> tuple[Scores, Scores]:
        at_least, at_most = (
            {name: self.value(name) for name in DIALS if self.mode(name) == mode}
            for mode in (AT_LEAST, AT_MOST)
        )
        return at_least, at_most

    @property
    def options(self) -> dict[str, Any]:
        return {
            "solver": self.solver,
            "seed": self.seed,
            "iterations": self.iterations or None,
            "schedule": SCHEDULES[self.schedule] if self.solver in SCHEDULED_SOLVERS else None,
            "translate": self.language == FRENCH,
            "keep": self.keep,
            "keep_words": [word.strip() for word in self.keep_words.split(",") if word.strip()],
        }

    def check(self) -> None:
        request = Request(*self.request, **self.options)
        request.bounds(dict.fromkeys(classifiers(), PROBABILITY))
        request.check_pins(check_text(self.text))

    @classmethod
    def of(cls, result: Result) -> "Controls":
        """The inputs that ask for this result."""
        first = result.sentences[0]
        controls = cls(
            result.source, solver=first.solver, seed=first.seed, keep=list(first.keep),
            language=FRENCH if first.original else ENGLISH, keep_words=", ".join(first.keep_words),
        )  # fmt: skip
        for bound in first.bounds:
            dial, mode = DIALS.get(bound.name), AT_LEAST if bound.sign > 0 else AT_MOST
            shown = dial and bound.kind != IDENTITY and dial.low <= bound.threshold <= dial.high
            if dial and shown and mode in dial.modes:
                controls = controls.with_dial(bound.name, mode, bound.threshold)
        automatic = replace(controls, similarity_mode=AUTO)
        same = result.pick(*automatic.request).thresholds == result.thresholds
        return automatic if same else controls

    def query(self) -> str:
        defaults = Controls().inputs
        changed = {n: value for n, value in self.inputs.items() if value not in (None, defaults[n])}
        return urlencode(changed | ({"keep": ",".join(self.keep)} if self.keep else {}))

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> "Controls":
        """Read a link, or raise `ValueError` with the cause."""
        dials = {slider(name): dial for name, dial in DIALS.items()}
        choices = {f"{name}_mode": dial.modes for name, dial in dials.items()}
        choices |= {"schedule": tuple(SCHEDULES), "language": (ENGLISH, FRENCH)}
        values: dict[str, Any] = {}
        for name, default in cls().inputs.items():
            if (text := query.get(name)) is None:
                continue
            value: Any
            try:
                values[name] = value = text.split(",") if name == "keep" else type(default)(text)
            except ValueError:
                value = math.nan
            dial = dials.get(name)
            in_range = dial.low <= value <= dial.high if dial else name in values
            if not in_range or text not in choices.get(name, [text]):
                raise ValueError(f"The link's {name} cannot be {text[:40]!r}.")
        controls = cls().with_inputs(values)
        controls.check()
        return controls


def slider(name: str) -> str:
    """The name of a score's slider. A classifier's cannot clash with another part's."""
    return f"own:{name}" if name in classifiers() else name
