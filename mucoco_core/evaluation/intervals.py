"""Bootstrap intervals."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

RESAMPLES = 1000


def interval(statistic: Callable[[np.ndarray], float], count: int, digits: int = 1) -> str:
    """A statistic of some rows, with its 95% bootstrap interval."""
    draws = np.random.default_rng(0).integers(count, size=(RESAMPLES, count))
    low, high = np.percentile([statistic(rows) for rows in draws], [2.5, 97.5])
    return f"{statistic(np.arange(count)):.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def percent(values: Iterable[Any]) -> str:
    array = np.array(list(values), dtype=float)
    return interval(lambda rows: 100 * array[rows].mean(), len(array))
