"""Turns a text into one stream of results for each of its sentences."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from .archive import Candidate
from .bounds import UNCHANGED, Bound, kept
from .layout import Span, find_sentences, unwrap
from .limits import LONGEST_REWRITTEN, MAX_SENTENCES, MAX_TOKENS, check_text
from .models import Models
from .request import Request
from .result import Result, Sentence, Step
from .solvers.guided import guided
from .solvers.sampling import fudge, rerank, unconstrained
from .solvers.search import Search
from .solvers.simplex import linear, simplex

Solver = Callable[[Search, list[Bound]], Iterator[Step]]
BY_NAME: dict[str, Callable[..., Iterator[Step]]] = {
    solver.__name__: solver for solver in (guided, simplex, linear, fudge, rerank, unconstrained)
}
NO_PROSE = "It has no prose to rewrite."
NOT_ENGLISH = "It does not read as English."
TOO_LONG = "It is too long for one sentence. Add full stops."


@dataclass
class Plan:
    text: str
    spans: list[Span]
    streams: list[Iterator[Sentence]]


@dataclass
class Planner:
    models: Models
    request: Request
    bounds: list[Bound]
    solver: Solver

    @classmethod
    def of(cls, models: Models, request: Request) -> "Planner":
        settings = {"iterations": request.iterations, "schedule": request.schedule}
        given = {name: value for name, value in settings.items() if value is not None}
        solver = partial(BY_NAME[request.solver], **given)
        return cls(models, request, request.bounds(models.kinds), solver)

    @property
    def keep(self) -> tuple[str, ...]:
        return kept(self.bounds)

    def plan(self, text: str, resume: Result | None = None) -> Plan:
        """Bad input raises here, before any search starts."""
        text = check_text(text)
        if resume and (
            resume.source != text or bool(resume.sentences[0].original) != self.request.translate
        ):
            raise ValueError("The result to resume from is for another text.")
        spans = find_sentences(text, self.request.translate)
        if len(spans) > MAX_SENTENCES:
            raise ValueError(f"The text has {len(spans)} sentences; the limit is {MAX_SENTENCES}.")
        if not spans:
            return Plan(text, [(0, len(text))], [self._untouched(text, NO_PROSE)])
        sources = [unwrap(text[start:end]) for start, end in spans]
        earlier = {each.source: each for each in resume.sentences} if resume else {}
        alone = len(sources) == 1
        streams = [
            self._untouched(each, reason)
            if (reason := self._reason(each))
            else self.search(each, earlier.get(each), alone)
            for each in sources
        ]
        return Plan(text, spans, streams)

    def _reason(self, source: str) -> str:
        # A user's own generator may know other languages.
        read = self.request.translate or self.models.choices.generator
        if not (read or self.models.lexicon.reads_as_english(source)):
            return NOT_ENGLISH
        count = check_tokens(self.models, source)
        return TOO_LONG if count > LONGEST_REWRITTEN and not self.request.translate else ""

    def _untouched(self, text: str, reason: str) -> Iterator[Sentence]:
        """What is too long to score as one piece has the scores of its beginning."""
        scored = text[:MAX_TOKENS] if _count_tokens(self.models, text) > MAX_TOKENS else text
        (scores,) = self.models.panel(keep=self.keep).score([scored], scored)
        source = Candidate(text, scores | UNCHANGED, 0.0, 0)
        thresholds = {bound.key: bound.threshold for bound in self.bounds}
        step = Step(text, source.scores, thresholds, dict.fromkeys(thresholds, 0.0))
        yield self._result(text, [source], [step], reason)

    def search(
        self, source: str, earlier: Sentence | None = None, insist: bool = True
    ) -> Iterator[Sentence]:
        """A sentence that fits is left alone, unless an `earlier` search of it must go on."""
        known = earlier.candidates if earlier else []
        search = Search(self.models, source, self.bounds, self.request, known)
        steps = [_restate(step, search) for step in earlier.steps] if earlier else []
        steps = steps or [search.report(search.source, self.bounds)]
        archive = search.archive(self.bounds)
        wanted = earlier and insist or archive.missed(archive.best() if earlier else search.source)
        solving = self.solver(search, self.bounds) if wanted else iter([])
        while True:
            # A solver may have run ahead of the steps that it has reported.
            found = [each for each in search.found.values() if each.step < len(steps)]
            yield self._result(source, found, list(steps))
            search.step = len(steps)
            if (step := next(solving, None)) is None:
                return
            steps.append(step)

    def _result(
        self, source: str, candidates: list[Candidate], steps: list[Step], reason: str = ""
    ) -> Sentence:
        request = self.request
        return Sentence(
            candidates, steps, self.bounds, request.solver, request.seed,
            source * request.translate, self.models.kinds, tuple(request.keep_words), reason,
        )  # fmt: skip


def _restate(step: Step, search: Search) -> Step:
    """An earlier step, with this request's scores, and without bounds on scores that it lacks."""
    scores = search.found.get(step.text, search.source).scores
    parts = (step.thresholds, step.multipliers, step.pushes)
    known: Any = [{key: v for key, v in each.items() if key[:-2] in scores} for each in parts]
    return Step(step.text, scores, *known)


def _count_tokens(models: Models, text: str) -> int:
    """The larger of the counts in word pieces and in byte pairs."""
    return max(len(models.critics.encoder.spell(text)), len(models.byte_pairs.encode(text)))


def check_tokens(models: Models, text: str) -> int:
    if (count := _count_tokens(models, text)) > MAX_TOKENS:
        raise ValueError(
            f"This is too long for one sentence: {count} tokens, and the limit is {MAX_TOKENS}. "
            f"It starts {text[:40]!r}."
        )
    return count
