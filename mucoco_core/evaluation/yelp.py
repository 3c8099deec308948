"""Yelp sentiment transfer, beside the released outputs of published systems."""

from collections import defaultdict

import numpy as np
from sacrebleu.metrics import BLEU

from ..bounds import Bound
from ..identity.words import detokenise
from .aggregate import sentence_scores
from .bench import Bench, Report
from .intervals import percent

# One setting for the whole set, chosen on `tune`. The key is the source's label.
REQUESTS = {"0": [Bound("sentiment", 1, 4.25)], "1": [Bound("sentiment", -1, 1.75)]}


def normalise(text: str) -> str:
    """The corpus is lower-case and tokenised, so every system is judged in one common form."""
    return detokenise(text.lower())


def released_outputs(bench: Bench, rows: list[dict[str, str]]) -> dict[str, list[str]]:
    released: dict[str, dict[str, str]] = defaultdict(dict)
    for row in bench.table("yelp_li/outputs"):
        released[row["system"]][row["source"]] = row["output"]
    return {name: [outputs[row["text"]] for row in rows] for name, outputs in released.items()}


def report(bench: Bench) -> Report:
    judges, rows = bench.judges, bench.cut(bench.table(f"yelp_li/{bench.split}"))
    sources = [normalise(row["text"]) for row in rows]
    wanted = np.array([1 - int(row["label"]) for row in rows])
    references = [[normalise(row[f"ref{n}"]) for row in rows] for n in range(4)]
    bleu = BLEU(lowercase=True, references=references)

    def judge(outputs: list[str]) -> Report:
        texts = [normalise(text) or "." for text in outputs]
        right = judges.positive(texts) == wanted
        parts = sentence_scores(right, judges.similarity(sources, texts), judges.acceptable(texts))
        overlap = bleu.corpus_score(texts, None).score
        return {name: percent(values) for name, values in parts.items()} | {
            "BLEU": round(overlap, 1),
            "geometric mean": round((100 * right.mean() * overlap) ** 0.5, 1),
        }

    def in_depth(outputs: list[str]) -> Report:
        texts = [normalise(text) for text in outputs]
        stars = percent((judges.stars(texts) > 3) == wanted)
        return judge(texts) | {
            "ACC by stars": stars,
            "perplexity": round(judges.perplexity(texts), 1),
        }

    requests = [(text, REQUESTS[row["label"]]) for text, row in zip(sources, rows, strict=True)]
    runs = bench.solve(requests, "yelp")
    systems = released_outputs(bench, rows)
    everyone = [text for group in references for text in group]
    return {
        "guided": runs.summary() | in_depth(runs.texts),
        "copy the input": in_depth(sources),
        "references": {"perplexity": round(judges.perplexity(everyone), 1)},
    } | {name: (in_depth if name == "DualRL" else judge)(texts) for name, texts in systems.items()}
