"""Which control codes to propose under, for a request."""

from itertools import product

import torch
from torch import Tensor

from ..bounds import OWN, Bound, Scores
from ..generators.codes import LEVELS, Code, encode_codes
from .search import Search

STRONGER = 1.5  # a code scaled past its training strength writes further along its attribute
WEAKER = (0.4, 0.65)
PROBES = {"formality": (0, 2, 3), "sentiment": (0, 4), "age": (0, 1)}


def _levels(name: str, bounds: list[Bound], source: Scores) -> list[int | None]:
    """The levels worth trying, likeliest first. None leaves the attribute as it is."""
    own = [bound for bound in bounds if bound.name == name]

    def distance(level: int) -> tuple[float, float]:
        score = LEVELS[name][level]
        return sum(bound.shortfall({name: score}) for bound in own), abs(score - source[name])

    ranked = sorted(range(len(LEVELS[name])), key=distance)
    levels = ranked[:1] + [level for level in ranked[1:2] if distance(level)[0] < 0.35]
    if any(bound.shortfall(source) for bound in own):
        return [*levels]
    # Changing one attribute can move another out of its bounds, but an opinion is left alone.
    return [None, levels[0]] if own and name != "sentiment" else [None]


def _probes(bounds: list[Bound], source: Scores) -> list[Code]:
    """No code is known to meet a user's own constraint, so each free attribute is tried."""
    if not any(bound.kind in OWN and bound.shortfall(source) for bound in bounds):
        return []
    bounded = {bound.name for bound in bounds}
    return [{name: level} for name in LEVELS if name not in bounded for level in PROBES[name]]


def promising_codes(search: Search, bounds: list[Bound]) -> Tensor:
    """Codes from likeliest to least, then the same scaled, then any probes, (codes, slots)."""
    device = search.model.device
    if not search.model.coded:
        return encode_codes([{}], device)
    choices = [list(enumerate(_levels(name, bounds, search.source.scores))) for name in LEVELS]
    combinations = sorted(product(*choices), key=lambda picks: sum(rank for rank, _ in picks))
    codes: list[Code] = [
        {name: level for name, (_, level) in zip(LEVELS, picks, strict=True) if level is not None}
        for picks in combinations[:4]
    ]
    probes = [codes[0] | probe for probe in _probes(bounds, search.source.scores)]
    # A translation should stay near the translator's own words.
    strengths = (1, *WEAKER, STRONGER) if search.translating else (1, STRONGER)
    scaled = [encode_codes(codes, device) * strength for strength in strengths]
    return torch.cat(scaled + [encode_codes(probes, device)] * bool(probes))


def tile(codes: Tensor, rows: int) -> Tensor:
    return codes[[row % len(codes) for row in range(rows)]]
