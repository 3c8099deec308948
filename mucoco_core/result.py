"""What a search returns: plain data that pickles and becomes JSON."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from .archive import Archive, Candidate
from .bounds import IDENTITY, Bound, Scores, Thresholds, kept, request_bounds
from .layout import Span, replace_spans

ANSWER = ("source", "text", "satisfied", "missed", "doubtful", "reason", "scores", "thresholds")
RECORD = ("steps", "front", "candidates")
DOUBT_NOTE = "the meaning may have changed"


@dataclass(frozen=True)
class Step:
    """One iteration: the solver's current sentence, which need not be the best so far."""

    text: str
    scores: Scores
    thresholds: dict[str, float]
    multipliers: dict[str, float]
    # For each bound that pushed, its gradient norm at each word of `text`, the largest being 1.
    pushes: dict[str, list[float]] = field(default_factory=dict)


class Result(ABC):
    """The answer for a `Sentence`, or for a `Paragraph` of them."""

    if TYPE_CHECKING:  # each is a field of one subclass and is derived in the other

        @property
        def source(self) -> str: ...
        @property
        def sentences(self) -> "list[Sentence]": ...
        @property
        def candidates(self) -> list[Candidate]: ...
        @property
        def steps(self) -> list[Step]: ...
        @property
        def reason(self) -> str: ...

    @property
    @abstractmethod
    def text(self) -> str: ...

    @abstractmethod
    def pick(self, at_least: Thresholds = None, at_most: Thresholds = None) -> Self:
        """Answer other thresholds from the same candidates, with no model call."""

    @abstractmethod
    def with_sentence(self, index: int, sentence: "Sentence") -> "Result": ...

    @property
    def scores(self) -> Scores:
        """For a paragraph, the mean over its sentences, weighted by their words."""
        if len(self.sentences) == 1:
            return self.sentences[0].best.scores
        weighted = [(len(each.text.split()), each.best.scores) for each in self.sentences]
        total = sum(words for words, _ in weighted)
        return {
            name: sum(words * scores[name] for words, scores in weighted) / total
            for name in weighted[0][1]
        }

    @property
    def thresholds(self) -> dict[str, float]:
        return {bound.key: bound.threshold for bound in self.sentences[0].bounds}

    @property
    def missed(self) -> list[str]:
        keys = (key for each in self.sentences for key in each.archive.missed(each.best))
        return list(dict.fromkeys(keys))

    @property
    def satisfied(self) -> bool:
        return not self.missed

    @property
    def doubtful(self) -> bool:
        """Whether the meaning critic thinks that some sentence probably says something else."""
        return any(each.archive.doubtful(each.best) for each in self.sentences)

    @property
    def front(self) -> list[Candidate]:
        return [candidate for each in self.sentences for candidate in each.archive.front()]

    def _fields(self) -> dict[str, Any]:
        answer = {name: getattr(self, name) for name in ANSWER}
        return answer | {name: list(map(asdict, getattr(self, name))) for name in RECORD}

    def to_dict(self) -> dict[str, Any]:
        first = self.sentences[0]
        sentences = [each._fields() for each in self.sentences]
        return self._fields() | {"solver": first.solver, "seed": first.seed, "sentences": sentences}

    def __repr__(self) -> str:
        return f"Result(text={self.text!r}, satisfied={self.satisfied}, missed={self.missed})"


@dataclass(frozen=True, repr=False)
class Sentence(Result):
    candidates: list[Candidate]  # all that was explored; the first is where the search started
    steps: list[Step]
    bounds: list[Bound]
    solver: str
    seed: int
    original: str = ""  # what was translated; the first candidate is then its plain translation
    kinds: dict[str, str] = field(default_factory=dict)  # of the rewriter's own scores
    keep_words: tuple[str, ...] = ()
    reason: str = ""  # why it was not searched

    @cached_property
    def archive(self) -> Archive:
        return Archive(self.candidates, self.bounds)

    @cached_property
    def best(self) -> Candidate:
        return self.archive.best()

    @property
    def source(self) -> str:
        return self.original or self.candidates[0].text

    @property
    def sentences(self) -> "list[Sentence]":
        return [self]

    @property
    def text(self) -> str:
        return self.best.text

    @property
    def keep(self) -> tuple[str, ...]:
        return kept(self.bounds)

    @property
    def request(self) -> tuple[Scores, Scores]:
        """The thresholds as `at_least` and `at_most`."""
        asked = [bound for bound in self.bounds if bound.kind != IDENTITY]
        at_least, at_most = ({b.name: b.threshold for b in asked if b.sign == s} for s in (1, -1))
        return at_least, at_most

    def pick(self, at_least: Thresholds = None, at_most: Thresholds = None) -> Self:
        bounds = request_bounds(at_least, at_most, self.kinds, self.keep, bool(self.original))
        return replace(self, bounds=bounds)

    def with_sentence(self, index: int, sentence: "Sentence") -> Result:
        return sentence


@dataclass(frozen=True, repr=False)
class Paragraph(Result):
    source: str
    spans: list[Span]  # where each sentence lies in the source
    sentences: list[Sentence]

    @cached_property
    def text(self) -> str:
        return replace_spans(self.source, self.spans, [each.text for each in self.sentences])

    @property
    def candidates(self) -> list[Candidate]:
        return [candidate for each in self.sentences for candidate in each.candidates]

    @property
    def steps(self) -> list[Step]:
        return [step for each in self.sentences for step in each.steps]

    @property
    def reason(self) -> str:
        return " ".join(dict.fromkeys(each.reason for each in self.sentences if each.reason))

    def pick(self, at_least: Thresholds = None, at_most: Thresholds = None) -> Self:
        return replace(self, sentences=[each.pick(at_least, at_most) for each in self.sentences])

    def with_sentence(self, index: int, sentence: Sentence) -> Result:
        sentences = [sentence if at == index else each for at, each in enumerate(self.sentences)]
        return replace(self, sentences=sentences)


def assemble(source: str, spans: list[Span], sentences: list[Sentence]) -> Result:
    """A text that is one sentence and nothing else needs no paragraph around it."""
    whole = len(sentences) == 1 and sentences[0].source == source
    return sentences[0] if whole else Paragraph(source, spans, list(sentences))
