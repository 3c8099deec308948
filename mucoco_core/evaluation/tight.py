"""Tight thresholds: `guided`, its ablations and the baselines, by misses and by time."""

from collections.abc import Iterator
from functools import partial
from statistics import mean

from ..bounds import Bound
from ..planning import Solver
from ..result import Step
from ..solvers.guided import guided
from ..solvers.lagrangian import fixed_weights
from ..solvers.sampling import fudge, rerank, unconstrained
from ..solvers.search import Search
from .bench import Bench, Report, tight
from .stock import StockSampler

MOST_BATCHES = 4
SAMPLES = (8, 32, 64)


def _rerank_until_met(search: Search, bounds: list[Bound]) -> Iterator[Step]:
    """Like `guided`, it spends its time only on the requests that need it."""
    for step in rerank(search, bounds, iterations=MOST_BATCHES):
        yield step
        if not (archive := search.archive(bounds)).missed(archive.best()):
            return


def report(bench: Bench) -> Report:
    stock = StockSampler(bench.rewriter.models.weights, bench.rewriter.models.device)
    solvers: dict[str, Solver] = {
        "guided": guided,
        "guided-no-gradients": partial(guided, gradients=False),
        "guided-fixed-multipliers": lambda search, bounds: guided(
            search, bounds, multipliers=fixed_weights(0.5)
        ),
        "unconstrained": unconstrained,
        "fudge": fudge,
        "rerank-until-met": _rerank_until_met,
    }
    solvers |= {f"rerank-{16 * batches}": partial(rerank, iterations=batches) for batches in (1, 2)}
    solvers |= {f"generate-{samples}": partial(stock, samples=samples) for samples in SAMPLES}
    requests = bench.open_requests([(each.text, tight(each.goal)) for each in bench.examples()])
    runs = {
        name: bench.solve(requests, f"tight-{name}", solver, alone=True)
        for name, solver in solvers.items()
    }
    return {
        name: each.summary()
        | {
            "time / guided's": round(each.seconds / runs["guided"].seconds, 2),
            "mean nll": round(mean(s.best.nll for r in each.results for s in r.sentences), 2),
        }
        for name, each in runs.items()
    }
