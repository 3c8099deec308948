import math
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from mucoco_core import Rewriter
from mucoco_core.limits import SOLVERS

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
        "thx for ur help", {"formality": 0.7}, solver=solver, iterations=iterations
    )
    assert len(result.steps) == iterations + 1
    assert {step.text for step in result.steps} <= {each.text for each in result.candidates}
    assert max(each.scores["formality"] for each in result.candidates) > 0.5
    assert result.satisfied == all(not b.shortfall(result.scores) for b in result.bounds)


@pytest.mark.parametrize(
    "text",
    [
        "<s>hi</s> <mask> u there",
        "?!?",
        "ok",
        "great job 🎉 see https://example.com/a?b=1",
        "WHERE IS MY ORDER",
        "\u200b",
    ],
)
def test_odd_text_is_rewritten_or_returned(rewriter, text):
    result = rewriter.rewrite(text, {"formality": 0.7}, iterations=2)
    assert result.source == text and result.text
    assert all(
        part in result.text
        for part in ("🎉", "https://example.com/a?b=1", "<mask>")
        if part in text
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": " \n"}, "empty"),
        ({"text": "word " * 200}, "too long"),
        ({"text": "🎉" * 300}, "too long"),
        ({"text": None}, "string"),
        ({"at_least": {"polite": 0.5}}, "Unknown score 'polite'"),
        ({"at_least": {"sentiment": 0.5}}, "from 1 to 5"),
        ({"at_most": {"age": math.nan}}, "finite"),
        ({"at_least": {"age": "high"}}, "must be a number"),
        ({"at_least": {"age": 0.8}, "at_most": {"age": 0.2}}, "cannot be both"),
        ({"solver": "magic"}, "Unknown solver"),
        ({"seed": -1}, "seed"),
        ({"iterations": 0}, "Iterations"),
        ({"solver": "rerank", "schedule": 0.4}, "schedule"),
    ],
)
def test_bad_input_names_its_cause(rewriter, arguments, message):
    with pytest.raises(ValueError, match=message):
        rewriter.stream(**{"text": CHAT} | arguments)


def test_an_unknown_device_is_refused():
    with pytest.raises(ValueError, match="not available"):
        Rewriter.load("abacus")


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_cuda_agrees_with_the_cpu(formal_run):
    on_gpu = Rewriter.load("cuda")
    assert on_gpu.score(formal_run.text, formal_run.source) == pytest.approx(
        formal_run.scores, abs=1e-3
    )
    assert on_gpu.rewrite(formal_run.source, {"formality": 0.7}).satisfied
