"""A search's model calls on each device, alone and pooled, with random weights: no download."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import Tensor

from ..devices import choose_device
from ..generators.codes import encode_codes
from ..models import Choices, Models
from ..pooling import WIDTH, together
from ..pretrained import WEIGHTS, quieten_loading
from .bench import Bench, Report
from .standins import standing_in

ROWS, TOKENS = 8, 12


def workload(models: Models, source: str, texts: list[str]) -> dict[str, Tensor]:
    """One iteration's calls. A random model never ends a sentence, so it reads fixed ones."""
    model, panel = models.generator.condition(source), models.panel()
    tokens = (model.tokens(source) * TOKENS)[:TOKENS]
    rows, _ = model.read([[]] * len(texts), encode_codes([{}] * len(texts), models.device))
    for token in tokens:
        rows.tokens = [[*written, token] for written in rows.tokens]
        log_probs = model.advance(rows)
    outputs = {
        "log-probabilities": log_probs,
        "nll": model.nll(texts),
        "scores": torch.tensor([[*each.values()] for each in panel.score(texts, source)]),
        "meaning": torch.tensor(models.meaning.doubts(source, texts)),
        "gradient": models.critics.gradients(source, texts[:1], "formality")[0].vectors,
    }
    return {name: each.float().cpu() for name, each in outputs.items()}


def _milliseconds(calls: list[Callable[[], object]]) -> float:
    together(calls)
    began = time.perf_counter()
    together(calls)
    return round(1000 * (time.perf_counter() - began) / len(calls), 1)


def report(bench: Bench) -> Report:
    texts, report = [each.text for each in bench.examples()], {}
    quieten_loading()
    with TemporaryDirectory() as folder, standing_in(Path(folder), texts):
        for device in dict.fromkeys([choose_device("cpu"), choose_device()]):
            models = Models(WEIGHTS, device, Choices())
            calls: list[Callable[[], object]] = [
                partial(workload, models, texts[at], texts[at : at + ROWS]) for at in range(WIDTH)
            ]
            alone = sum(_milliseconds([call]) for call in calls) / len(calls)
            report[str(device)] = {"ms alone": round(alone, 1), "ms pooled": _milliseconds(calls)}
    return report
