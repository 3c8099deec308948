from functools import partial

from mucoco_core.pooling import pooled, together


def test_calls_share_a_batch_and_bad_input_fails_only_its_own():
    batches = []

    def parse(texts):
        batches.append(texts)
        return [int(text) for text in texts]

    def call(*texts):
        try:
            return pooled(parse, list(texts))
        except ValueError:
            return "refused"

    assert together([partial(call, "1", "2"), partial(call, "3")]) == [[1, 2], [3]]
    assert batches == [["1", "2", "3"]]
    assert together([partial(call, text) for text in "1x3"]) == [[1], "refused", [3]]
