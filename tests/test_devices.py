"""Agreement between devices, on random weights of the real shapes, so that nothing downloads."""

from functools import partial

import pytest
import torch

from mucoco_core.evaluation.device import workload
from mucoco_core.evaluation.standins import standing_in
from mucoco_core.models import Choices, Models
from mucoco_core.pooling import together
from mucoco_core.pretrained import WEIGHTS

TEXTS = ["could you send the notes", "Please send me the notes.", "no", "Where are the notes?"]
TOLERANCES = {"log-probabilities": 0.15, "nll": 0.05, "scores": 2e-3, "gradient": 2e-3}


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_pooled_calls_agree_with_lone_ones_on_the_cpu(device, tmp_path):
    with standing_in(tmp_path, TEXTS):
        cpu, other = (Models(WEIGHTS, torch.device(name), Choices()) for name in ("cpu", device))
        alone = [workload(cpu, source, TEXTS) for source in TEXTS]
        pooled = together([partial(workload, other, source, TEXTS) for source in TEXTS])
    for expected, found in zip(alone, pooled, strict=True):
        for name, tolerance in TOLERANCES.items():
            assert torch.allclose(found[name], expected[name], atol=tolerance), name
