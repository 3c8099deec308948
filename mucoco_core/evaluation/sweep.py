"""One batched sweep against separate runs at each threshold, given the same time."""

from collections.abc import Iterator
from functools import partial
from time import perf_counter

import numpy as np

from ..bounds import SCALES, Bound
from ..layout import find_sentences
from ..result import Result, Step
from ..solvers.guided import guided
from ..solvers.search import Search
from ..solvers.sweep import STATIONS, stations, sweep
from .bench import Bench, Report, Runs, moderate
from .intervals import percent

LEAST_SIMILARITY = 0.6


def hypervolume(result: Result) -> float:
    """The share of the plane that the front dominates, from similarity 0.6 and the far end up."""
    bound, area, reached = result.sentences[0].bounds[0], 0.0, 0.0
    scale = SCALES[bound.name]
    origin = scale.low if bound.sign > 0 else scale.high
    for each in sorted(result.front, key=lambda each: -each.scores["similarity"]):
        height = abs(each.scores[bound.name] - origin) / scale.travel
        width = max(0.0, each.scores["similarity"] - LEAST_SIMILARITY) / (1 - LEAST_SIMILARITY)
        area, reached = area + width * (height - reached), height
    return area


def _batched(search: Search, bounds: list[Bound]) -> Iterator[Step]:
    return sweep(search, bounds, ("similarity", bounds[0].name))


def _separate(search: Search, bounds: list[Bound], seconds: float) -> Iterator[Step]:
    """Each threshold gets an equal slice of the time, and always one iteration."""
    began = perf_counter()
    for index in range(1, STATIONS + 1):
        request = stations(search, bounds, ("similarity", bounds[0].name))[-index]
        for step in guided(search, request):
            yield step
            if perf_counter() - began > seconds * index / STATIONS:
                break


def report(bench: Bench) -> Report:
    examples = [each for each in bench.examples() if len(find_sentences(each.text)) == 1]
    requests = bench.open_requests([(each.text, moderate(each.goal)) for each in examples])
    batched = bench.solve(requests, "sweep", _batched, alone=True)
    sliced = partial(_separate, seconds=batched.seconds)
    separate = bench.solve(requests, "separate", sliced, alone=True)

    def describe(runs: Runs) -> Report:
        return {
            "inputs": len(requests),
            "hypervolume %": percent(map(hypervolume, runs.results)),
            "points on the front": round(float(np.mean([len(r.front) for r in runs.results])), 1),
            "seconds": round(runs.seconds, 2),
        }

    gains = (
        hypervolume(a) - hypervolume(b)
        for a, b in zip(batched.results, separate.results, strict=True)
    )
    return {"sweep": describe(batched), "separate": describe(separate), "gain": percent(gains)}
