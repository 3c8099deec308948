"""Requests for a talk, each making one point, and their recorded runs."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from mucoco_core import Result
from mucoco_core.bounds import Scores
from mucoco_core.saved import dump_run, load_run

if TYPE_CHECKING:
    from mucoco_core import Rewriter

RECORDINGS = Path(__file__).parent / "recordings"


@dataclass(frozen=True)
class Preset:
    title: str
    point: str
    text: str
    at_least: Scores = field(default_factory=dict)
    at_most: Scores = field(default_factory=dict)
    solver: str = "guided"
    translate: bool = False
    explored: tuple[str, str] | None = None  # the axes of a sweep that follows the rewrite


PRESETS = {
    "formal": Preset(
        "Chat to formal",
        "λ rises while a threshold is missed and relaxes once it is met. Then a sweep.",
        "hey, the movers bailed so we gotta push the move to Friday",
        {"formality": 0.7},
        explored=("similarity", "formality"),
    ),
    "flip": Preset(
        "A flip fights similarity",
        "More stars cost similarity, so the two multipliers pull against each other.",
        "The room was dirty and the staff ignored us.",
        {"sentiment": 4.5, "similarity": 0.88},
    ),
    "three": Preset(
        "Three at once",
        "Each attribute has its own multiplier; nobody tunes a weight.",
        "the tacos were kinda gross and super pricey lol",
        {"formality": 0.7, "sentiment": 4.0, "age": 0.7},
    ),
    "younger": Preset(
        "Sound younger",
        "Age moves the wording and leaves the topic alone.",
        "The concert was rather splendid, though the queue was dreadfully long.",
        at_most={"age": 0.1},
    ),
    "impossible": Preset(
        "An impossible request",
        "The multipliers keep climbing, and the answer is marked as a miss.",
        "The waiter was terribly rude.",
        {"sentiment": 4.8, "similarity": 0.98},
    ),
    "simplex": Preset(
        "The paper's Algorithm 1",
        "From a uniform start, a sentence forms word by word as the thresholds tighten.",
        "i need ur help asap",
        {"formality": 0.7},
        solver="simplex",
    ),
    "email": Preset(
        "A whole e-mail",
        "Each sentence has its own search. Click one to see it.",
        "can't get into the shared folder, its asking for a password. could u resend the link?\n\n"
        "- also we're gonna need 2 more chairs\n- The caterer has been paid in full.\n\n"
        "Thanks,\nPriya",
        {"formality": 0.7},
    ),
    "french": Preset(
        "French, formally",
        "The paper's second task: similarity is now measured across the two languages.",
        "Désolé, je peux pas venir demain, j'ai trop de travail.",
        {"formality": 0.7},
        translate=True,
    ),
}


@cache
def recording(name: str) -> Result:
    return load_run((RECORDINGS / f"{name}.json").read_bytes())


def record(rewriter: "Rewriter") -> None:
    for name, preset in PRESETS.items():
        request = (preset.text, preset.at_least, preset.at_most)
        result = rewriter.rewrite(*request, solver=preset.solver, translate=preset.translate)
        if preset.explored:
            *_, result = rewriter.explore(result.sentences[0], preset.explored)
        (RECORDINGS / f"{name}.json").write_text(dump_run(result) + "\n", "utf-8")
        print(f"{name}: {result}")
