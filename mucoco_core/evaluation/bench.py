"""What the suites share: inputs, standard requests, timed runs and intervals."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from ..bounds import Bound, with_similarity_floor
from ..corpora import read_ladders, read_table
from ..planning import Plan, Planner, Solver
from ..request import Request
from ..result import Result
from ..rewriter import Rewriter
from ..running import finish_each
from ..solvers.guided import guided
from .intervals import percent
from .judges import Judges

Report = dict[str, Any]
Task = tuple[str, list[Bound]]


# For each goal: the score, the direction, and the moderate and tight thresholds.
GOALS = {
    "formal": ("formality", 1, 0.7, 0.9),
    "informal": ("formality", -1, 0.3, 0.1),
    "positive": ("sentiment", 1, 4.0, 4.5),
    "negative": ("sentiment", -1, 2.0, 1.5),
    "older": ("age", 1, 0.7, 0.9),
    "younger": ("age", -1, 0.3, 0.1),
}


def moderate(*goals: str) -> list[Bound]:
    return [Bound(*GOALS[goal][:3]) for goal in goals]


def tight(goal: str) -> list[Bound]:
    name, sign, _, threshold = GOALS[goal]
    return [
        Bound(name, sign, threshold),
        Bound("similarity", 1, 0.6 if name == "sentiment" else 0.75),
    ]


class Example(NamedTuple):
    goal: str
    text: str
    reference: str


class Runs(NamedTuple):
    results: list[Result]
    seconds: float  # the mean of one run

    @property
    def texts(self) -> list[str]:
        return [result.text for result in self.results]

    @property
    def sources(self) -> list[str]:
        return [result.source for result in self.results]

    def summary(self) -> Report:
        return {
            "inputs": len(self.results),
            "satisfied %": percent(result.satisfied for result in self.results),
            "seconds": round(self.seconds, 2),
        }


@dataclass
class Bench:
    load: Callable[[], Rewriter]
    data_folder: Path | None
    heldout: Path
    split: str
    limit: int | None
    cache: Path

    @cached_property
    def rewriter(self) -> Rewriter:
        return self.load()

    @property
    def options(self) -> list[str]:
        """What makes another process load the same weights on the same device."""
        models = self.rewriter.models
        return [f"--weights={models.weights}", f"--device={models.device}"]

    @property
    def data(self) -> Path:
        if self.data_folder is None:
            raise ValueError("This suite needs the public data sets: pass --data DIR.")
        return self.data_folder

    @cached_property
    def judges(self) -> Judges:
        return Judges(self.data, self.cache, self.rewriter.models.device)

    def table(self, name: str) -> list[dict[str, str]]:
        return read_table(self.data, name)

    def examples(self, *goals: str) -> list[Example]:
        rows = map(Example._make, read_ladders(self.heldout / f"{self.split}.txt", 3))
        return [row for row in rows if row.goal in (goals or GOALS)]

    def cut(self, rows: Sequence[Any]) -> list[Any]:
        """At most `limit` rows, evenly spread."""
        count = min(len(rows), self.limit or len(rows))
        return [rows[index * len(rows) // count] for index in range(count)]

    def open_requests(self, requests: list[Task]) -> list[Task]:
        """The requests that their source does not already meet."""
        return self.cut([
            (text, bounds) for text, bounds in requests
            if any(bound.shortfall(self.rewriter.score(text, text)) for bound in bounds)
        ])  # fmt: skip

    def solve(
        self,
        requests: list[Task],
        name: str,
        solver: Solver = guided,
        alone: bool = False,
        translate: bool = False,
    ) -> Runs:
        """Run a solver, in batches unless it is timed `alone`. Outputs are kept, to be read."""

        def plan(task: Task) -> Plan:
            bounds = with_similarity_floor(task[1], translate)
            request = Request(translate=translate)
            return Planner(self.rewriter.models, request, bounds, solver).plan(task[0])

        began, results = time.perf_counter(), []
        batches = [[each] for each in requests] if alone else [requests]
        outcomes = (outcome for batch in batches for outcome in finish_each(plan, batch))
        for outcome in tqdm(outcomes, name, len(requests), mininterval=5):
            if isinstance(outcome, ValueError):
                raise outcome
            results.append(outcome)
        runs = Runs(results, (time.perf_counter() - began) / len(results))
        fields = ("source", "text", "thresholds", "scores", "missed", "doubtful")
        lines = (json.dumps({field: getattr(each, field) for field in fields}) for each in results)
        self.cache.mkdir(parents=True, exist_ok=True)
        (self.cache / f"{name}.jsonl").write_text("\n".join(lines) + "\n", "utf-8")
        return runs
