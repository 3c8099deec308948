"""What a rewrite is asked for, checked before any model loads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypedDict

from .bounds import SCALES, Bound, Kinds, Thresholds, request_bounds
from .identity.classes import CLASSES
from .limits import MAX_ITERATIONS, check_seed
from .verbatim import find_pins

SCHEDULED_SOLVERS = ("guided", "simplex")
SOLVERS = ("guided", "simplex", "linear", "fudge", "rerank", "unconstrained")
RESERVED = (
    *SCALES,
    *CLASSES,
    "text",
    "rewrite",
    "satisfied",
    "missed",
    "reason",
    "error",
    "nll",
    "doubt",
    "doubtful",
    "step",
)


class Options(TypedDict, total=False):
    """The keyword arguments of `Rewriter.rewrite`. `Request` has their defaults."""

    solver: str
    seed: int
    iterations: int | None
    schedule: float | None
    keep: Sequence[str]
    keep_words: Sequence[str]
    translate: bool


@dataclass(frozen=True)
class Request:
    at_least: Thresholds = None
    at_most: Thresholds = None
    solver: str = "guided"
    seed: int = 0
    iterations: int | None = None
    schedule: float | None = None
    keep: Sequence[str] = ()
    keep_words: Sequence[str] = ()
    translate: bool = False

    def __post_init__(self) -> None:
        if self.solver not in SOLVERS:
            raise ValueError(f"Unknown solver {self.solver!r}. Choose from {', '.join(SOLVERS)}.")
        check_seed(self.seed)
        count, share = self.iterations, self.schedule
        if count is not None and not (isinstance(count, int) and 0 < count <= MAX_ITERATIONS):
            raise ValueError(f"Iterations must be a whole number from 1 to {MAX_ITERATIONS}.")
        if share is not None and not (isinstance(share, int | float) and 0 <= share < 1):
            raise ValueError("The schedule must be a share of the iterations, from 0 to below 1.")
        if share is not None and self.solver not in SCHEDULED_SOLVERS:
            raise ValueError(f"Only {' and '.join(SCHEDULED_SOLVERS)} have a threshold schedule.")
        for name in ("keep", "keep_words"):
            object.__setattr__(self, name, _strings(name, getattr(self, name)))
        if unknown := set(self.keep) - {*CLASSES, "all"}:
            raise ValueError(
                f"Cannot keep {min(unknown)!r}. Choose from {', '.join(CLASSES)}, all."
            )

    def bounds(self, kinds: Kinds) -> list[Bound]:
        """Every bound, for a rewriter whose own scores are of these kinds."""
        kept = [name for name in CLASSES if {name, "all"} & set(self.keep)]
        return request_bounds(self.at_least, self.at_most, kinds, kept, self.translate)

    def check_pins(self, text: str) -> None:
        for word in self.keep_words:
            if not find_pins(text, [word]):
                raise ValueError(f"Cannot keep {word!r}: it is not in the text.")


def _strings(name: str, value: object) -> tuple[str, ...]:
    items = (value,) if isinstance(value, str) or not isinstance(value, Iterable) else tuple(value)
    if value is not None and not all(isinstance(each, str) and each.strip() for each in items):
        raise ValueError(f"{name} must be a list of words, with none empty.")
    return tuple(each.strip() for each in items if isinstance(each, str))


def check_new_score(name: object) -> None:
    if not (isinstance(name, str) and name.replace("-", "_").isidentifier()):
        raise ValueError(f"Name a constraint with letters, digits, - and _, not {name!r}.")
    if name in RESERVED:
        raise ValueError(f"The name {name!r} is taken. Give the constraint another.")
