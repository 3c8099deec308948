"""The public object: load, score, rewrite, translate, stream."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack

from .bounds import Scores, Thresholds, check_name
from .constraints.function import Scorer
from .devices import choose_device
from .files.job import Summary, run_job
from .limits import check_text
from .models import Choices, Models
from .planning import Planner, check_tokens
from .pretrained import WEIGHTS
from .request import Options, Request
from .result import Result, Sentence
from .running import finish_each, grow
from .solvers.sweep import sweep


class Rewriter:
    """Rewrites text to meet thresholds. One instance can serve several threads."""

    def __init__(self, models: Models) -> None:
        self.models = models

    @classmethod
    def load(
        cls,
        device: str = "auto",
        weights: str | Path = WEIGHTS,
        *,
        constraints: Mapping[str, str | Scorer] | None = None,
        generator: str | Path | None = None,
        prompt: str | None = None,
        translator: str | Path | None = None,
        translator_prompt: str | None = None,
        lazy: bool = False,
    ) -> "Rewriter":
        """Load the models, downloading their bases on first use.

        `device` is auto, cpu, mps, cuda or cuda:N. `weights` is a folder from `mucoco train`. A
        constraint is "MODEL:LABEL" or a function of (source, text). `generator` and `translator`
        are hub names or folders, and their prompts hold {text}. With `lazy`, a model loads only
        when it is first needed, as those for translation always do.
        """
        names = (str(each) if each else None for each in (generator, translator))
        choices = Choices(constraints or {}, next(names), prompt, next(names), translator_prompt)
        models = Models(Path(weights), choose_device(device), choices)
        if not lazy:
            models.load_now("generator", "usim", "meaning")
        return cls(models)

    def score(self, text: str, source: str | None = None, *, translate: bool = False) -> Scores:
        """Score a text as one piece. With a source, also its similarity and WMD to that."""
        text, *sources = (check_text(each).strip() for each in (text, source) if each is not None)
        for each in (text, *sources):
            check_tokens(self.models, each)
        panel = self.models.panel(translate, sourced=bool(sources))
        return panel.score([text], "".join(sources))[0]

    def rewrite(
        self,
        text: str,
        at_least: Thresholds = None,
        at_most: Thresholds = None,
        *,
        resume: Result | None = None,
        **options: Unpack[Options],
    ) -> Result:
        """Return the best rewrite found that meets the thresholds, or the closest."""
        return deque(self.stream(text, at_least, at_most, resume=resume, **options), maxlen=1)[0]

    def translate(
        self,
        text: str,
        at_least: Thresholds = None,
        at_most: Thresholds = None,
        *,
        resume: Result | None = None,
        **options: Unpack[Options],
    ) -> Result:
        """Translate French into English that meets the thresholds."""
        options["translate"] = True
        return self.rewrite(text, at_least, at_most, resume=resume, **options)

    def stream(
        self,
        text: str,
        at_least: Thresholds = None,
        at_most: Thresholds = None,
        *,
        resume: Result | None = None,
        **options: Unpack[Options],
    ) -> Iterator[Result]:
        """Yield the Result after each iteration. `resume` goes on from an earlier one's archive."""
        request = Request(at_least, at_most, **options)
        request.check_pins(check_text(text))
        return grow(Planner.of(self.models, request).plan(text, resume))

    def rewrite_many(
        self,
        texts: Iterable[str],
        at_least: Thresholds = None,
        at_most: Thresholds = None,
        **options: Unpack[Options],
    ) -> Iterator[Result | ValueError]:
        """Rewrite texts in batches, yielding in order. A bad text yields its error instead."""
        planner = Planner.of(self.models, Request(at_least, at_most, **options))
        return finish_each(planner.plan, texts)

    def rewrite_file(
        self,
        file: str | Path,
        output: str | Path,
        at_least: Thresholds = None,
        at_most: Thresholds = None,
        *,
        column: str | None = None,
        encoding: str = "utf-8-sig",
        **options: Unpack[Options],
    ) -> Summary:
        """Rewrite each row of a .txt, .csv, .tsv or .jsonl file, resuming an interrupted job."""
        request = Request(at_least, at_most, **options)
        planner = Planner.of(self.models, request)
        names = list(self.models.panel(request.translate, planner.keep).by_name)
        rewrite = partial(finish_each, planner.plan)
        identity = f"{request} {self.models.weights.resolve()} {self.models.choices.describe()}"
        return run_job(Path(file), Path(output), column, encoding, rewrite, names, identity)

    def explore(self, result: Sentence, axes: tuple[str, str]) -> Iterator[Sentence]:
        """Fill in the trade-off between two scores, sweeping their thresholds in one search."""
        for name in axes:
            check_name(name, self.models.kinds)
        if not isinstance(result, Sentence):
            raise ValueError("Explore one of the result's sentences, not a whole paragraph.")
        request = Request(
            *result.request, result.solver, result.seed, keep=result.keep,
            keep_words=result.keep_words, translate=bool(result.original),
        )  # fmt: skip
        planner = replace(Planner.of(self.models, request), solver=partial(sweep, axes=axes))
        return iter([result]) if result.reason else planner.search(result.source, result)
