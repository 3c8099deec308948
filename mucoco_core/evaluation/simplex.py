"""Algorithm 1 run plainly, beside its cached form, fixed weights and the guided solver."""

from functools import partial

from ..planning import Solver
from ..solvers.guided import guided
from ..solvers.simplex import linear, simplex
from .bench import Bench, Report, moderate
from .intervals import percent

SOLVERS: dict[str, Solver] = {
    "plain": partial(simplex, offsets=(0,), cached=False),
    "simplex-one-length": partial(simplex, offsets=(0,)),
    "simplex": simplex,
    "guided": guided,
}
SOLVERS |= {f"linear-{weight}": partial(linear, weight=weight) for weight in (0.1, 0.5, 2.0)}


def report(bench: Bench) -> Report:
    requests = bench.open_requests([(each.text, moderate(each.goal)) for each in bench.examples()])
    runs = {
        name: bench.solve(requests, name, solver, alone=True) for name, solver in SOLVERS.items()
    }
    plain = runs["plain"]
    return {
        name: each.summary()
        | {
            "times faster than plain": round(plain.seconds / each.seconds, 1),
            "same output as plain %": percent(map(str.__eq__, each.texts, plain.texts)),
            "acceptable %": percent(bench.judges.acceptable(each.texts)),
        }
        for name, each in runs.items()
    }
