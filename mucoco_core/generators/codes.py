"""How G is told what is wanted: control codes for the paraphraser, and words for other models."""

import torch
from torch import Tensor

from ..bounds import CLASSIFIED, Bound

# The score that text written under each code is meant to have.
LEVELS = {
    "formality": (0.08, 0.47, 0.8, 0.94),
    "sentiment": (1.1, 1.7, 3.0, 4.3, 4.9),
    "age": (0.1, 0.9),
}
SLOTS = [(name, level) for name, scores in LEVELS.items() for level in range(len(scores))]
WORDING = {  # for at most, and for at least
    "formality": ("casual, like a text message", "formal, like a business letter"),
    "sentiment": ("very negative", "very positive"),
    "age": ("worded as a young person would", "worded as an older person would"),
}

Code = dict[str, int]  # attribute -> index into its levels; an absent attribute is left as it is


def encode_codes(codes: list[Code], device: torch.device) -> Tensor:
    rows = [[float(code.get(name) == level) for name, level in SLOTS] for code in codes]
    return torch.tensor(rows, device=device)  # (codes, slots)


def describe(bounds: list[Bound]) -> str:
    """The request as a prompt's `{style}`. A classifier is described by its name."""
    phrases = [
        WORDING.get(bound.name, (f"not {bound.name}", bound.name))[bound.sign > 0]
        for bound in bounds
        if bound.name in WORDING or bound.kind in CLASSIFIED
    ]
    return f"so that it is {' and '.join(phrases)}" if phrases else ""
