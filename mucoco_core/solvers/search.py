"""One source under search: scores each text once, and keeps each gradient."""

import math
import re
from collections import ChainMap
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import torch
from torch import Tensor

from ..archive import Archive, Candidate
from ..bounds import UNCHANGED, Bound, kept
from ..constraints.base import Differentiable, Gradient
from ..constraints.bridge import carry
from ..constraints.referee import Referee
from ..generators.base import Conditioned, Tokens
from ..generators.codes import describe
from ..generators.decoding import Chooser, greedy, pinning
from ..models import Models
from ..request import Request
from ..result import Step
from ..verbatim import EMOJI, VERBATIM, find_pins
from .lagrangian import Multipliers, Violations

SCORING_BATCH = 16


def violations(bounds: list[Bound], candidate: Candidate) -> Violations:
    return {bound.key: bound.violation(candidate.scores) for bound in bounds}


def _shortest_first(text: str) -> tuple[int, str]:
    return len(text), text


class Search:
    """`objective` gives `nll`, and `model` proposes. They differ only after `restyle`."""

    def __init__(
        self,
        models: Models,
        text: str,
        bounds: list[Bound],
        request: Request,
        known: list[Candidate],
    ) -> None:
        self.models, self.original, self.style = models, text, describe(bounds)
        self.panel = models.panel(request.translate, kept(bounds))
        self.step = 0  # stamped on the candidates found next
        self.found: dict[str, Candidate] = {}
        self.unsettled: dict[str, Candidate] = {}
        # A resumed search must not draw the same samples again.
        self.rng = torch.Generator().manual_seed(request.seed + len(known))
        self._gradients: dict[tuple[str, str], Gradient] = {}
        self.objective: Conditioned
        if request.translate:
            self.objective = translations = models.translator.condition(text)
            starts = (
                [known[0].text] if known else [*map(self._ended, translations.beams())] or [text]
            )
        else:
            self.objective, starts = models.generator.condition(text, self.style), [text]
        self.model, self.translating = self.objective, request.translate
        self._begin(starts[0], find_pins(text, request.keep_words))
        self._resume(known)
        self.consider(starts[1:])

    def _begin(self, start: str, pins: list[str]) -> None:
        (scores,) = self.panel.score([start], self.original, start)
        if not self.translating:
            scores |= UNCHANGED
        first = Candidate(start, scores, self.objective.nll([start]).item(), 0)
        self.referee = Referee(
            first, self.original * self.translating, pins, self.objective.ceiling(first.nll),
            self.models.glossary, self.models.meaning,
        )  # fmt: skip
        self.found[start] = self.source = replace(first, faults=(*self.referee.start_faults,))
        self.pins = [*dict.fromkeys(pins + VERBATIM.findall(start) + EMOJI.findall(start))]

    def _resume(self, known: list[Candidate]) -> None:
        """Candidates from a request with other scores or pins are judged again."""
        stale = []
        for each in known:
            same_pins = self.referee.loses_pin(each.text) == ("keep_words" in each.faults)
            if same_pins and each.scores.keys() == self.source.scores.keys():
                self.found[each.text] = each
            else:
                stale.append(each)
        for old, new in zip(stale, self.consider(each.text for each in stale), strict=True):
            self.found[old.text] = replace(new, step=old.step)
        self.source = self.found[self.source.text]

    def restyle(self, bounds: list[Bound]) -> None:
        """Let the paraphraser propose, if a translation misses more than closeness."""
        missed = {bound.name for bound in bounds if bound.shortfall(self.source.scores)}
        if self.translating and missed - {"similarity", "wmd"}:
            self.model = self.models.generator.condition(self.source.text, self.style)

    def archive(self, bounds: list[Bound]) -> Archive:
        return Archive(list(self.found.values()), bounds)

    def chooser(self, choose: Chooser = greedy) -> Chooser:
        return pinning(self.model, self.pins, choose)

    def text_of(self, tokens: Tokens) -> str:
        return self._ended(self.model.text(tokens))

    def _ended(self, text: str) -> str:
        """A line that leads on to the next still ends in its comma or colon."""
        ending = self.original[-1]
        return text.rstrip(".!,:;") + ending if text and ending in ",:;" else text

    def evaluate(self, outputs: list[Tokens]) -> list[Candidate]:
        return self.consider(map(self.text_of, outputs))

    def consider(self, texts: Iterable[str]) -> list[Candidate]:
        """Score texts exactly, and archive them. Empty ones are left out."""
        texts = [text for text in texts if text]
        self.glance(texts)
        self.settle()
        return [self.found[text] for text in texts]

    def glance(self, texts: list[str]) -> list[Candidate]:
        """Only the constraints' scores. A new text has no `nll` or faults until `settle`."""
        seen = ChainMap(self.found, self.unsettled)
        if new := sorted({text for text in texts if text not in seen}, key=_shortest_first):
            scores = self.panel.score(new, self.original, self.source.text)
            for text, own in zip(new, scores, strict=True):
                self.unsettled[text] = Candidate(text, own, math.nan, self.step)
        return [seen[text] for text in texts]

    def settle(self) -> None:
        """Archive the texts that were glanced at."""
        while texts := list(islice(self.unsettled, SCORING_BATCH)):
            nlls = self.objective.nll(texts).tolist()
            batch = [
                replace(self.unsettled.pop(text), nll=nll)
                for text, nll in zip(texts, nlls, strict=True)
            ]
            self.found |= {each.text: each for each in self.referee.judge(batch)}

    def smooth(self, bounds: list[Bound]) -> list[Bound]:
        """The bounds that have a gradient."""
        return [b for b in bounds if isinstance(self.panel.by_name[b.name], Differentiable)]

    def _constraint(self, bound: Bound) -> Differentiable:
        constraint = self.panel.by_name[bound.name]
        assert isinstance(constraint, Differentiable)
        return constraint

    def gradients(self, bound: Bound, texts: list[str]) -> list[Gradient]:
        """The gradient of the bound's raw value at each text."""
        name = bound.name
        if new := [text for text in dict.fromkeys(texts) if (name, text) not in self._gradients]:
            gradients = self._constraint(bound).gradients(self.original, new, name)
            self._gradients.update(zip([(name, text) for text in new], gradients, strict=True))
        return [self._gradients[name, text] for text in texts]

    def forget(self) -> None:
        """Drop the gradients and the source's encoding, to time a run that caches nothing."""
        self._gradients.clear()
        self.model = self.objective = self.models.generator.condition(self.original, self.style)

    def slope(self, bound: Bound, tokens: Tokens) -> Tensor:
        """The gradient of the bound's violation at each of G's positions, (tokens, width)."""
        (gradient,) = self.gradients(bound, [self.text_of(tokens)])
        return -bound.sign / bound.scale.spread * carry(gradient, self.model.spans(tokens))

    def embed(self, bound: Bound, tokens: list[int]) -> Tensor:
        """G's tokens in the space that `slope` lives in, (tokens, width)."""
        return self.models.bridge(self._constraint(bound).encoder, self.model.spell).embed(tokens)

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
