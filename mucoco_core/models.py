"""The loaded models, shared by every search."""

from pathlib import Path

import torch

from .bounds import SCALES, Scores
from .constraints.attributes import Attributes
from .constraints.base import Constraint
from .constraints.bridge import Bridge
from .constraints.guards import Lexicon
from .constraints.usim import Usim
from .constraints.wmd import Wmd
from .generators.paraphraser import Paraphraser
from .pretrained import quieten_loading


class Models:
    def __init__(self, weights: Path, device: torch.device) -> None:
        quieten_loading()
        self.device = device
        self.generator = Paraphraser(weights, device)
        self.critics = Attributes.load(weights, device)
        usim = Usim.load(weights, device)
        self.constraints: list[Constraint] = [self.critics, usim, Wmd(usim.encoder)]
        self.by_name = {name: each for each in self.constraints for name in each.names}
        self.bridges = {
            each.encoder: Bridge(each.encoder, self.generator.spell) for each in self.constraints
        }
        self.lexicon = Lexicon.load(weights)

    def score(self, texts: list[str], source: str | None = None) -> list[Scores]:
        """Score texts in one batch. Without a source, only the attributes can be scored."""
        constraints: list[Constraint] = [self.critics] if source is None else self.constraints
        names = [name for each in constraints for name in each.names]
        raws = torch.cat([each.values(source or "", texts) for each in constraints], dim=1)
        return [
            {name: SCALES[name].score(raw) for name, raw in zip(names, row, strict=True)}
            for row in raws.tolist()
        ]
