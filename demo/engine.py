"""Every use of the models. Each job is one generator of plain data, as ZeroGPU requires."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

from mucoco_core import Result, Sentence
from mucoco_core.pooling import interleave

from .duel import Duel
from .jobs import Flip, Job, Progress

if TYPE_CHECKING:
    from mucoco_core import Rewriter

FRAME_SECONDS = 0.08  # iterations faster than this share a frame

Engine = Callable[[Job], Iterator[Progress | Flip]]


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


def _batched(streams: list[Iterator[Result]]) -> Iterator[Progress]:
    """Run rows as one batch. A row's seconds are the batch's, up to its own last iteration."""
    seconds, began = 0.0, time.perf_counter()
    for news in interleave(streams):
        seconds += time.perf_counter() - began
        yield from (Progress(result, seconds, row) for row, result in news.items() if result)
        began = time.perf_counter()


def on_one_thread(engine: Engine) -> Engine:
    """Gradio steps a generator on any of its threads, and torch keeps buffers for each one."""
    worker = ThreadPoolExecutor(1)

    def run(job: Job) -> Iterator[Progress | Flip]:
        steps = engine(job)
        while progress := worker.submit(lambda: next(steps, None)).result():
            yield progress

    return run


def make_engine(
    rewriter: "Rewriter", decorate: Callable[[Engine], Engine] = on_one_thread
) -> Engine:
    duel = Duel(rewriter)

    def run(job: Job) -> Iterator[Progress | Flip]:
        if job.kind == "duel":
            yield from duel.run(job.controls)
        elif job.kind == "explore" and isinstance(job.resume, Sentence):
            yield from _timed(partial(rewriter.explore, job.resume, job.axes))
        elif job.kind == "grid":
            yield from _batched([rewriter.stream(**arguments) for arguments in job.requests()])
        else:
            for row, arguments in enumerate(job.requests()):
                yield from _timed(partial(rewriter.stream, **arguments, resume=job.resume), row)

    return decorate(run)
