from pathlib import Path

import numpy as np
import pytest

from mucoco_core import Candidate, Sentence
from mucoco_core.evaluation import heldout
from mucoco_core.evaluation.bench import Bench, moderate
from mucoco_core.evaluation.identity import macro_f1
from mucoco_core.evaluation.intervals import percent
from mucoco_core.evaluation.stock import StockSampler
from mucoco_core.evaluation.sweep import hypervolume
from mucoco_core.request import Request
from mucoco_core.solvers.search import Search


def test_the_interval_is_near_the_binomial_one():
    assert percent([1] * 4) == "100.0 (100.0 to 100.0)"
    mean, low, _, high = percent([0, 1] * 200).replace("(", "").replace(")", "").split()
    assert [float(mean), float(low), float(high)] == pytest.approx([50, 45.1, 54.9], abs=0.8)


def test_hypervolume_is_the_dominated_area():
    points = [(0.1, 1.0), (0.5, 0.8), (0.4, 0.7)]
    candidates = [Candidate(str(p), {"formality": p[0], "similarity": p[1]}, 0, 0) for p in points]
    result = Sentence(candidates, [], [], "guided", 0).pick({"formality": 0.7})
    assert hypervolume(result) == pytest.approx(0.1 + 0.5 * 0.4)


def test_the_held_out_suite_counts_and_keeps_its_outputs(rewriter, tmp_path):
    bench = Bench(
        lambda: rewriter, None, Path(__file__).parents[1] / "assets/heldout", "tune", 1, tmp_path
    )
    assert heldout.report(bench)["all"]["inputs"] == len(list(tmp_path.glob("*.jsonl"))) == 6


def test_the_stock_baseline_follows_the_same_codes(rewriter):
    search = Search(rewriter.models, "thx for ur help", [], Request(), [])
    (step,) = StockSampler(rewriter.models.weights, rewriter.models.device)(
        search, moderate("formal"), samples=4
    )
    assert step.scores["formality"] >= 0.7


def test_f1_is_the_mean_over_the_sources_classes():
    before, after = np.array([0, 0, 1, 1]), np.array([0, 2, 1, 1])
    assert macro_f1(before, after) == pytest.approx((200 / 3 + 100) / 2)
