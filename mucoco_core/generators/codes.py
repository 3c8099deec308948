"""Control codes: the level of each attribute that the paraphraser is asked to write at."""

import torch
from torch import Tensor

# The score that text written under each code is meant to have.
LEVELS = {
    "formality": (0.08, 0.47, 0.8, 0.94),
    "sentiment": (1.1, 1.7, 3.0, 4.3, 4.9),
    "age": (0.1, 0.9),
}
SLOTS = [(name, level) for name, scores in LEVELS.items() for level in range(len(scores))]

Code = dict[str, int]  # attribute -> index into its levels; an absent attribute is left as it is


def encode_codes(codes: list[Code], device: torch.device) -> Tensor:
    rows = [[float(code.get(name) == level) for name, level in SLOTS] for code in codes]
    return torch.tensor(rows, device=device)  # (codes, slots)
