"""The threshold schedule: loose at first, so that the sentence can form, and then final."""

from dataclasses import replace

from ..bounds import Bound, Scores


def _loosen(bound: Bound, source: Scores) -> Bound:
    """Halfway back to the source for a bound that it misses; as far again for one that it meets."""
    gap = abs(bound.threshold - source[bound.name])
    give = gap / 2 if bound.shortfall(source) else gap
    return replace(bound, threshold=bound.threshold - bound.sign * give)


def scheduled(bounds: list[Bound], source: Scores, progress: float, share: float) -> list[Bound]:
    """The bounds after `progress` of the iterations, of which the first `share` are loose."""
    return [_loosen(bound, source) for bound in bounds] if progress < share else bounds
