"""What the page's inputs hold, and their forms as a request and as a link."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any
from urllib.parse import urlencode

from mucoco_core import Result
from mucoco_core.bounds import DEFAULT_SIMILARITY, Scores, parse_bounds
from mucoco_core.limits import SCHEDULED_SOLVERS, check_settings, check_text

OFF, AUTO, AT_LEAST, AT_MOST = "off", "auto", "at least", "at most"
SCHEDULES = {AUTO: None, "none": 0.0, "first 40%": 0.4}


@dataclass(frozen=True)
class Dial:
    """A slider and its mode switch. The first mode sets no bound."""

    title: str
    low: float
    high: float
    step: float
    modes: tuple[str, ...]
    hint: str


THREE_WAY = (OFF, AT_LEAST, AT_MOST)
DIALS = {
    "formality": Dial("Formality", 0, 1, 0.01, THREE_WAY, "chat 0.1, plain 0.5, business 0.8"),
    "sentiment": Dial("Sentiment", 1, 5, 0.1, THREE_WAY, "1 to 5 stars"),
    "age": Dial("Age", 0, 1, 0.01, THREE_WAY, "young to older wording; not a person's age"),
    "similarity": Dial("Similarity", 0, 1, 0.01, (AUTO, AT_LEAST), "how much meaning to keep"),
    "wmd": Dial("WMD", 0, 1, 0.01, (OFF, AT_MOST), "word mover's distance: lower keeps more words"),
}


@dataclass(frozen=True)
class Controls:
    """The inputs, in the order in which the page passes them."""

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

    def mode(self, name: str) -> str:
        return getattr(self, f"{name}_mode")

    @property
    def request(self) -> tuple[Scores, Scores]:
        at_least, at_most = (
            {name: getattr(self, name) for name in DIALS if self.mode(name) == mode}
            for mode in (AT_LEAST, AT_MOST)
        )
        return at_least, at_most

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "solver": self.solver,
            "seed": self.seed,
            "iterations": self.iterations or None,
            "schedule": SCHEDULES[self.schedule] if self.solver in SCHEDULED_SOLVERS else None,
        }

    def check(self) -> None:
        check_text(self.text)
        parse_bounds(*self.request)
        check_settings(**self.settings)

    def with_dial(self, name: str, mode: str, value: float) -> "Controls":
        changes: dict[str, Any] = {f"{name}_mode": mode, name: value}
        return replace(self, **changes)

    @classmethod
    def of(cls, result: Result) -> "Controls":
        """The inputs that ask for this result."""
        controls = cls(result.source, solver=result.solver, seed=result.seed)
        for bound in result.bounds:
            dial, mode = DIALS[bound.name], AT_LEAST if bound.sign > 0 else AT_MOST
            if mode in dial.modes and dial.low <= bound.threshold <= dial.high:
                controls = controls.with_dial(bound.name, mode, bound.threshold)
        automatic = replace(controls, similarity_mode=AUTO)
        same = result.pick(*automatic.request).thresholds == result.thresholds
        return automatic if same else controls

    def query(self) -> str:
        changed = {f.name: getattr(self, f.name) for f in fields(self)}
        return urlencode(
            {n: value for n, value in changed.items() if value not in (None, getattr(Controls, n))}
        )

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> "Controls":
        """Read a link, or raise `ValueError` with the cause."""
        choices = {f"{name}_mode": dial.modes for name, dial in DIALS.items()}
        choices["schedule"] = tuple(SCHEDULES)
        values = {}
        for field in fields(cls):
            if (text := query.get(field.name)) is None:
                continue
            try:
                values[field.name] = value = type(getattr(cls, field.name))(text)
            except ValueError:
                value = math.nan
            dial = DIALS.get(field.name)
            in_range = dial.low <= value <= dial.high if dial else field.name in values
            if not in_range or text not in choices.get(field.name, [text]):
                raise ValueError(f"The link's {field.name} cannot be {text[:40]!r}.")
        controls = cls(**values)
        controls.check()
        return controls
