"""Which control codes to propose under, for a request."""

from itertools import product

from torch import Tensor

from ..bounds import Bound, Scores
from ..generators.codes import LEVELS, Code, encode_codes
from .search import Search

STRONGER = 1.5  # a code scaled past its training strength writes further along its attribute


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


def promising_codes(search: Search, bounds: list[Bound]) -> Tensor:
    """Codes from likeliest to least, then the same scaled up, (codes, slots)."""
    choices = [list(enumerate(_levels(name, bounds, search.source.scores))) for name in LEVELS]
    combinations = sorted(product(*choices), key=lambda picks: sum(rank for rank, _ in picks))
    codes: list[Code] = [
        {name: level for name, (_, level) in zip(LEVELS, picks, strict=True) if level is not None}
        for picks in combinations[:4]
    ]
    encoded = encode_codes(codes, search.model.device)
    return (
        encoded.repeat(2, 1)
        * encoded.new_tensor([1, STRONGER]).repeat_interleave(len(codes))[:, None]
    )
