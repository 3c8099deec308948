"""All three attributes at once: the 8 combinations of the paper's Table 6."""

from itertools import product

from .bench import Bench, Report, moderate

CORNERS = list(product(("younger", "older"), ("informal", "formal"), ("negative", "positive")))


def report(bench: Bench) -> Report:
    """Each held-out opinion goes to two corners, so that every corner gets an equal share."""
    texts = [each.text for each in bench.examples("positive", "negative")]
    requests = [
        (text, moderate(*CORNERS[(index + shift) % len(CORNERS)]))
        for shift in (0, 3)
        for index, text in enumerate(texts)
    ]
    return bench.solve(bench.open_requests(requests), "combined").summary()
