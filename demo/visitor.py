"""What the server remembers about one open page. It lives in memory, and goes with the tab."""

from dataclasses import dataclass, field

from mucoco_core import Candidate, Result

from .controls import Controls
from .engine import Job


@dataclass
class Visitor:
    result: Result
    controls: Controls
    recorded: str = ""  # the label of a stored run; empty for a live one
    point: str = ""  # what a preset shows
    status: str = ""
    axes: tuple[str, str] = field(init=False)
    selected: str | None = None  # the text of a clicked candidate
    job: Job | None = None  # waiting or running
    ticket: int = 0  # a run ends as soon as this is no longer its own
    frame: int = 0  # lets the page drop a frame that arrives after a newer one
    scene: int = 0  # zoom is kept until this changes

    def __post_init__(self) -> None:
        self.open(self.result, self.recorded, self.point)

    def open(self, result: Result, recorded: str = "", point: str = "") -> None:
        """Show another run from scratch."""
        self.result, self.recorded, self.point, self.selected = result, recorded, point, None
        names = [bound.name for bound in result.bounds if bound.name != "similarity"]
        self.axes = ("similarity", names[0] if names else "formality")
        self.scene += 1

    def order(self, job: Job | None, status: str) -> int:
        """Replace whatever is running."""
        self.job, self.status = job, status
        self.ticket += 1
        return self.ticket

    @property
    def shown(self) -> Candidate:
        chosen = (each for each in self.result.candidates if each.text == self.selected)
        return next(chosen, self.result.best)
