"""DCT-ARAE's measure: AGG, the mean over sentences of ACC times SIM times FL."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import torch

from .judges import Judges, fit_classifier


def dev_judge(
    data: Path | None, checkpoints: Path, device: torch.device, domains: list[list[str]]
) -> Callable[[list[str], list[str], list[int]], dict[str, float]]:
    """Judge transfers between two domains. FL needs CoLA, so without `data` it counts as 1."""
    judges = Judges(data or Path(), checkpoints, device)
    labels = [side for side, texts in enumerate(domains) for _ in texts]
    classifier = fit_classifier(domains[0] + domains[1], labels)
    anchors = cache(lambda *sources: judges.vectors(list(sources)))

    def judge(sources: list[str], outputs: list[str], wanted: list[int]) -> dict[str, float]:
        parts = {
            "ACC": classifier.predict(outputs) == wanted,
            "SIM": (anchors(*sources) * judges.vectors(outputs)).sum(1),
        } | ({"FL": judges.acceptable(outputs)} if data else {})
        parts["AGG"] = np.prod(list(parts.values()), axis=0)
        return {name: 100 * float(values.mean()) for name, values in parts.items()}

    return judge
