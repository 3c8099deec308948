"""Batches model calls across searches, each of which is written as if it ran alone.

Each search runs in a greenlet. At a `pooled` call it waits for the others, and the calls that
wait on one operation run as one batch. No greenlet outlives a round, so a stream of rounds may be
stepped from any thread. Never make a pooled call inside `no_grad` or `enable_grad`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, islice, pairwise
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

Job = TypeVar("Job")
Answers = TypeVar("Answers")
Item = TypeVar("Item")
WIDTH = 24  # searches that run together


class _Task(greenlet):
    pass


def pooled(operation: Callable[[list[Job]], Answers], jobs: list[Job]) -> Answers:
    """`operation(jobs)`, which must give a list or tensor with one answer for each job."""
    task: Any = getcurrent()
    return task.parent.switch(operation, jobs) if isinstance(task, _Task) else operation(jobs)


def _answer(operation: Callable[[list[Job]], Any], calls: list[list[Job]]) -> list[Any]:
    """Each call's answers. Bad input is an error for its own call only."""
    try:
        answers = operation([job for jobs in calls for job in jobs])
    except ValueError as error:
        return [error] if len(calls) == 1 else [_answer(operation, [jobs])[0] for jobs in calls]
    return [answers[start:end] for start, end in pairwise(accumulate(map(len, calls), initial=0))]


def together(calls: Sequence[Callable[[], Item]]) -> list[Item]:
    """Make every call, pooling their model calls. Operations run in the order first asked for."""
    if len(calls) == 1:
        return [calls[0]()]
    tasks = [_Task(call) for call in calls]
    returned: dict[_Task, Item] = {}
    queues: dict[Any, list[tuple[_Task, list[Any]]]] = {}

    def resume(task: _Task, *answers: Any) -> None:
        failed = answers and isinstance(answers[0], ValueError)
        outcome = task.throw(*answers) if failed else task.switch(*answers)
        if task.dead:
            returned[task] = outcome
        else:
            queues.setdefault(outcome[0], []).append((task, outcome[1]))

    for task in tasks:
        resume(task)
    while operation := next((each for each, queue in queues.items() if queue), None):
        waiting, queues[operation] = queues[operation], []
        shares = _answer(operation, [jobs for _, jobs in waiting])
        for (task, _), share in zip(waiting, shares, strict=True):
            resume(task, share)
    return [returned[task] for task in tasks]


def interleave(streams: Iterable[Iterator[Item]]) -> Iterator[dict[int, Item | None]]:
    """Step streams together, starting a new one as each ends.

    Yields each round's items by the index of their stream, with None for one that has ended.
    """
    queued, live = enumerate(streams), dict[int, Iterator[Item]]()
    while live := live | dict(islice(queued, WIDTH - len(live))):
        items = together([partial(next, stream, None) for stream in live.values()])
        news = dict(zip(live, items, strict=True))
        live = {index: stream for index, stream in live.items() if news[index] is not None}
        yield news
