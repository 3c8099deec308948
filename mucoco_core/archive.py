"""Every candidate scored so far: which is the answer, and which lie on the Pareto front."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .bounds import OPINION_GUARDS, Bound, Scores, direction

SWAYED = 0.125  # the share of its scale that a score must move for its guards to be waived
DOUBTFUL = 0.5  # the doubt above which a candidate is flagged


@dataclass(frozen=True)
class Candidate:
    text: str
    scores: Scores
    nll: float  # mean per-token negative log-likelihood under G, without control codes
    step: int  # the iteration that found it
    faults: tuple[str, ...] = ()  # the meaning guards that it fails
    doubt: float = 0.0  # the chance that it says something else, if the meaning critic was asked


@dataclass(frozen=True)
class Archive:
    """Candidates as one request sees them. The first is the source, or its plain translation."""

    candidates: list[Candidate]
    bounds: list[Bound]
    axes: tuple[str, ...] = ()  # scores that are being traded off, in place of the requested ones

    def showing(self, axes: tuple[str, ...]) -> "Archive":
        return replace(self, axes=axes)

    def _waived(self, candidate: Candidate) -> Iterator[str]:
        before, after = self.candidates[0].scores, candidate.scores
        for bound in self.bounds:
            if bound.sign * (after[bound.name] - before[bound.name]) >= SWAYED * bound.scale.travel:
                yield from bound.waives
        if "sentiment" in self.axes:
            yield from OPINION_GUARDS

    def faults(self, candidate: Candidate) -> list[str]:
        waived = set(self._waived(candidate)) if candidate.faults else set()
        return [fault for fault in candidate.faults if fault not in waived]

    def doubt(self, candidate: Candidate) -> float:
        """There is none about a change of meaning that was asked for."""
        return 0.0 if "meaning" in self._waived(candidate) else candidate.doubt

    def doubtful(self, candidate: Candidate) -> bool:
        return self.doubt(candidate) > DOUBTFUL

    def cost(self, candidate: Candidate) -> float:
        return candidate.nll + self.doubt(candidate)

    def missed(self, candidate: Candidate) -> list[str]:
        bounds = [bound.key for bound in self.bounds if bound.shortfall(candidate.scores)]
        return bounds + [f"guard:{fault}" for fault in self.faults(candidate)]

    def sound(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if not self.faults(candidate)]

    def best(self) -> Candidate:
        """The candidate of least cost that meets every bound, or else the closest."""

        def standing(candidate: Candidate) -> tuple[float, float]:
            shortfall = sum(bound.shortfall(candidate.scores) for bound in self.bounds)
            return shortfall, self.cost(candidate)

        return min(self.sound() or self.candidates[:1], key=standing)

    def front(self) -> list[Candidate]:
        """The sound candidates that no other beats on the requested scores (or on the axes)."""
        sound = self.sound()
        names = self.axes or list(dict.fromkeys(bound.name for bound in self.bounds))
        gains = np.array([[self._gain(name, each.scores) for name in names] for each in sound])
        return [
            candidate
            for candidate, own in zip(sound, gains, strict=True)
            if not ((gains >= own).all(1) & (gains > own).any(1)).any()
        ]

    def _gain(self, name: str, scores: Scores) -> float:
        """More is better. Between two bounds, anywhere inside the band is equally good."""
        bounds = [bound for bound in self.bounds if bound.name == name]
        if len(bounds) == 2:
            return -sum(bound.shortfall(scores) for bound in bounds)
        return scores[name] * direction(name, self.bounds, self.candidates[0].scores)
