"""Does tightening a threshold step by step change the sentence, in the right direction?"""

from itertools import pairwise

import numpy as np

from ..bounds import SCALES, Bound
from .bench import GOALS, Bench, Report
from .intervals import percent

SHARES = (0.3, 0.5, 0.7, 0.9)  # of the slider's travel, towards the goal


def report(bench: Bench) -> Report:
    examples, requests = bench.cut(bench.examples()), []
    for example in examples:
        name, sign, *_ = GOALS[example.goal]
        start = SCALES[name].low if sign > 0 else SCALES[name].high
        thresholds = [start + sign * share * SCALES[name].travel for share in SHARES]
        requests += [(example.text, [Bound(name, sign, threshold)]) for threshold in thresholds]
    results = bench.solve(requests, "sliders").results
    ladders = [results[at : at + len(SHARES)] for at in range(0, len(results), len(SHARES))]
    moves = [
        before.sentences[0].bounds[0].sign
        * (after.scores[name] - before.scores[name])
        / SCALES[name].travel
        for ladder in ladders
        for before, after in pairwise(ladder)
        for name in [before.sentences[0].bounds[0].name]
    ]
    return {
        "inputs": len(ladders),
        "different sentences, of 4": round(
            float(np.mean([len({r.text for r in each}) for each in ladders])), 2
        ),
        "steps that do not go back %": percent(move >= -1e-4 for move in moves),
    }
