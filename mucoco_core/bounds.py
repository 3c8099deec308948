"""The scores that users see, and the bounds that they can put on them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real

Scores = dict[str, float]
Thresholds = Mapping[str, float] | None

DEFAULT_SIMILARITY = 0.79
SENTIMENT_CHANGE_SIMILARITY = 0.65
TRANSLATION_SIMILARITY = 0.7
UNCHANGED = {"similarity": 1.0, "wmd": 0.0}  # exact, so that rounding cannot miss `similarity >= 1`
OPINION_GUARDS = ("negation", "sentiment", "meaning")  # those that a change of opinion fails
EDGE = 0.005  # how near a logistic score may come to the end of its range before it is clamped


@dataclass(frozen=True)
class Scale:
    """A score's range, and its monotone map from the constraint's smooth raw value."""

    low: float
    high: float
    logistic: bool
    spread: float  # the raw distance that counts as one unit of violation
    travel: float  # the score distance that counts as a total miss

    def score(self, raw: float) -> float:
        if self.logistic:
            return self.low + (self.high - self.low) * (1 + math.tanh(raw / 2)) / 2
        return min(max(raw, self.low), self.high)

    def raw(self, score: float) -> float:
        if not self.logistic:
            return score
        share = min(max((score - self.low) / (self.high - self.low), EDGE), 1 - EDGE)
        return math.log(share / (1 - share))


SCALES = {
    "formality": Scale(0, 1, logistic=True, spread=1.5, travel=1),
    "sentiment": Scale(1, 5, logistic=True, spread=2.0, travel=4),
    "age": Scale(0, 1, logistic=True, spread=1.5, travel=1),
    "similarity": Scale(-1, 1, logistic=False, spread=0.12, travel=0.35),
    "wmd": Scale(0, math.inf, logistic=False, spread=0.2, travel=0.6),
}
# Any other score is a classifier's (of opinion, or of anything else), a function's, or of identity.
OPINION, PROBABILITY, NUMBER, IDENTITY = "opinion", "probability", "number", "identity"
CLASSIFIED = (OPINION, PROBABILITY)
OWN = (*CLASSIFIED, NUMBER)  # the user's
KINDS = {
    **dict.fromkeys(CLASSIFIED, Scale(0, 1, logistic=True, spread=2.5, travel=1)),
    NUMBER: Scale(-math.inf, math.inf, logistic=False, spread=0.25, travel=1),
    IDENTITY: Scale(0, math.inf, logistic=False, spread=2.0, travel=10),
}
Kinds = Mapping[str, str]  # the kind of each score that is not in SCALES


def scale_of(name: str, kinds: Kinds) -> Scale:
    return KINDS[kinds[name]] if name in kinds else SCALES[name]


@dataclass(frozen=True)
class Bound:
    name: str
    sign: int  # 1 for at least, -1 for at most
    threshold: float
    kind: str = ""  # empty for a score in SCALES

    @property
    def scale(self) -> Scale:
        if self.kind != NUMBER:
            return KINDS[self.kind] if self.kind else SCALES[self.name]
        unit = max(1.0, abs(self.threshold))  # a function's units are known only from its bound
        return replace(KINDS[NUMBER], spread=KINDS[NUMBER].spread * unit, travel=unit)

    @property
    def waives(self) -> tuple[str, ...]:
        """The guards that a rewrite may fail if it moves this score the way that was asked."""
        if self.name == "sentiment" or self.kind == OPINION:
            return OPINION_GUARDS
        return ("sentiment",) if self.kind == PROBABILITY else ()

    @property
    def key(self) -> str:
        return self.name + (">=" if self.sign > 0 else "<=")

    def shortfall(self, scores: Scores) -> float:
        """How far the score is from meeting the bound, as a share of the scale; 0 if it does."""
        return max(0.0, self.sign * (self.threshold - scores[self.name])) / self.scale.travel

    def violation(self, scores: Scores) -> float:
        """The solvers' g: the standardised raw distance to the threshold, negative once met."""
        scale = self.scale
        distance = scale.raw(self.threshold) - scale.raw(scores[self.name])
        return self.sign * distance / scale.spread


def keeping(names: Iterable[str]) -> list[Bound]:
    return [Bound(name, -1, 0.0, IDENTITY) for name in names]


def kept(bounds: list[Bound]) -> tuple[str, ...]:
    """The constraints of identity among the bounds."""
    return tuple(bound.name for bound in bounds if bound.kind == IDENTITY)


def direction(name: str, bounds: list[Bound], source: Scores) -> int:
    """Which way is better: as its bound asks, or else closer in meaning and further in style."""
    if sign := next((bound.sign for bound in bounds if bound.name == name), 0):
        return sign
    if name not in SCALES:
        return 1
    scale = SCALES[name]
    if scale.logistic:
        return 1 if source[name] < (scale.low + scale.high) / 2 else -1
    return 1 if name == "similarity" else -1


def parse_bounds(at_least: Thresholds, at_most: Thresholds, kinds: Kinds) -> list[Bound]:
    """Check a request, raising `ValueError` with the cause."""
    bounds = []
    for sign, thresholds in ((1, at_least), (-1, at_most)):
        if thresholds is not None and not isinstance(thresholds, Mapping):
            raise ValueError("Give thresholds as a mapping, such as {'formality': 0.7}.")
        bounds += [
            Bound(name, sign, _check(name, threshold, kinds), kinds.get(name, ""))
            for name, threshold in (thresholds or {}).items()
        ]
    for name, floor in (at_least or {}).items():
        if floor > (ceiling := (at_most or {}).get(name, math.inf)):
            raise ValueError(f"{name} cannot be both at least {floor:g} and at most {ceiling:g}.")
    return bounds


def with_similarity_floor(bounds: list[Bound], translating: bool) -> list[Bound]:
    """The floor depends on which scores are bounded, never on how tightly."""
    if any(bound.name == "similarity" for bound in bounds):
        return bounds
    floor = TRANSLATION_SIMILARITY if translating else DEFAULT_SIMILARITY
    if any(bound.waives for bound in bounds):
        floor = min(floor, SENTIMENT_CHANGE_SIMILARITY)
    return [*bounds, Bound("similarity", 1, floor)]


def check_name(name: str, kinds: Kinds) -> None:
    if name not in SCALES and name not in kinds:
        raise ValueError(f"Unknown score {name!r}. Choose from {', '.join([*SCALES, *kinds])}.")


def request_bounds(
    at_least: Thresholds, at_most: Thresholds, kinds: Kinds, keep: Iterable[str], translating: bool
) -> list[Bound]:
    """The thresholds, the constraints of identity, and the default floor on similarity."""
    bounds = parse_bounds(at_least, at_most, kinds) + keeping(keep)
    return with_similarity_floor(bounds, translating)


def _check(name: str, threshold: object, kinds: Kinds) -> float:
    check_name(name, kinds)
    if isinstance(threshold, bool) or not isinstance(threshold, Real):
        raise ValueError(f"The threshold for {name} must be a number, not {threshold!r}.")
    scale, value = scale_of(name, kinds), float(threshold)
    if not (math.isfinite(value) and scale.low <= value <= scale.high):
        top = "up" if math.isinf(scale.high) else f"to {scale.high:g}"
        span = "" if math.isinf(scale.low) else f" from {scale.low:g} {top}"
        raise ValueError(f"The threshold for {name} must be a finite number{span}, not {value:g}.")
    return value
