"""Seconds for each feature through each interface, on one text and on ten as one text."""

from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any, NamedTuple

from ..arae.transfer import Transferrer
from ..identity.classes import CLASSES
from ..rewriter import Rewriter
from .bench import Bench, Report
from .interfaces import command_seconds, open_studio, seconds

CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english:POSITIVE"
WITH_CLASSIFIER = f"--classifier=upbeat={CLASSIFIER}"
FORMAL = {"formality_mode": "at least", "formality": 0.7}
TABLES = {"Grid": "Fill the grid", "Two papers": "Flip it", "Compare": "Compare decoders"}


class Feature(NamedTuple):
    texts: list[str]
    call: Callable[[str], object]
    command: str
    link: dict[str, Any] | None = None  # the page's settings


def _features(bench: Bench) -> dict[str, Feature]:
    rewriter = bench.rewriter
    chats, complaints = ([e.text for e in bench.examples(goal)] for goal in ("formal", "positive"))
    french = [row["fr"] for row in bench.table("diabla_fr_en/test")[::100]]
    own = Rewriter.load(
        str(rewriter.models.device), rewriter.models.weights, constraints={"upbeat": CLASSIFIER}
    )
    return {
        "score": Feature(chats, rewriter.score, "score"),
        "rewrite": Feature(
            chats, partial(rewriter.rewrite, at_least={"formality": 0.7}),
            "rewrite --at-least formality=0.7", FORMAL,
        ),
        "translate": Feature(
            french, partial(rewriter.translate, at_least={"formality": 0.7}),
            "translate --at-least formality=0.7", FORMAL | {"language": "French"},
        ),
        "keep all six": Feature(
            complaints, partial(rewriter.rewrite, at_least={"sentiment": 4}, keep=["all"]),
            "rewrite --at-least sentiment=4 --keep all",
            {"sentiment_mode": "at least", "sentiment": 4, "keep": ",".join(CLASSES)},
        ),
        "own classifier": Feature(
            complaints, partial(own.rewrite, at_least={"upbeat": 0.9}),
            f"rewrite {WITH_CLASSIFIER} --at-least upbeat=0.9",
            {"own:upbeat_mode": "at least", "own:upbeat": 0.9},
        ),
        "transfer": Feature(
            complaints, partial(Transferrer.load().transfer, to="positive"),
            "transfer --to positive",
        ),
    }  # fmt: skip


def _one_and_ten(time: Callable[[str], float], texts: list[str], repeats: int = 3) -> Report:
    return {"one": median(map(time, texts[:repeats])), "ten": time("\n\n".join(texts[:10]))}


def report(bench: Bench) -> Report:
    features, rows = _features(bench), dict[str, Report]()
    for name, (texts, call, command, _) in features.items():
        call(texts[-1])
        arguments = command.split() + (bench.options if name != "transfer" else [])
        rows[name] = {
            "API": _one_and_ten(partial(seconds, call), texts),
            "command line": _one_and_ten(partial(command_seconds, arguments), texts, repeats=1),
        }
    # The classifier has a page of its own, since every score is measured for every candidate.
    with open_studio(WITH_CLASSIFIER, *bench.options) as studio:
        texts, *_, link = features.pop("own classifier")
        studio.open(texts[-1], link or {})
        rows["own classifier"]["page"] = _one_and_ten(studio.rewrite_seconds, texts)
    with open_studio(*bench.options) as studio:
        for name, (texts, *_, link) in features.items():
            if link:
                studio.open(texts[-1], link)
                rows[name]["page"] = _one_and_ten(studio.rewrite_seconds, texts)
        studio.open(features["rewrite"].texts[0], FORMAL)
        views = {"Explore the front": studio.button_seconds("Explore the front")}
        views |= {tab: studio.table_seconds(tab, button) for tab, button in TABLES.items()}
    return rows | {"the page's other views": views}
