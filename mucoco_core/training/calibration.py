"""After training: put the critics' outputs on the scales that users see, and fit FUDGE's heads."""

import random

import torch
from scipy.special import logit
from torch import Tensor

from ..batching import in_batches
from ..constraints.attributes import Attributes
from .ladders import CHAT, FORMAL, PLAIN, VERY_FORMAL, Ladders
from .loop import take

# This share of this rung's sentences score below this formality.
ANCHORS = [
    (CHAT, 0.5, 0.08),
    (PLAIN, 0.5, 0.48),
    (FORMAL, 0.04, 0.7),
    (FORMAL, 0.5, 0.81),
    (VERY_FORMAL, 0.5, 0.93),
]
AGE_RANKS = (0.01, 0.04, 0.12, 0.3, 0.5, 0.7, 0.88, 0.96, 0.99)
PREFIXES = 12_000
RIDGE = 1.0


def _features(critics: Attributes, texts: list[str]) -> Tensor:
    return in_batches(critics.encoder.embed, texts)


def calibrate(critics: Attributes, ladders: Ladders, blog_sentences: list[str]) -> None:
    """Formality: the rungs land on ANCHORS. Age: a rank among reference sentences.

    The references are blog sentences and age ladders, ranked on each side of the blogs' median.
    """
    rungs = zip(*ladders["formality"], strict=True)
    outputs = [critics.heads(_features(critics, list(texts)))[:, 0] for texts in rungs]
    knots = [(outputs[rung].quantile(share).item(), logit(score)) for rung, share, score in ANCHORS]
    critics.formality_knots.copy_(torch.tensor(knots).T.sort().values)

    blogs = critics.heads(_features(critics, blog_sentences))[:, 1]
    voices = [rung for ladder in ladders["age"] for rung in ladder]
    voiced = critics.heads(_features(critics, voices))[:, 1]
    ages, middle = torch.cat([blogs[: len(voiced)], voiced]), blogs.median()
    ranks = ages.new_tensor(AGE_RANKS)
    below = ages[ages < middle].quantile(ranks[ranks < 0.5] * 2)
    above = ages[ages > middle].quantile(ranks[ranks > 0.5] * 2 - 1)
    critics.age_knots.copy_(torch.stack([torch.cat([below, middle[None], above]), ranks.logit()]))


def fit_prefix_heads(critics: Attributes, ladders: Ladders, rng: random.Random) -> None:
    """Ridge regression from the encoding of a prefix to the raw values of its whole sentence."""
    rungs = [rung for group in ladders.values() for ladder in group for rung in ladder]
    texts = take(rungs, PREFIXES, rng)
    prefixes = [" ".join(text.split()[: rng.randint(1, len(text.split()))]) for text in texts]
    inputs = torch.nn.functional.pad(_features(critics, prefixes), (0, 1), value=1.0)
    targets = in_batches(lambda batch: critics.values("", batch), texts)
    gram = inputs.T @ inputs + RIDGE * torch.eye(inputs.shape[1], device=inputs.device)
    solution = torch.linalg.solve(gram, inputs.T @ targets)  # (width + 1, names)
    critics.prefix_heads.weight.copy_(solution[:-1].T)
    critics.prefix_heads.bias.copy_(solution[-1])
