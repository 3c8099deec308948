"""Do the scales agree with readers? Public dev sets, then the held-out rewrites."""

import random
from collections.abc import Callable

import numpy as np
from scipy.stats import spearmanr
from torch import Tensor
from torch.nn.functional import cosine_similarity

from ..batching import in_batches
from ..bounds import DEFAULT_SIMILARITY, SENTIMENT_CHANGE_SIMILARITY
from ..training.corruptions import make_salad
from .bench import GOALS, Bench, Report, moderate
from .intervals import percent


def _public(bench: Bench) -> Report:
    critics = bench.rewriter.models.critics
    usim = bench.rewriter.models.usim.encoder

    def run(
        model: Callable[[list[str]], Tensor], rows: list[dict[str, str]], column: str = "text"
    ) -> Tensor:
        return in_batches(model, [row[column] for row in rows]).cpu()

    def numbers(rows: list[dict[str, str]], column: str) -> np.ndarray:
        return np.array([float(row[column]) for row in rows])

    rated, reviews, blogs, pairs = (
        bench.cut(bench.table(f"{name}/dev"))
        for name in ("formality_pt16", "cebab5", "blog_age", "stsb")
    )
    formality, age = (
        run(lambda texts: critics.values("", texts), rows).numpy() for rows in (rated, blogs)
    )
    stars = (
        run(lambda texts: critics.heads(critics.encoder.embed(texts))[:, 2:], reviews).argmax(1) + 1
    )
    cosines = cosine_similarity(run(usim.embed, pairs, "text1"), run(usim.embed, pairs, "text2"))
    return {
        "formality Spearman": round(spearmanr(formality[:, 0], numbers(rated, "score"))[0], 3),
        "CEBaB accuracy %": percent(stars.numpy() == numbers(reviews, "label")),
        "age accuracy %": percent((age[:, 2] > 0) == numbers(blogs, "label")),
        "STS-B Spearman": round(spearmanr(cosines, numbers(pairs, "score"))[0], 3),
    }


def _heldout(bench: Bench, goal: str) -> Report:
    score, examples, (bound,) = bench.rewriter.score, bench.examples(goal), moderate(goal)
    floor = SENTIMENT_CHANGE_SIMILARITY if bound.name == "sentiment" else DEFAULT_SIMILARITY
    scores = [score(each.reference, each.text) for each in examples]
    report = {
        "rewrites that meet it %": percent(not bound.shortfall(each) for each in scores),
        "rewrites that pass similarity %": percent(each["similarity"] >= floor for each in scores),
        "sources that meet it %": percent(
            not bound.shortfall(score(each.text)) for each in examples
        ),
    }
    if goal == "formal":
        rng = random.Random(0)
        salads = [
            make_salad(each.reference, rng.choice(examples).reference, rng) for each in examples
        ]
        report["salad that meets it %"] = percent(
            not bound.shortfall(score(text)) for text in salads
        )
    return report


def report(bench: Bench) -> Report:
    public = _public(bench) if bench.data_folder else {}
    return public | {goal: _heldout(bench, goal) for goal in GOALS}
