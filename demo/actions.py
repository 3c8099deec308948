"""What each event does to a visitor. These run at once, outside the queue, and use no model."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any

from mucoco_core import Result
from mucoco_core.files.candidates import candidates_csv
from mucoco_core.saved import dump_run, load_run

from .controls import Controls
from .dials import AT_LEAST, AT_MOST, DIALS, title
from .frames import Updates, frame, inputs, notice, numbered, table
from .jobs import MODERATE, Job
from .limits import MAX_CANDIDATES, MAX_DUEL_CHARACTERS
from .presets import PRESETS, recording
from .visitor import Visitor

WAITING = "Waiting for a turn…"
BUSY = "The server is busy with other visitors. Please try again in a moment."
# Held while a visitor is changed and drawn, since their events can overlap their running search.
LOCK = Lock()


def attempt(action: Callable[..., Updates], visitor: Visitor, *values: Any) -> Updates:
    """Run an action. Bad input changes nothing, and its cause is shown under the text box."""
    with LOCK:
        try:
            updates = action(visitor, *values)
        except ValueError as error:
            return notice(visitor, str(error))
        return updates and notice(visitor, "") | updates


def halt(visitor: Visitor, status: str = "") -> Updates:
    """End whatever is running or waiting."""
    updates = table(visitor, "Stopped.")
    visitor.job, visitor.status = None, status
    visitor.ticket += 1
    return updates


def _order(visitor: Visitor, job: Job) -> Updates:
    halted = halt(visitor, "" if job.is_table else WAITING)
    visitor.job, visitor.rows = job, {}
    return halted | table(visitor, WAITING) | frame(visitor) | {"ticket": visitor.ticket}


def start(kind: str, visitor: Visitor, controls: Controls) -> Updates:
    controls.check()
    visitor.controls = controls
    # Where a slider could not search on by itself, this press does it.
    owed = kind == "rewrite" and visitor.owed and not visitor.retyped
    visitor.owed, focus = False, 0 if visitor.retyped else visitor.focus
    return _order(visitor, _resumed(visitor) if owed else Job(kind, controls, focus=focus))


def duel(visitor: Visitor, text: str, direction: str) -> Updates:
    low, high = MODERATE["sentiment"]
    controls = Controls(text).with_dial("sentiment", *(high if direction == "positive" else low))
    controls.check()
    if len(text) > MAX_DUEL_CHARACTERS:
        raise ValueError(f"Give the two papers at most {MAX_DUEL_CHARACTERS} characters.")
    return _order(visitor, Job("duel", controls))


def explore(visitor: Visitor) -> Updates:
    if visitor.axes[0] == visitor.axes[1]:
        raise ValueError("Choose two different scores for the axes.")
    if len(visitor.sentence.candidates) >= MAX_CANDIDATES:
        raise ValueError("This run is full. Press Rewrite to start a new one.")
    job = Job("explore", visitor.controls, visitor.sentence, visitor.axes, visitor.focus)
    return _order(visitor, job)


def stop(visitor: Visitor) -> Updates:
    return halt(visitor, "Stopped.") | frame(visitor) if visitor.job else {}


def turn_away(visitor: Visitor) -> Updates:
    """The queue refused the job."""
    return halt(visitor) | frame(visitor) | notice(visitor, BUSY) if visitor.job else {}


def select(visitor: Visitor, index: object) -> Updates:
    texts = (each.text for at, each in enumerate(visitor.sentence.candidates) if at == index)
    visitor.selected = next(texts, None)
    return frame(visitor)


def focus(visitor: Visitor, index: object) -> Updates:
    if isinstance(index, int) and 0 <= index < len(visitor.result.sentences):
        visitor.focus, visitor.selected, visitor.scene = index, None, visitor.scene + 1
    return frame(visitor)


def set_axes(visitor: Visitor, across: str, up: str) -> Updates:
    if missing := {across, up} - visitor.result.scores.keys():
        raise ValueError(f"This run has no {title(min(missing))} scores. Press Rewrite first.")
    visitor.axes = (across, up)
    return frame(visitor)


def _aim(visitor: Visitor, controls: Controls) -> Controls:
    """A moved idle slider switches on, pointing away from the source until a mode is clicked."""
    before = visitor.controls
    for name, dial in DIALS.items():
        value = controls.value(name)
        if controls.mode(name) != before.mode(name):
            visitor.aimed.discard(name)
        elif value != before.value(name) and (
            name in visitor.aimed or before.mode(name) == dial.modes[0]
        ):
            known = controls.text == before.text and not visitor.retyped
            source = visitor.sentence.candidates[0].scores if known else {}
            pivot = source.get(name, (dial.low + dial.high) / 2)
            mode = AT_LEAST if value >= pivot else AT_MOST
            controls = controls.with_dial(
                name, mode if mode in dial.modes else dial.modes[1], value
            )
            visitor.aimed.add(name)
    return controls


def repick(metered: bool, visitor: Visitor, moved: Controls) -> Updates:
    """Answer moved sliders from the archive, and search on if nothing there fits."""
    before = visitor.controls
    visitor.controls = controls = _aim(visitor, moved)
    if (controls.request, controls.keep) == (before.request, before.keep):
        return {}
    switched = {n: value for n, value in controls.inputs.items() if value != moved.inputs[n]}
    visitor.selected = None
    visitor.repick()
    if not visitor.job:
        visitor.status = f"Picked from {len(visitor.result.candidates)} explored candidates."
        if job := continuation(visitor, metered):
            return _order(visitor, job) | switched
    return frame(visitor) | switched


def continuation(visitor: Visitor, metered: bool) -> Job | None:
    """The search that moved sliders call for. On metered hardware only a button may start one."""
    result, visitor.owed = visitor.result, False
    if visitor.retyped:
        visitor.status = "This is the earlier text. Press Rewrite for the new one."
    elif visitor.unscored or any(not (s.satisfied or s.reason) for s in result.sentences):
        roomy = all(len(each.candidates) < MAX_CANDIDATES for each in result.sentences)
        if roomy and not metered:
            return _resumed(visitor)
        visitor.status, visitor.owed = "Nothing explored fits. Press Rewrite to search.", roomy
    return None


def _resumed(visitor: Visitor) -> Job:
    """Only the guided solver can start from an archive's sentences."""
    controls = replace(visitor.controls, solver="guided", iterations=0, schedule=Controls.schedule)
    return Job("rewrite", controls, visitor.result)


