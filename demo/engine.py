"""Every use of the models. Each job is one generator of plain data, as ZeroGPU requires."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from mucoco_core import Result
from mucoco_core.bounds import Thresholds

from .controls import AT_LEAST, AT_MOST, Controls

if TYPE_CHECKING:
    from mucoco_core import Rewriter

FRAME_SECONDS = 0.08  # iterations faster than this share a frame
TABLES = ("compare", "grid")
COMPARED = ("unconstrained", "fudge", "guided", "linear", "simplex")  # the slow ones last
GRID = {
    "age": ((AT_MOST, 0.3), (AT_LEAST, 0.7)),
    "formality": ((AT_MOST, 0.3), (AT_LEAST, 0.7)),
    "sentiment": ((AT_MOST, 2.0), (AT_LEAST, 4.0)),
}


@dataclass(frozen=True)
class Job:
    kind: str  # rewrite, explore, compare or grid
    controls: Controls
    resume: Result | None = None
    axes: tuple[str, str] = ("similarity", "formality")
    request: tuple[Thresholds, Thresholds] | None = None  # the API's, in place of the sliders'

    @property
    def is_table(self) -> bool:
        return self.kind in TABLES


@dataclass(frozen=True)
class Progress:
    result: Result
    seconds: float
    row: int = 0  # of a comparison or a grid


Engine = Callable[[Job], Iterator[Progress]]


def _timed(start: Callable[[], Iterator[Result]], row: int = 0) -> Iterator[Progress]:
    """Count only the search's own time, not the time that the page takes to show it."""
    seconds, shown, began = 0.0, 0.0, time.perf_counter()
    for result in start():
        seconds += time.perf_counter() - began
        if seconds - shown >= FRAME_SECONDS or not shown:
            shown = seconds
            yield Progress(result, seconds, row)
        began = time.perf_counter()
    yield Progress(result, seconds, row)


def _rows(job: Job) -> list[Controls]:
    if job.kind == "compare":
        return [replace(job.controls, solver=solver, iterations=0) for solver in COMPARED]
    if job.kind != "grid":
        return [job.controls]
    rows = []
    for corner in product(*GRID.values()):
        controls = Controls(job.controls.text, seed=job.controls.seed)
        for name, (mode, value) in zip(GRID, corner, strict=True):
            controls = controls.with_dial(name, mode, value)
        rows.append(controls)
    return rows


def on_one_thread(engine: Engine) -> Engine:
    """Gradio steps a generator on any of its threads, and torch keeps buffers for each one."""
    worker = ThreadPoolExecutor(1)

    def run(job: Job) -> Iterator[Progress]:
        steps = engine(job)
        while progress := worker.submit(lambda: next(steps, None)).result():
            yield progress

    return run


def make_engine(
    rewriter: "Rewriter", decorate: Callable[[Engine], Engine] = on_one_thread
) -> Engine:
    def run(job: Job) -> Iterator[Progress]:
        if job.kind == "explore" and (resume := job.resume):
            yield from _timed(lambda: rewriter.explore(resume, job.axes))
            return
        for row, each in enumerate(_rows(job)):
            start = partial(
                rewriter.stream, each.text, *(job.request or each.request), **each.settings
            )
            yield from _timed(partial(start, resume=job.resume), row)

    return decorate(run)
