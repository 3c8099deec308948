import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ORDINARY, seeded

from mucoco_core import Rewriter
from mucoco_core.request import SOLVERS

CHAT = "sorry cant talk rn, im stuck in a meeting"


def test_a_chat_message_becomes_formal_and_keeps_its_facts(formal_run):
    assert formal_run.satisfied and formal_run.scores["formality"] >= 0.7
    assert "Maria" in formal_run.text and "invoices" in formal_run.text
    assert "3" in formal_run.text or "three" in formal_run.text


def test_every_score_is_the_score_of_its_exact_text(rewriter, formal_run):
    for each in [*formal_run.candidates, *formal_run.steps]:
        fresh = rewriter.score(each.text, formal_run.source)
        assert each.scores == pytest.approx(fresh, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "at_least", "at_most"),
    [
        ("The tea was stale and the waiter was rude.", {"sentiment": 4}, {}),
        ("I would be grateful if you could return my ladder.", {}, {"formality": 0.3}),
        ("this hike was lowkey brutal ngl", {"age": 0.7}, {}),
        ("the gym is super gross lol", {"formality": 0.7, "sentiment": 4}, {}),
        ("ugh my wifi is down again", {"formality": 0.35}, {"formality": 0.7, "wmd": 0.6}),
    ],
)
def test_requests_are_met(rewriter, text, at_least, at_most):
    result = rewriter.rewrite(text, at_least, at_most)
    scores = rewriter.score(result.text, text)
    assert result.satisfied and result.text != text
    assert all(scores[name] >= threshold for name, threshold in at_least.items())
    assert all(scores[name] <= threshold for name, threshold in at_most.items())


def test_an_impossible_request_names_its_miss(rewriter):
    result = rewriter.rewrite("Dreadful coffee.", {"sentiment": 4.9, "similarity": 0.999})
    assert not result.satisfied
    assert result.missed and set(result.missed) <= {"sentiment>=", "similarity>="}
    assert max(result.steps[-1].multipliers.values()) > 1


def test_a_text_that_already_fits_is_left_alone(rewriter):
    result = rewriter.rewrite(CHAT, at_most={"formality": 0.5})
    assert (result.text, result.satisfied, len(result.steps)) == (CHAT, True, 1)


def test_a_seed_gives_the_same_run_even_among_other_threads(rewriter):
    def run(seed):
        return rewriter.rewrite(CHAT, {"formality": 0.9}, seed=seed, iterations=3)

    with ThreadPoolExecutor(3) as pool:
        first, second, other = pool.map(run, [5, 5, 6])
    assert first == second
    assert first.candidates != other.candidates


def test_the_stream_grows_into_the_result(rewriter):
    partials = list(rewriter.stream(CHAT, {"formality": 0.7}))
    assert [len(each.steps) for each in partials] == list(range(1, len(partials) + 1))
    assert partials[-1] == rewriter.rewrite(CHAT, {"formality": 0.7})


def test_resuming_keeps_the_archive(rewriter, formal_run):
    resumed = rewriter.rewrite(formal_run.source, {"formality": 0.93}, resume=formal_run)
    assert resumed.candidates[: len(formal_run.candidates)] == formal_run.candidates
    assert len(resumed.candidates) > len(formal_run.candidates)
    with pytest.raises(ValueError, match="another text"):
        rewriter.rewrite(CHAT, resume=formal_run)


def test_exploring_widens_the_front(rewriter, formal_run):
    *_, explored = rewriter.explore(formal_run, ("similarity", "age"))
    oldest = [max(c.scores["age"] for c in r.archive.sound()) for r in (formal_run, explored)]
    assert oldest[1] > oldest[0]
    assert explored.thresholds == formal_run.thresholds


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_streams_real_steps(rewriter, solver):
    iterations = 25 if solver in ("simplex", "linear") else 1
    result = rewriter.rewrite(
        "can u send me the slides", {"formality": 0.7}, solver=solver, iterations=iterations
    )
    assert len(result.steps) == iterations + 1
    assert {step.text for step in result.steps} <= {each.text for each in result.candidates}
    assert max(each.scores["formality"] for each in result.candidates) > 0.5


