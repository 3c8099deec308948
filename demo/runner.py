"""Runs a visitor's job in the queue, and turns its progress into frames."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from mucoco_core import Sentence

from .actions import LOCK, continuation, halt
from .engine import Engine
from .frames import Updates, axes, frame, notice, table
from .jobs import Flip, Job, Progress
from .visitor import Visitor


@dataclass(frozen=True)
class Runner:
    engine: Engine
    metered: bool  # on ZeroGPU, only a button may spend a visitor's quota

    def run(self, visitor: Visitor) -> Iterator[Updates]:
        """Stream until the job is done or the ticket is stale. Never yields under the lock."""
        with LOCK:
            ticket, job = visitor.ticket, visitor.job
        yield {}
        while job:
            try:
                for count, progress in enumerate(self.engine(job)):
                    with LOCK:
                        if visitor.ticket != ticket:
                            return
                        updates = _advance(visitor, job, progress, first=count == 0)
                    yield updates
                failure = ""
            except Exception as error:  # a refused text, or ZeroGPU's quota: say which
                failure = str(error) or type(error).__name__
                if not isinstance(error, ValueError):
                    logging.exception("A search failed")
            with LOCK:
                if visitor.ticket != ticket:
                    return
                updates = self._finish(visitor, job, failure)
                job = visitor.job
            yield updates

    def _finish(self, visitor: Visitor, job: Job, failure: str) -> Updates:
        if failure:
            return halt(visitor) | frame(visitor) | notice(visitor, failure)
        done = table(visitor, "Done.")
        asked, now = job.controls, visitor.controls
        moved = job.kind != "duel" and (now.request, now.keep) != (asked.request, asked.keep)
        visitor.job = continuation(visitor, self.metered) if moved else None
        return done | frame(visitor)


def _advance(visitor: Visitor, job: Job, progress: Progress | Flip, first: bool) -> Updates:
    if job.is_table or isinstance(progress, Flip):
        visitor.rows[progress.row] = progress
        return table(visitor, "Searching…")
    result, fresh = progress.result, first and job.resume is None
    if job.kind == "explore" and isinstance(result, Sentence):
        result = visitor.result.with_sentence(job.focus, result)
    if fresh:
        visitor.open(result)
    elif visitor.recorded:
        visitor.recorded = "Recording, continued live"
    visitor.result = result
    if visitor.controls.request != job.controls.request:  # the sliders moved meanwhile
        visitor.repick()
    visitor.status = f"{len(result.candidates)} candidates, {progress.seconds:.1f} s"
    return frame(visitor) | (axes(visitor) if fresh else {})
