"""What a search returns: plain data that pickles and becomes JSON."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from .archive import Archive, Candidate
from .bounds import Bound, Scores, Thresholds, parse_bounds, with_similarity_floor


@dataclass(frozen=True)
class Step:
    """One iteration: the solver's current sentence, which need not be the best so far."""

    text: str
    scores: Scores
    thresholds: dict[str, float]
    multipliers: dict[str, float]
    # For each bound that pushed, its gradient norm at each word of `text`, the largest being 1.
    pushes: dict[str, list[float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    candidates: list[Candidate]  # all that was explored; the first is the source
    steps: list[Step]
    bounds: list[Bound]
    solver: str
    seed: int

    @cached_property
    def archive(self) -> Archive:
        return Archive(self.candidates, self.bounds)

    @cached_property
    def best(self) -> Candidate:
        return self.archive.best()

    @property
    def source(self) -> str:
        return self.candidates[0].text

    @property
    def text(self) -> str:
        return self.best.text

    @property
    def scores(self) -> Scores:
        return self.best.scores

    @property
    def thresholds(self) -> dict[str, float]:
        return {bound.key: bound.threshold for bound in self.bounds}

    @property
    def request(self) -> tuple[Scores, Scores]:
        """The thresholds as `at_least` and `at_most`."""
        at_least, at_most = (
            {bound.name: bound.threshold for bound in self.bounds if bound.sign == sign}
            for sign in (1, -1)
        )
        return at_least, at_most

    @property
    def missed(self) -> list[str]:
        return self.archive.missed(self.best)

    @property
    def satisfied(self) -> bool:
        return not self.missed

    @property
    def front(self) -> list[Candidate]:
        return self.archive.front()

    def pick(self, at_least: Thresholds = None, at_most: Thresholds = None) -> "Result":
        """Answer other thresholds from the same candidates, with no model call."""
        bounds = with_similarity_floor(parse_bounds(at_least, at_most), self.candidates[0].scores)
        return replace(self, bounds=bounds)

    def to_dict(self) -> dict[str, Any]:
        answer = ("source", "text", "satisfied", "missed", "scores", "thresholds", "solver", "seed")
        record = ("steps", "front", "candidates")
        return {name: getattr(self, name) for name in answer} | {
            name: [asdict(item) for item in getattr(self, name)] for name in record
        }

    def __repr__(self) -> str:
        return f"Result(text={self.text!r}, satisfied={self.satisfied}, missed={self.missed})"
