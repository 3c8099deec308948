"""What each event does to a visitor. Only `Actions.run` waits in the queue and uses the models."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mucoco_core.saved import candidates_csv, dump_run, load_run

from . import markup
from .controls import AT_LEAST, AT_MOST, DIALS, Controls
from .engine import Engine, Job, Progress
from .figures import front_figure, trace_figure
from .presets import PRESETS, recording
from .visitor import Visitor

Updates = dict[str, Any]  # new values, by the name of a part of the page
MAX_CANDIDATES = 1500  # a full archive is not searched further
TABLES = ("compare", "grid")


def frame(visitor: Visitor) -> Updates:
    visitor.frame += 1
    views = {
        "card": {"html": markup.card(visitor)},
        "trace": {"figure": trace_figure(visitor)},
        "front": {"figure": front_figure(visitor)},
        "replay": {"frames": markup.replay_frames(visitor.result), "step": visitor.shown.step},
    }
    return {name: view | {"frame": visitor.frame} for name, view in views.items()}


def _inputs(visitor: Visitor) -> Updates:
    return vars(visitor.controls) | axes(visitor)


def axes(visitor: Visitor) -> Updates:
    return {"across": visitor.axes[0], "up": visitor.axes[1]}


def _table(visitor: Visitor, kind: str, rows: list[Progress], status: str) -> Updates:
    visitor.frame += 1
    return {kind: {"html": markup.table(kind, rows, status), "frame": visitor.frame}}


def _notice(visitor: Visitor, message: str) -> Updates:
    visitor.frame += 1
    html = markup.span(message, "notice") if message else ""
    return {"notice": {"html": html, "frame": visitor.frame}}


def attempt(action: Callable[..., Updates], visitor: Visitor, *values: Any) -> Updates:
    """Run an action. Bad input changes nothing, and its cause is shown under the text box."""
    try:
        updates = action(visitor, *values)
    except ValueError as error:
        return _notice(visitor, str(error))
    return updates and updates | _notice(visitor, "")


def _order(visitor: Visitor, job: Job) -> Updates:
    ticket = visitor.order(job, "" if job.kind in TABLES else "Waiting for a turn…")
    waiting = _table(visitor, job.kind, [], "Waiting for a turn…") if job.kind in TABLES else {}
    return frame(visitor) | waiting | {"ticket": ticket}


def start(kind: str, visitor: Visitor, controls: Controls) -> Updates:
    controls.check()
    visitor.controls = controls
    return _order(visitor, Job(kind, controls))


def explore(visitor: Visitor) -> Updates:
    if visitor.axes[0] == visitor.axes[1]:
        raise ValueError("Choose two different scores for the axes.")
    if len(visitor.result.candidates) >= MAX_CANDIDATES:
        raise ValueError("This run is full. Press Rewrite to start a new one.")
    return _order(visitor, Job("explore", visitor.controls, visitor.result, visitor.axes))


def stop(visitor: Visitor) -> Updates:
    if visitor.job:
        visitor.order(None, "Stopped.")
    return frame(visitor)


def select(visitor: Visitor, index: object) -> Updates:
    candidates = visitor.result.candidates
    known = isinstance(index, int) and 0 <= index < len(candidates)
    visitor.selected = candidates[index].text if known and isinstance(index, int) else None
    return frame(visitor)


def set_axes(visitor: Visitor, across: str, up: str) -> Updates:
    visitor.axes = (across, up)
    return frame(visitor)


def open_preset(visitor: Visitor, name: str) -> Updates:
    visitor.order(None, "")
    visitor.open(recording(name), "Recording", PRESETS[name].point)
    visitor.controls = Controls.of(visitor.result)
    return frame(visitor) | _inputs(visitor)


def open_file(visitor: Visitor, upload: str) -> Updates:
    content = Path(upload).read_bytes()
    Path(upload).unlink()  # the server keeps no visitor's text
    result = load_run(content)
    visitor.order(None, "")
    visitor.open(result, "Recording, from a file")
    visitor.controls = Controls.of(result)
    return frame(visitor) | _inputs(visitor)


def export(kind: str, visitor: Visitor, controls: Controls) -> Updates:
    """Hand the page a file or a link. Nothing is written on the server."""
    if kind == "link":
        controls.check()
    content = {
        "json": lambda: dump_run(visitor.result),
        "csv": lambda: candidates_csv(visitor.result),
        "link": controls.query,
    }[kind]()
    visitor.frame += 1
    return {"outbox": {"kind": kind, "content": content, "frame": visitor.frame}}


@dataclass(frozen=True)
class Actions:
    """The events that may reach the models."""

    engine: Engine
    metered: bool  # on ZeroGPU, only a button may spend a visitor's quota

    def open_link(self, visitor: Visitor, query: dict[str, str]) -> Updates:
        if "text" not in query:
            return {}
        visitor.controls = Controls.from_query(query)
        if self.metered:
            visitor.status = "Press Rewrite to run the link's request."
            return frame(visitor) | _inputs(visitor)
        return start("rewrite", visitor, visitor.controls) | _inputs(visitor)

    def repick(self, visitor: Visitor, controls: Controls) -> Updates:
        """Answer moved sliders from the archive, and search on if nothing there fits."""
        before, source, switched = visitor.controls, visitor.result.candidates[0].scores, {}
        for name, dial in DIALS.items():
            value = getattr(controls, name)
            if (
                value != getattr(before, name)
                and controls.mode(name) == before.mode(name) == dial.modes[0]
            ):
                # Moving an idle slider switches it on, pointing away from the source.
                mode = AT_LEAST if value >= source[name] else AT_MOST
                switched[f"{name}_mode"] = mode = mode if mode in dial.modes else dial.modes[1]
                controls = controls.with_dial(name, mode, value)
        visitor.controls = controls
        if controls.request == before.request:
            return {}
        visitor.result, visitor.selected = visitor.result.pick(*controls.request), None
        if not visitor.job:
            visitor.status = f"Picked from {len(visitor.result.candidates)} explored candidates."
            if job := self._continuation(visitor):
                return _order(visitor, job) | switched
        return frame(visitor) | switched

    def _continuation(self, visitor: Visitor) -> Job | None:
        result = visitor.result
        if result.satisfied:
            return None
        if self.metered or len(result.candidates) >= MAX_CANDIDATES:
            visitor.status = "Nothing explored fits. Press Rewrite to search."
            return None
        return Job("rewrite", replace(visitor.controls, text=result.source), result)

    def run(self, visitor: Visitor) -> Iterator[Updates]:
        ticket, job = visitor.ticket, visitor.job
        yield {}
        while job and visitor.ticket == ticket:
            try:
                yield from (self._fill_table if job.kind in TABLES else self._search)(visitor, job)
            except Exception as error:
                if visitor.ticket == ticket:
                    visitor.order(None, "")
                    yield frame(visitor) | _notice(visitor, str(error))
                if not isinstance(error, ValueError):
                    raise
            if visitor.ticket == ticket:
                # The sliders may have moved while the search ran.
                moved = visitor.controls.request != job.controls.request
                visitor.job = job = self._continuation(visitor) if moved else None
                yield frame(visitor)

    def _search(self, visitor: Visitor, job: Job) -> Iterator[Updates]:
        ticket, fresh = visitor.ticket, job.resume is None
        for progress in self.engine(job):
            if visitor.ticket != ticket:
                return
            result = progress.result
            if visitor.controls.request != job.controls.request:
                result = result.pick(*visitor.controls.request)
            if fresh:
                visitor.open(result)
            elif visitor.recorded:
                visitor.recorded = "Recording, continued live"
            visitor.result = result
            visitor.status = f"{len(result.candidates)} candidates, {progress.seconds:.1f} s"
            yield frame(visitor) | (axes(visitor) if fresh else {})
            fresh = False

    def _fill_table(self, visitor: Visitor, job: Job) -> Iterator[Updates]:
        ticket, status = visitor.ticket, "Done."
        rows: dict[int, Progress] = {}
        for progress in self.engine(job):
            if visitor.ticket != ticket:
                status = "Stopped."
                break
            rows[progress.row] = progress
            yield _table(visitor, job.kind, list(rows.values()), "Searching…")
        yield _table(visitor, job.kind, list(rows.values()), status)
