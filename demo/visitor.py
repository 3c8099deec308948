"""What the server remembers about one open page. It lives in memory only."""

from dataclasses import dataclass, field

from mucoco_core import Candidate, Result, Sentence
from mucoco_core.limits import tidy_text

from .controls import Controls
from .dials import DIALS
from .jobs import Flip, Job, Progress


@dataclass
class Visitor:
    result: Result
    controls: Controls
    recorded: str = ""  # the label of a stored run; empty for a live one
    point: str = ""  # what a preset shows
    status: str = ""
    axes: tuple[str, str] = field(init=False)
    focus: int = 0  # the sentence whose plots are shown
    selected: str | None = None  # the text of a clicked candidate
    job: Job | None = None  # waiting or running
    rows: dict[int, Progress | Flip] = field(default_factory=dict)  # of the job's table
    aimed: set[str] = field(default_factory=set)  # sliders whose mode follows their position
    owed: bool = False  # a slider called for a search that only a button may start
    ticket: int = 0  # a run ends as soon as this is no longer its own
    frame: int = 0  # lets the page drop a frame that arrives after a newer one
    scene: int = 0  # zoom is kept until this changes

    def __post_init__(self) -> None:
        self.open(self.result, self.recorded, self.point)

    def open(self, result: Result, recorded: str = "", point: str = "") -> None:
        """Show another run from scratch, at the first sentence that needs a rewrite."""
        self.result, self.recorded, self.point, self.selected = result, recorded, point, None
        needy = (bool(each.archive.missed(each.candidates[0])) for each in result.sentences)
        self.focus = next((at for at, needs in enumerate(needy) if needs), 0)
        names = [b.name for b in self.sentence.bounds if b.name in DIALS and b.name != "similarity"]
        self.axes = ("similarity", names[0] if names else "formality")
        self.scene, self.owed = self.scene + 1, False

    @property
    def sentence(self) -> Sentence:
        return self.result.sentences[self.focus]

    @property
    def retyped(self) -> bool:
        """Whether the text box has moved on from the run that is shown."""
        translated = bool(self.sentence.original)
        same = tidy_text(self.controls.text) == self.result.source
        return not same or translated != self.controls.options["translate"]

    @property
    def unscored(self) -> bool:
        """Whether the controls ask for something that the run did not measure."""
        at_least, at_most = self.controls.request
        unknown = {*at_least, *at_most} - self.result.scores.keys()
        return bool(unknown) or set(self.controls.keep) != set(self.sentence.keep)

    def repick(self) -> None:
        known = self.result.scores
        asked = ({n: t for n, t in side.items() if n in known} for side in self.controls.request)
        self.result = self.result.pick(*asked)

    @property
    def shown(self) -> Candidate:
        chosen = (each for each in self.sentence.candidates if each.text == self.selected)
        return next(chosen, self.sentence.best)
