import pickle
import random

import pytest

from mucoco_core import Candidate, Result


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
    return Result([candidate("source", 0.1, 1.0, 0.1), *candidates], [], [], "guided", 0)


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


def test_a_miss_gives_the_closest_sound_candidate_and_is_named():
    picked = RESULT.pick({"formality": 0.95})
    assert (picked.text, picked.satisfied, picked.missed) == ("formal", False, ["formality>="])
    assert picked.archive.missed(RESULT.candidates[4]) == ["guard:numbers"]


def test_asking_for_a_flip_waives_negation_and_lowers_the_floor():
    assert RESULT.pick({"sentiment": 4}).text == "flipped"
    assert "flipped" not in [c.text for c in RESULT.pick({"sentiment": 1.5}).archive.sound()]


def test_the_front_follows_the_directions_asked():
    assert [c.text for c in RESULT.pick({"formality": 0.7}).front] == ["source", "plain", "formal"]
    assert [c.text for c in RESULT.pick(at_most={"formality": 0.3}).front] == ["source"]
    band = RESULT.pick({"formality": 0.4}, {"formality": 0.9})
    assert [c.text for c in band.front] == ["source", "plain"]


@pytest.mark.parametrize("seed", range(10))
def test_random_archives_keep_the_invariants(seed):
    rng = random.Random(seed)
    result = result_of(
        *(candidate(str(n), rng.random(), rng.random(), rng.random()) for n in range(40))
    )
    picked = result.pick({"formality": 0.5})
    points = {c.text: (c.scores["formality"], c.scores["similarity"]) for c in result.candidates}
    beaten = {
        t
        for t, a in points.items()
        for b in points.values()
        if a != b and a[0] <= b[0] and a[1] <= b[1]
    }
    assert {c.text for c in picked.front} == points.keys() - beaten
    verdicts = [result.pick({"formality": threshold / 20}).satisfied for threshold in range(21)]
    assert verdicts == sorted(verdicts, reverse=True)
