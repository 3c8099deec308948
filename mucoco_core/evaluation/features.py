"""Seconds for each feature through the API, on one sentence and on ten, with the models loaded."""

import time
from collections.abc import Callable
from functools import partial

from ..arae.transfer import Transferrer
from ..rewriter import Rewriter
from .bench import Bench, Report

CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english:POSITIVE"
FORMAL, POSITIVE = {"formality": 0.7}, {"sentiment": 4.0}


def _seconds(run: Callable[[str], object], texts: list[str]) -> Report:
    def timed(text: str) -> float:
        began = time.perf_counter()
        run(text)
        return round(time.perf_counter() - began, 2)

    run(texts[-1])
    return {"one": sorted(map(timed, texts[:3]))[1], "ten": timed("\n\n".join(texts[:10]))}


def report(bench: Bench) -> Report:
    rewriter = bench.rewriter
    chats, complaints = ([e.text for e in bench.examples(goal)] for goal in ("formal", "positive"))
    french = [row["fr"] for row in bench.table("diabla_fr_en/test")[::100]]
    own = Rewriter.load(
        str(rewriter.models.device), rewriter.models.weights, constraints={"upbeat": CLASSIFIER}
    )
    return {
        "rewrite": _seconds(partial(rewriter.rewrite, at_least=FORMAL), chats),
        "translate": _seconds(partial(rewriter.translate, at_least=FORMAL), french),
        "keep all six": _seconds(
            partial(rewriter.rewrite, at_least=POSITIVE, keep=["all"]), complaints
        ),
        "own classifier": _seconds(partial(own.rewrite, at_least={"upbeat": 0.9}), complaints),
        "transfer": _seconds(partial(Transferrer.load().transfer, to="positive"), complaints),
    }
