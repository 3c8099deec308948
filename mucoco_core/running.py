"""Runs the sentences of one text, or of many, as one batch."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from typing import TypeVar

from .planning import Plan
from .pooling import interleave
from .result import Result, Sentence, assemble

Text = TypeVar("Text")


def grow(plan: Plan) -> Iterator[Result]:
    """The whole text's result once every sentence is scored, and again after each round."""
    latest: dict[int, Sentence] = {}
    for streams in ([islice(each, 1) for each in plan.streams], plan.streams):
        for news in interleave(streams):
            moved = {index: sentence for index, sentence in news.items() if sentence}
            latest |= moved
            if moved and len(latest) == len(plan.streams):
                yield assemble(plan.text, plan.spans, [latest[at] for at in sorted(latest)])


@dataclass
class _Entry:
    plan: Plan | None = None
    error: ValueError | None = None
    finished: dict[int, Sentence] = field(default_factory=dict)

    def follow(self, index: int, stream: Iterator[Sentence]) -> Iterator[Sentence]:
        try:
            for sentence in stream:
                yield sentence
            self.finished[index] = sentence
        except ValueError as error:
            self.error = error

    def outcome(self) -> Result | ValueError | None:
        if not self.plan or self.error or len(self.finished) < len(self.plan.spans):
            return self.error
        sentences = [self.finished[index] for index in sorted(self.finished)]
        return assemble(self.plan.text, self.plan.spans, sentences)


def finish_each(
    plan: Callable[[Text], Plan], texts: Iterable[Text]
) -> Iterator[Result | ValueError]:
    """Each text's result, in order. Texts are read only as the batch has room for them."""
    waiting: deque[_Entry] = deque()

    def streams() -> Iterator[Iterator[Sentence]]:
        for text in texts:
            waiting.append(entry := _Entry())
            try:
                entry.plan = plan(text)
            except ValueError as error:
                entry.error = error
            yield from map(entry.follow, count(), entry.plan.streams) if entry.plan else [iter([])]

    for _ in interleave(streams()):
        while waiting and (outcome := waiting[0].outcome()):
            waiting.popleft()
            yield outcome
