"""The damped Lagrangian that the solvers share (the modified differential method of multipliers).

L(y) = cost(y) + sum_i weight_i * g_i(y)
weight_i = max(0, lambda_i + damping * g_i)        no gradient flows through the weight
lambda_i <- max(0, lambda_i + step * g_i)
"""

from collections import defaultdict
from dataclasses import dataclass, field

Violations = dict[str, float]  # g for each bound; positive while it is missed
CLAMP = 2.0  # a far-off or far-met bound moves its multiplier no faster than this


@dataclass
class Multipliers:
    step: float
    damping: float
    values: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))

    def weights(self, violations: Violations) -> dict[str, float]:
        return {key: self._moved(key, self.damping * _clamp(g)) for key, g in violations.items()}

    def penalty(self, violations: Violations) -> float:
        """What the weights are the slope of, for comparing whole sentences."""
        if not self.damping:
            return sum(self.values[key] * g for key, g in violations.items())
        moved = (self._moved(key, self.damping * g) for key, g in violations.items())
        return sum(weight**2 for weight in moved) / (2 * self.damping)

    def update(self, violations: Violations) -> None:
        for key, g in violations.items():
            self.values[key] = self._moved(key, self.step * _clamp(g))

    def _moved(self, key: str, change: float) -> float:
        return max(0.0, self.values[key] + change)


def fixed_weights(weight: float) -> Multipliers:
    """A plain linear combination: every bound has the same weight, met or not."""
    return Multipliers(step=0.0, damping=0.0, values=defaultdict(lambda: weight))


def _clamp(violation: float) -> float:
    return min(max(violation, -CLAMP), CLAMP)
