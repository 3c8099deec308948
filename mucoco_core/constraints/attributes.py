"""The attribute critics: formality, sentiment and age from one encoder pass."""

from pathlib import Path

import torch
from torch import Tensor, nn

from ..packed import place
from ..pretrained import CRITIC_BASE, load_delta, merge_delta
from .base import Differentiable
from .encoder import Pieces, SentenceEncoder


def interpolate(values: Tensor, knots: Tensor) -> Tensor:
    """A rising piecewise-linear map through `knots`, (2, points), continued past both ends."""
    inputs, outputs = knots
    right = torch.searchsorted(inputs, values.detach().contiguous()).clamp(1, len(inputs) - 1)
    slopes = outputs.diff() / inputs.diff()
    return outputs[right - 1] + slopes[right - 1] * (values - inputs[right - 1])


def stars_logit(logits: Tensor) -> Tensor:
    """The logit of (expected stars - 1) / 4, from five class logits."""
    shares = torch.linspace(0, 1, 5, device=logits.device)
    return (logits.softmax(-1) @ shares).logit(eps=1e-6)


class Attributes(nn.Module, Differentiable):
    names = ("formality", "sentiment", "age")
    encoder: SentenceEncoder
    formality_knots: Tensor
    age_knots: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.encoder = SentenceEncoder(CRITIC_BASE)
        self.heads = nn.Linear(self.encoder.width, 7)  # formality, age, five stars
        self.prefix_heads = nn.Linear(self.encoder.width, 3)  # FUDGE's forecast of the raw values
        self.register_buffer("formality_knots", torch.zeros(2, 5))
        self.register_buffer("age_knots", torch.zeros(2, 9))

    @classmethod
    def load(cls, weights: Path, device: torch.device) -> "Attributes":
        critics = cls().requires_grad_(False)
        merge_delta(critics, load_delta(weights / "critics.safetensors"))
        place(critics.to(device).encoder, device)
        return critics

    def raw(self, sources: list[str], pieces: Pieces, embeddings: Tensor) -> Tensor:
        outputs = self.heads(self.encoder(pieces, embeddings))  # (texts, 7)
        formality = interpolate(outputs[:, 0], self.formality_knots)
        age = interpolate(outputs[:, 1], self.age_knots)
        return torch.stack([formality, stars_logit(outputs[:, 2:]), age], dim=1)

    @torch.no_grad()
    def forecast(self, prefixes: list[str]) -> Tensor:
        """The raw values expected once each prefix is a whole sentence, (prefixes, names)."""
        return self.prefix_heads(self.encoder.embed(prefixes))
