"""The constraints of one request, which together give every score of a text."""

from ..bounds import Kinds, Scores, scale_of
from .base import Constraint


class Panel:
    def __init__(self, constraints: list[Constraint], kinds: Kinds) -> None:
        self.constraints = constraints
        self.by_name = {name: each for each in constraints for name in each.names}
        self.scales = {name: scale_of(name, kinds) for name in self.by_name}

    def score(self, texts: list[str], source: str, start: str | None = None) -> list[Scores]:
        """`start` is the plain translation of a source, which identity is then measured from."""
        scores: list[Scores] = [{} for _ in texts]
        for each in self.constraints:
            raws = each.values(start if start and each.monolingual else source, texts).tolist()
            for own, row in zip(scores, raws, strict=True):
                own |= {
                    n: self.scales[n].score(raw) for n, raw in zip(each.names, row, strict=True)
                }
        return scores
