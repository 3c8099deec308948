"""The public object: load, score, rewrite, stream."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from .bounds import Bound, Scores, Thresholds, check_name, parse_bounds, with_similarity_floor
from .limits import MAX_TOKENS, check_settings, check_text
from .models import Models
from .pretrained import WEIGHTS, choose_device
from .result import Result, Step
from .solvers.guided import guided
from .solvers.sampling import fudge, rerank, unconstrained
from .solvers.search import Search
from .solvers.simplex import linear, simplex
from .solvers.sweep import sweep

Solver = Callable[[Search, list[Bound]], Iterator[Step]]
BY_NAME: dict[str, Callable[..., Iterator[Step]]] = {
    solver.__name__: solver for solver in (guided, simplex, linear, fudge, rerank, unconstrained)
}


class Rewriter:
    """Rewrites text to meet thresholds. One instance can serve several threads."""

    def __init__(self, models: Models) -> None:
        self.models = models

    @classmethod
    def load(cls, device: str = "auto", weights: str | Path = WEIGHTS) -> "Rewriter":
        """Load the models, downloading their bases on first use.

        `device` is auto, cpu, mps, cuda or cuda:N. `weights` is a folder from `mucoco train`.
        """
        return cls(Models(Path(weights), choose_device(device)))

    def score(self, text: str, source: str | None = None) -> Scores:
        """Score a text's attributes and, given a source, its similarity and WMD."""
        source = None if source is None else self._check(source)
        return self.models.score([self._check(text)], source)[0]

    def rewrite(
        self,
        text: str,
        at_least: Thresholds = None,
        at_most: Thresholds = None,
        *,
        solver: str = "guided",
        seed: int = 0,
        iterations: int | None = None,
        schedule: float | None = None,
        resume: Result | None = None,
    ) -> Result:
        """Return the most probable rewrite found that meets the thresholds, or the closest."""
        results = self.stream(
            text,
            at_least,
            at_most,
            solver=solver,
            seed=seed,
            iterations=iterations,
            schedule=schedule,
            resume=resume,
        )
        return deque(results, maxlen=1)[0]

    def stream(
        self,
        text: str,
        at_least: Thresholds = None,
        at_most: Thresholds = None,
        *,
        solver: str = "guided",
        seed: int = 0,
        iterations: int | None = None,
        schedule: float | None = None,
        resume: Result | None = None,
    ) -> Iterator[Result]:
        """Yield the Result after each iteration. `resume` goes on from an earlier one's archive."""
        check_settings(solver, seed, iterations, schedule)
        settings = {"iterations": iterations, "schedule": schedule}
        solve = partial(BY_NAME[solver], **{k: v for k, v in settings.items() if v is not None})
        return self.run(text, parse_bounds(at_least, at_most), solve, solver, seed, resume)

    def explore(self, result: Result, axes: tuple[str, str]) -> Iterator[Result]:
        """Fill in the trade-off between two scores, sweeping their thresholds in one search."""
        for name in axes:
            check_name(name)
        solve = partial(sweep, axes=axes)
        return self.run(result.source, result.bounds, solve, result.solver, result.seed, result)

    def run(
        self,
        text: str,
        bounds: list[Bound],
        solve: Solver,
        name: str,
        seed: int = 0,
        resume: Result | None = None,
    ) -> Iterator[Result]:
        """Stream any solver. Bad input raises here, before the first iteration."""
        text = self._check(text)
        if resume and resume.source != text:
            raise ValueError("The result to resume from is for another text.")
        search = Search(self.models, text, seed, resume.candidates if resume else [])
        bounds = with_similarity_floor(bounds, search.source.scores)
        steps = list(resume.steps) if resume else [search.report(search.source, bounds)]

        def results() -> Iterator[Result]:
            wanted = resume or search.archive(bounds).missed(search.source)
            solving = solve(search, bounds) if wanted else iter([])
            while True:
                yield Result(list(search.found.values()), list(steps), bounds, name, seed)
                search.step = len(steps)
                if (step := next(solving, None)) is None:
                    return
                steps.append(step)

        return results()

    def _check(self, text: str) -> str:
        text = check_text(text)
        count = max(
            len(self.models.generator.tokens(text)),
            len(self.models.critics.encoder.tokenizer.encode(text)),
        )
        if count > MAX_TOKENS:
            raise ValueError(
                f"The text is too long: {count} tokens, and the limit is {MAX_TOKENS}."
            )
        return text
