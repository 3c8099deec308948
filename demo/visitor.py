"""What the server remembers about one open page. It lives in memory only."""

from dataclasses import dataclass, field

from mucoco_core import Candidate, Result
from mucoco_core.limits import tidy_text

from .controls import Controls
from .engine import Job, Progress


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
    rows: dict[int, Progress] = field(default_factory=dict)  # of the job's comparison or grid
    aimed: set[str] = field(default_factory=set)  # sliders whose mode follows their position
    owed: bool = False  # a slider called for a search that only a button may start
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
        self.scene, self.owed = self.scene + 1, False

    @property
    def retyped(self) -> bool:
        """Whether the text box has moved on from the run that is shown."""
        return tidy_text(self.controls.text) != self.result.source

    @property
    def shown(self) -> Candidate:
        chosen = (each for each in self.result.candidates if each.text == self.selected)
        return next(chosen, self.result.best)