def _open(visitor: Visitor, result: Result, label: str, point: str = "") -> Updates:
    halted = halt(visitor)
    visitor.open(result, label, point)
    visitor.controls, visitor.aimed = Controls.of(result), set()
    return halted | frame(visitor) | inputs(visitor)


def open_preset(name: str, visitor: Visitor) -> Updates:
    return _open(visitor, recording(name), "Recording", PRESETS[name].point)


def open_file(visitor: Visitor, upload: str) -> Updates:
    content = Path(upload).read_bytes()
    Path(upload).unlink()  # the server keeps no visitor's text
    return _open(visitor, load_run(content), "Recording, from a file")


def open_link(metered: bool, visitor: Visitor, query: dict[str, str]) -> Updates:
    if "text" not in query:
        return {}
    visitor.controls = Controls.from_query(query)
    if metered:
        visitor.status = "Press Rewrite to run the link's request."
        return frame(visitor) | inputs(visitor)
    return start("rewrite", visitor, visitor.controls) | inputs(visitor)


def export(kind: str, visitor: Visitor, controls: Controls) -> Updates:
    """Hand the page a file or a link. Nothing is written on the server."""
    if kind == "link":
        controls.check()
        content = controls.query()
    else:
        content = (dump_run if kind == "json" else candidates_csv)(visitor.result)
    return numbered(visitor, outbox={"kind": kind, "content": content})
