import pytest
import torch

from mucoco_core.solvers.lagrangian import Multipliers, fixed_weights
from mucoco_core.solvers.simplex import Row


def descend(multipliers):
    """Minimise (x - 2)^2 + (y - 1)^2 subject to x + y <= 1 and x <= 5."""
    x = y = 0.0
    for _ in range(3000):
        violations = {"sum": x + y - 1, "slack": x - 5}
        weights = multipliers.weights(violations)
        x -= 0.02 * (2 * (x - 2) + weights["sum"] + weights["slack"])
        y -= 0.02 * (2 * (y - 1) + weights["sum"])
        multipliers.update(violations)
    return x, y


def test_multipliers_reach_the_closed_form_answer():
    multipliers = Multipliers(step=0.05, damping=1.0)
    assert descend(multipliers) == pytest.approx((1, 0), abs=1e-4)
    assert multipliers.values == pytest.approx({"sum": 2, "slack": 0}, abs=1e-4)


def test_fixed_weights_stop_at_their_own_optimum_and_miss_the_bound():
    assert descend(fixed_weights(0.5)) == pytest.approx((1.5, 0.75), abs=1e-4)


@pytest.mark.parametrize("violation", [-1.5, -0.2, 0.3, 1.2])
def test_the_weight_is_the_slope_of_the_penalty(violation):
    multipliers = Multipliers(step=1.0, damping=2.0)
    multipliers.update({"g": 0.7})
    low, high = (multipliers.penalty({"g": violation + shift}) for shift in (-1e-5, 1e-5))
    assert (high - low) / 2e-5 == pytest.approx(multipliers.weights({"g": violation})["g"])


def test_the_exponentiated_step_stays_on_the_simplex():
    row = Row(torch.zeros(1, 3), fixed_weights(0))
    gradient = torch.tensor([[0.01, 0.0, -0.02]])
    row.descend(gradient)
    expected = (-50 * gradient).exp() / 3
    assert torch.allclose(row.logits.softmax(-1), expected / expected.sum())
