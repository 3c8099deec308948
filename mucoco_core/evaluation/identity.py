"""DCT-ARAE's variants, DRG and the guided solver, by the paper's measures and constraints.

Checkpoints are read from CACHE/arae/DOMAIN-NAME, where DOMAIN is yelp, imdb or political.
"""

from collections.abc import Iterator

import numpy as np
from sacrebleu.metrics import BLEU

from ..arae.checkpoint import Checkpoint
from ..arae.vocabulary import MAX_LENGTH
from ..bounds import keeping
from ..identity.classes import CLASSES, classify
from ..identity.words import tokenise
from .aggregate import sentence_scores
from .bench import Bench, Report
from .intervals import interval, percent
from .yelp import REQUESTS, normalise, released_outputs

CORPORA = {"yelp": "yelp_li", "imdb": "imdb_dai", "political": "political"}
BASELINE = "dct"  # what the cooperative losses are compared with
OPPOSITE = {
    "0": "positive",
    "1": "negative",
    "democratic": "republican",
    "republican": "democratic",
}
NUCLEI = (0.6, 0.9)

Rows = list[dict[str, str]]


def macro_f1(before: np.ndarray, after: np.ndarray) -> float:
    """Over the classes that the sources have."""
    classes = np.unique(before)[:, None]
    hits = ((before == classes) & (after == classes)).sum(1)
    return float((200 * hits / ((before == classes).sum(1) + (after == classes).sum(1))).mean())


def _f1_interval(before: np.ndarray, after: np.ndarray) -> str:
    return interval(lambda rows: macro_f1(before[rows], after[rows]), len(before), digits=0)


def _transfer(checkpoint: Checkpoint, rows: Rows, top_p: float) -> list[str]:
    outputs: dict[str, str] = {}
    for label in {row["label"] for row in rows}:
        texts = [row["text"] for row in rows if row["label"] == label]
        outputs |= zip(texts, checkpoint.transfer(texts, OPPOSITE[label], top_p), strict=True)
    return [outputs[row["text"]] for row in rows]


def _systems(
    bench: Bench, models: dict[str, Checkpoint], rows: Rows
) -> Iterator[tuple[str, list[str]]]:
    yield from ((name, _transfer(model, rows, 0)) for name, model in models.items())
    if "ref0" not in rows[0]:
        return
    if "both" in models:
        yield from ((f"both, p={p}", _transfer(models["both"], rows, p)) for p in NUCLEI)
    yield "DRG", released_outputs(bench, rows)["DeleteRetrieve_Li"]
    for name, kept in (("guided", []), ("guided-keeping", keeping(CLASSES))):
        requests = [(normalise(row["text"]), REQUESTS[row["label"]] + kept) for row in rows]
        yield name, bench.solve(requests, f"identity-{name}").texts


def _domain(bench: Bench, corpus: str, models: dict[str, Checkpoint]) -> Report:
    split = "dev" if bench.split == "tune" and corpus != "yelp_li" else bench.split
    rows = bench.table(f"{corpus}/{split}")
    rows = bench.cut([row for row in rows if len(tokenise(row["text"])) <= MAX_LENGTH])
    judges, markers = bench.judges, next(iter(models.values())).markers
    sources, labels = [normalise(r["text"]) for r in rows], np.array([r["label"] for r in rows])
    references = [[normalise(row[key]) for row in rows] for key in rows[0] if key.startswith("ref")]

    def classes(texts: list[str]) -> np.ndarray:
        return np.array([[*each.values()] for each in classify(texts, markers)])

    before, report, details = classes(sources), {}, {}
    for name, outputs in _systems(bench, models, rows):
        texts = [normalise(text) or "." for text in outputs]
        right = judges.classifier(f"{corpus}/train_substitute").predict(texts) != labels
        parts = sentence_scores(right, judges.similarity(sources, texts), judges.acceptable(texts))
        after = classes(texts)
        details[name] = {"AGG": parts["AGG"], "constraints kept": (before == after).mean(1)}
        report[name] = {measure: percent(values) for measure, values in parts.items()}
        report[name] |= {"all six kept": percent((before == after).all(1))}
        for key, a, b in zip(CLASSES, before.T, after.T, strict=True):
            report[name][key] = _f1_interval(a, b)
        if references:
            report[name]["BLEU"] = (
                f"{BLEU(lowercase=True).corpus_score(texts, references).score:.1f}"
            )
    for name in models.keys() - {BASELINE} if BASELINE in models else ():
        for key, values in details[name].items():
            report[name][f"{key}, less {BASELINE}'s"] = percent(values - details[BASELINE][key])
    return report


def report(bench: Bench) -> Report:
    device, reports = bench.rewriter.models.device, {}
    for domain, corpus in CORPORA.items():
        folders = sorted(each.parent for each in bench.cache.glob(f"arae/{domain}-*/config.json"))
        if models := {f.name.partition("-")[2]: Checkpoint.load(f, device) for f in folders}:
            reports[domain] = _domain(bench, corpus, models)
    if not reports:
        raise ValueError(f"Train a checkpoint into {bench.cache / 'arae' / 'yelp-both'} first.")
    return reports