@pytest.mark.parametrize(("text", "intact"), ORDINARY.items())
def test_ordinary_text_keeps_what_it_must(rewriter, text, intact):
    result = rewriter.rewrite(text, {"formality": 0.6})
    assert result.source == text and all(part in result.text for part in intact)
    assert result.satisfied


@seeded(8)
@given(st.sampled_from([*ORDINARY]), st.sampled_from(["formality", "age"]), st.floats(0.5, 1))
def test_reported_scores_equal_fresh_ones(rewriter, text, name, threshold):
    result = rewriter.rewrite(text, {name: threshold}, iterations=2)
    for each in [*result.sentences[0].front, result.sentences[0].best]:
        fresh = rewriter.score(each.text, result.sentences[0].source)
        assert each.scores == pytest.approx(fresh, abs=1e-3)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("?!?", "no prose"),
        ("\u200b", "no prose"),
        ("https://example.com/a", "no prose"),
        ("on se voit demain à la gare", "English"),
        ("```\n" + "x = f(1)\n" * 200 + "```", "no prose"),
        ("今天我们去公园散步" * 40, "English"),
        ("and then we went out " * 45, "too long"),
    ],
    ids=lambda each: each[:12],
)
def test_what_cannot_be_rewritten_comes_back_with_the_reason(rewriter, text, reason):
    result = rewriter.rewrite(text, {"formality": 0.99})
    assert (result.text, result.satisfied) == (text, False) and reason in result.reason


def test_a_pinned_phrase_survives(rewriter):
    text = "we gotta wrap up the budget stuff by noon"
    assert "wrap up" not in (free := rewriter.rewrite(text, {"formality": 0.7})).text
    for resume in (None, free):
        pinned = rewriter.rewrite(text, {"formality": 0.5}, keep_words=["Wrap Up"], resume=resume)
        assert pinned.satisfied and "wrap up" in pinned.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": " \n"}, "empty"),
        ({"text": "word " * 2001}, "too long"),
        ({"text": "a " + "🎉" * 300}, "too long"),
        ({"text": "Go home. " * 201}, "201 sentences"),
        ({"keep": ["colour"]}, "Cannot keep 'colour'"),
        ({"keep_words": ["Paris"]}, "not in the text"),
        ({"keep_words": [""]}, "none empty"),
        ({"text": None}, "string"),
        ({"at_least": {"polite": 0.5}}, "Unknown score 'polite'"),
        ({"at_least": {"sentiment": 0.5}}, "from 1 to 5"),
        ({"at_most": {"age": math.nan}}, "finite"),
        ({"at_least": {"age": "high"}}, "must be a number"),
        ({"at_least": {"age": 0.8}, "at_most": {"age": 0.2}}, "cannot be both"),
        ({"solver": "magic"}, "Unknown solver"),
        ({"seed": -1}, "seed"),
        ({"iterations": 0}, "Iterations"),
        ({"iterations": 301}, "Iterations"),
        ({"at_most": {"wmd": math.inf}}, "finite"),
        ({"solver": "rerank", "schedule": 0.4}, "schedule"),
    ],
)
def test_bad_input_names_its_cause(rewriter, arguments, message):
    with pytest.raises(ValueError, match=message):
        rewriter.stream(**{"text": CHAT} | arguments)


def test_an_unknown_device_is_refused():
    with pytest.raises(ValueError, match="not available"):
        Rewriter.load("abacus")


def test_a_miss_on_several_attributes_is_searched_for_longer(rewriter):
    impossible = {"formality": 0.99, "similarity": 0.999}
    one = rewriter.rewrite("thx", impossible)
    two = rewriter.rewrite("thx", impossible | {"age": 0.9})
    assert not one.satisfied and (len(one.steps), len(two.steps)) == (11, 14)
