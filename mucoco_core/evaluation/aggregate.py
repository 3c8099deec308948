"""DCT-ARAE's measure: AGG, the mean over sentences of ACC times SIM times FL."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from .judges import Judges, fit_classifier

Parts = dict[str, np.ndarray]


def sentence_scores(right: np.ndarray, similar: np.ndarray, fluent: np.ndarray | None) -> Parts:
    """Each measure for each sentence. Where fluency is not judged, it counts as 1."""
    parts = {"ACC": right, "SIM": similar} | ({} if fluent is None else {"FL": fluent})
    return parts | {"AGG": np.prod(list(parts.values()), axis=0)}


def dev_judge(
    data: Path | None, checkpoints: Path, device: torch.device, domains: list[list[str]]
) -> Callable[[list[str], list[str], list[int]], dict[str, float]]:
    """Judge transfers between two domains. FL needs CoLA, which is in `data`."""
    judges = Judges(data or Path(), checkpoints, device)
    labels = [side for side, texts in enumerate(domains) for _ in texts]
    classifier = fit_classifier(domains[0] + domains[1], labels)

    def judge(sources: list[str], outputs: list[str], wanted: list[int]) -> dict[str, float]:
        parts = sentence_scores(
            classifier.predict(outputs) == wanted,
            judges.similarity(sources, outputs),
            judges.acceptable(outputs) if data else None,
        )
        return {name: 100 * float(values.mean()) for name, values in parts.items()}

    return judge
