"""One source under search: scores each text once, and keeps each gradient."""

import re
from collections.abc import Iterable

import torch
from torch import Tensor

from ..archive import Archive, Candidate
from ..bounds import SCALES, Bound
from ..constraints.base import Gradient
from ..constraints.bridge import carry
from ..constraints.guards import score_faults, text_faults
from ..generators.paraphraser import Conditioned, Tokens
from ..models import Models
from ..result import Step
from .lagrangian import Multipliers, Violations

SCORING_BATCH = 16


def violations(bounds: list[Bound], candidate: Candidate) -> Violations:
    return {bound.key: bound.violation(candidate.scores) for bound in bounds}


class Search:
    def __init__(self, models: Models, source: str, seed: int, known: Iterable[Candidate]) -> None:
        self.models, self.text_of = models, models.generator.text
        self.model = Conditioned(models.generator, source)
        self.step = 0  # stamped on the candidates found next
        self.found = {candidate.text: candidate for candidate in known}
        # A resumed search must not draw the same samples again.
        self.rng = torch.Generator().manual_seed(seed + len(self.found))
        self._gradients: dict[tuple[str, str], Gradient] = {}
        if source not in self.found:
            # Exact, so that rounding cannot make the source miss `similarity >= 1`.
            scores = models.score([source])[0] | {"similarity": 1.0, "wmd": 0.0}
            self.found[source] = Candidate(source, scores, self.model.nll([source]).item(), 0)
        self.source = self.found[source]

    def archive(self, bounds: list[Bound]) -> Archive:
        return Archive(list(self.found.values()), bounds)

    def evaluate(self, outputs: list[Tokens]) -> list[Candidate]:
        """Score outputs exactly as text, and archive them. Empty ones are left out."""
        texts = [text for text in map(self.text_of, outputs) if text]
        new = sorted({text for text in texts if text not in self.found}, key=lambda t: (len(t), t))
        for start in range(0, len(new), SCORING_BATCH):
            self._score(new[start : start + SCORING_BATCH])
        return [self.found[text] for text in texts]

    def _score(self, texts: list[str]) -> None:
        source = self.source
        scored = zip(
            self.models.score(texts, source.text), self.model.nll(texts).tolist(), strict=True
        )
        for text, (scores, nll) in zip(texts, scored, strict=True):
            faults = text_faults(source.text, text, self.models.lexicon)
            faults += score_faults(source.scores, scores, nll)
            self.found[text] = Candidate(text, scores, nll, self.step, tuple(faults))

    def gradients(self, bound: Bound, texts: list[str]) -> list[Gradient]:
        """The gradient of the bound's raw value at each text."""
        name = bound.name
        if new := [text for text in dict.fromkeys(texts) if (name, text) not in self._gradients]:
            gradients = self.models.by_name[name].gradients(self.source.text, new, name)
            self._gradients.update(zip([(name, text) for text in new], gradients, strict=True))
        return [self._gradients[name, text] for text in texts]

    def forget(self) -> None:
        """Drop the gradients and the source's encoding, to time a run that caches nothing."""
        self._gradients.clear()
        self.model = Conditioned(self.models.generator, self.source.text)

    def slope(self, bound: Bound, tokens: Tokens) -> Tensor:
        """The gradient of the bound's violation at each of G's positions, (tokens, width)."""
        (gradient,) = self.gradients(bound, [self.text_of(tokens)])
        carried = carry(gradient, self.models.generator.spans(tokens))
        return -bound.sign / SCALES[bound.name].spread * carried

    def embed(self, bound: Bound, tokens: list[int]) -> Tensor:
        """G's tokens in the space that `slope` lives in, (tokens, width)."""
        return self.models.bridges[self.models.by_name[bound.name].encoder].embed(tokens)

    def report(
        self, current: Candidate, bounds: list[Bound], multipliers: Multipliers | None = None
    ) -> Step:
        """Describe an iteration. Its pushes come from the gradients already taken."""
        words = [match.span() for match in re.finditer(r"\S+", current.text)]
        pushes = {}
        for bound in bounds:
            if gradient := self._gradients.get((bound.name, current.text)):
                norms = carry(gradient, words).norm(dim=1)
                shares = (norms / norms.max().clamp(min=1e-9)).tolist()
                pushes[bound.key] = [round(share, 2) for share in shares]
        return Step(
            current.text,
            current.scores,
            {bound.key: bound.threshold for bound in bounds},
            {bound.key: multipliers.values[bound.key] if multipliers else 0.0 for bound in bounds},
            pushes,
        )
