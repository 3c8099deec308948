import pickle
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import seeded

from mucoco_core import Candidate, Sentence


def candidate(text, formality, similarity, nll, faults=(), sentiment=2.0):
    scores = {
        "formality": formality,
        "sentiment": sentiment,
        "age": 0.5,
        "similarity": similarity,
        "wmd": 0.1,
    }
    return Candidate(text, scores, nll, 1, faults)


def result_of(*candidates):
    return Sentence([candidate("source", 0.1, 1.0, 0.1), *candidates], [], [], "guided", 0)


RESULT = result_of(
    candidate("plain", 0.5, 0.95, 0.3),
    candidate("formal", 0.8, 0.9, 0.5),
    candidate("stiff", 0.75, 0.85, 0.9),
    candidate("wrong", 0.99, 0.99, 0.2, ("numbers",)),
    candidate("flipped", 0.1, 0.7, 0.4, ("negation", "sentiment"), sentiment=4.5),
)


def test_the_answer_is_the_most_probable_that_fits():
    picked = RESULT.pick({"formality": 0.7})
    assert (picked.text, picked.satisfied, picked.missed) == ("formal", True, [])
    assert pickle.loads(pickle.dumps(picked)) == picked


def doubting(**doubts):
    candidates = [replace(each, doubt=doubts.get(each.text, 0.0)) for each in RESULT.candidates]
    return replace(RESULT, candidates=candidates)


@pytest.mark.parametrize(
    ("formal", "stiff", "answer", "flagged"),
    [(0.3, 0.1, "formal", False), (0.6, 0.1, "stiff", False), (0.6, 0.6, "formal", True)],
)
def test_doubt_counts_against_a_candidate_and_is_flagged(formal, stiff, answer, flagged):
    picked = doubting(formal=formal, stiff=stiff).pick({"formality": 0.7})
    assert (picked.text, picked.satisfied, picked.doubtful) == (answer, True, flagged)


def test_a_flip_that_was_asked_for_is_not_doubtful():
    picked = doubting(flipped=0.9).pick({"sentiment": 4})
    assert (picked.text, picked.doubtful) == ("flipped", False)


def test_a_miss_gives_the_closest_sound_candidate_and_is_named():
    picked = RESULT.pick({"formality": 0.95})
    assert (picked.text, picked.satisfied, picked.missed) == ("formal", False, ["formality>="])
    assert picked.archive.missed(RESULT.candidates[4]) == ["guard:numbers"]


def test_asking_for_a_flip_waives_negation_and_lowers_the_floor():
    assert RESULT.pick({"sentiment": 4}).text == "flipped"
    for unasked in (RESULT.pick({"formality": 0.1}), RESULT.pick(at_most={"sentiment": 5})):
        assert "flipped" not in [each.text for each in unasked.archive.sound()]


@pytest.mark.parametrize(("kind", "answer"), [("opinion", "flipped"), ("probability", "source")])
def test_only_a_classifier_of_opinion_may_flip_a_negation(kind, answer):
    scored = [replace(c, scores=c.scores | {"own": c.text == "flipped"}) for c in RESULT.candidates]
    result = replace(RESULT, candidates=scored, kinds={"own": kind})
    assert result.pick({"own": 0.9}).text == answer


def test_the_front_follows_the_directions_asked():
    assert [c.text for c in RESULT.pick({"formality": 0.7}).front] == ["source", "plain", "formal"]
    assert [c.text for c in RESULT.pick(at_most={"formality": 0.3}).front] == ["source"]
    band = RESULT.pick({"formality": 0.4}, {"formality": 0.9})
    assert [c.text for c in band.front] == ["source", "plain"]


share, stars = st.floats(0, 1), st.floats(1, 5)
faults = st.sampled_from([(), (), ("negation",), ("sentiment",), ("meaning",), ("numbers",)])
archives = st.lists(st.tuples(share, share, share, faults, stars), max_size=12).map(
    lambda rows: result_of(*(candidate(str(at), *row) for at, row in enumerate(rows)))
)


@seeded(200)
@given(archives, share)
def test_the_front_is_exactly_the_undominated_points(result, threshold):
    picked = result.pick({"formality": threshold})
    sound = picked.archive.sound()
    points = {c.text: (c.scores["formality"], c.scores["similarity"]) for c in sound}
    beaten = {
        text
        for text, a in points.items()
        for b in points.values()
        if a != b and a[0] <= b[0] and a[1] <= b[1]
    }
    assert {c.text for c in picked.front} == points.keys() - beaten


@seeded(200)
@given(archives, st.lists(st.tuples(share, stars), min_size=2, max_size=2), st.booleans())
def test_a_looser_threshold_never_turns_a_satisfied_pick_into_a_miss(result, pairs, upward):
    loose, tight = (
        dict(zip(("formality", "sentiment"), each, strict=True))
        for each in zip(*map(sorted, zip(*pairs, strict=True)), strict=True)
    )
    if upward:
        assert result.pick(loose).satisfied >= result.pick(tight).satisfied
    else:
        assert result.pick(at_most=tight).satisfied >= result.pick(at_most=loose).satisfied
