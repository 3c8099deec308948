import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from mucoco_core import Paragraph, Result
from mucoco_core.pooling import pooled, together
from mucoco_core.saved import dump_run, load_run

FORMAL = {"formality": 0.7}
MAIL = (
    "Hi Sam,\r\n\r\ncant make it tmrw, sorry.  I would be grateful for a copy of the minutes.\r\n"
    "\r\n  - pls bring the 3 boxes\r\n\r\n`make all`\r\nhttps://example.com/a\r\n\r\nthx,\r\nAna\r\n"
)


@pytest.fixture(scope="module")
def mail(rewriter):
    return rewriter.rewrite(MAIL, FORMAL)


def test_only_sentences_that_miss_are_changed(mail):
    first, fitting, last = mail.sentences
    assert mail.satisfied and isinstance(mail, Paragraph) and isinstance(first, Result)
    assert first.text != first.source and last.text != last.source
    assert (fitting.text, len(fitting.candidates)) == (fitting.source, 1)
    assert mail.text == MAIL.replace(first.source, first.text).replace(last.source, last.text)


def test_scores_are_the_sentences_weighted_mean(mail, rewriter):
    fresh = [rewriter.score(each.text, each.source)["similarity"] for each in mail.sentences]
    words = [len(each.text.split()) for each in mail.sentences]
    mean = sum(a * b for a, b in zip(fresh, words, strict=True)) / sum(words)
    assert mail.scores["similarity"] == pytest.approx(mean, abs=1e-4)


def test_it_repicks_resumes_pickles_and_saves(mail, rewriter):
    assert mail.pick({"similarity": 1}).text == MAIL and not mail.pick({"formality": 1}).satisfied
    assert pickle.loads(pickle.dumps(mail)) == load_run(dump_run(mail)) == mail
    resumed = rewriter.rewrite(MAIL, {"formality": 0.99}, resume=mail, iterations=1)
    assert len(resumed.candidates) > len(mail.candidates)
    assert [each["text"] for each in mail.to_dict()["sentences"]] == [
        s.text for s in mail.sentences
    ]


def test_a_stream_can_be_stepped_from_any_thread(mail, rewriter):
    stream, partials = rewriter.stream(MAIL, FORMAL), []
    while True:
        with ThreadPoolExecutor(1) as pool:
            if not (partial := pool.submit(next, stream, None).result()):
                break
        partials.append(partial)
    assert partials[0].text == MAIL and partials[-1] == mail


def test_many_texts_keep_their_order_and_their_errors(rewriter):
    texts = [f"im in room {n} rn" for n in range(30)]
    texts[3] = ""
    results = list(rewriter.rewrite_many(iter(texts), FORMAL, iterations=1))
    assert "empty" in str(results.pop(3))
    assert [each.source for each in results] == texts[:3] + texts[4:]
    for each in results[::9]:
        assert each.scores == pytest.approx(rewriter.score(each.text, each.source), abs=1e-3)


def test_pooled_calls_run_as_one_batch():
    batches = []

    def double(jobs):
        batches.append(jobs)
        return [2 * job for job in jobs]

    calls = [lambda: pooled(double, [1, 2]), lambda: pooled(double, pooled(double, [5])), list]
    assert together(calls) == [[2, 4], [20], []]
    assert batches == [[1, 2, 5], [10]]
