import pytest

from mucoco_core.arae.transfer import Transferrer
from mucoco_core.identity import syntax
from mucoco_core.identity.classes import CLASSES, classify
from mucoco_core.identity.markers import find_markers, marker_spans
from mucoco_core.identity.words import tokenise


def test_tokenise():
    assert tokenise("I didn’t pay $3.50, it's so-so...") == (
        ["i", "did", "n't", "pay", "$", "3.50", ",", "it", "'s", "so-so", "..."]
    )


def test_a_marker_is_15_times_commoner_after_smoothing():
    markers = find_markers([["so", "bad"]] * 7 + [["meh"]] * 6, [["so", "good"]] * 7)
    assert markers == {"bad", "so bad", "good", "so good"}
    assert marker_spans(["so", "bad", "and", "good"], markers) == [range(1, 2), range(3, 4)]


def test_the_classes(parser):
    long = "Anna, Ben, Carl, Dora and Emil ate a big, hot, red, new, odd, cheap, tasty pie."
    short, capped = classify(["We loved the fresh bread in Paris.", long], frozenset({"loved"}))
    assert short | {"height": 0} == dict(zip(CLASSES, (0, 1, 1, 1, 0, 1), strict=True))
    assert short["height"] in (3, 4)
    assert [capped[name] for name in ("length", "pronoun", "adjectives", "proper_nouns")] == [
        1,
        0,
        6,
        4,
    ]


def test_a_flip_keeps_all_six(rewriter, parser):
    result = rewriter.rewrite(
        "My room was dirty and the bed was awful.", {"sentiment": 4}, keep=["all"]
    )
    before, after = classify([result.source, result.text], rewriter.models.markers)
    assert result.satisfied and before == after
    assert result.pick({"sentiment": 3}).thresholds["height<="] == 0


def test_without_the_spacy_model_the_rest_works(rewriter, monkeypatch):
    def refuse(name):
        raise ConnectionError

    monkeypatch.setattr(syntax, "load_parser", syntax.load_parser.__wrapped__)
    monkeypatch.setattr(syntax, "find_spec", lambda name: None)
    monkeypatch.setattr("huggingface_hub.snapshot_download", refuse)
    with pytest.raises(OSError, match="spacy download en_core_web_sm"):
        rewriter.rewrite("The tea was awful.", {"sentiment": 4}, keep=["adjectives"])
    assert rewriter.rewrite("The tea was awful.", {"sentiment": 4}, keep=["length"]).satisfied
    moved = Transferrer.load().transfer("The tea was awful.", "positive")
    assert moved.kept.keys() == {"length", "markers"} and "spacy download" in moved.note
