"""Applies every guard to the candidates for one source."""

from dataclasses import dataclass, replace
from functools import cached_property

from ..archive import Candidate
from ..glossary import Glossary
from ..verbatim import holds
from .crossing import translation_faults
from .guards import drifts, glossed_faults
from .meaning import MeaningCritic

MOST_DOUBT = 0.7


@dataclass
class Referee:
    start: Candidate  # the source, or its plain translation
    original: str  # what was translated, if anything
    pins: list[str]
    ceiling: float
    glossary: Glossary
    meaning: MeaningCritic

    @cached_property
    def start_faults(self) -> list[str]:
        return self._own_faults(self.start.text)

    @cached_property
    def glossed(self) -> str:
        return self.glossary.annotate(self.start.text)

    def loses_pin(self, text: str) -> bool:
        return any(not holds(text, pin) for pin in self.pins)

    def _own_faults(self, text: str) -> list[str]:
        """Those that even the starting sentence can have."""
        crossing = (
            translation_faults(self.original, text, self.glossary.lexicon) if self.original else []
        )
        return crossing + ["keep_words"] * self.loses_pin(text)

    def _cheap_faults(self, candidate: Candidate) -> list[str]:
        text, scores, nll = candidate.text, candidate.scores, candidate.nll
        faults = glossed_faults(self.start.text, text, self.glossary)
        if self.original:  # the plain translation is no standard where it is at fault itself
            excused = ("terms", "verbatim", *self.start_faults)
            faults = [each for each in faults if each not in excused]
        failed = {"sentiment": drifts(self.start.scores, scores), "fluency": nll > self.ceiling}
        faults += [name for name, fails in failed.items() if fails]
        return list(dict.fromkeys(self._own_faults(text) + faults))

    def judge(self, candidates: list[Candidate]) -> list[Candidate]:
        """The candidates with their faults. Only one with none is put to the meaning critic."""
        judged = {c.text: replace(c, faults=tuple(self._cheap_faults(c))) for c in candidates}
        clean = [text for text, each in judged.items() if not each.faults]
        if clean and "english" not in self.start_faults:
            for text, doubt in zip(clean, self.meaning.doubts(self.glossed, clean), strict=True):
                faults = ("meaning",) * (doubt > MOST_DOUBT)
                judged[text] = replace(judged[text], faults=faults, doubt=doubt)
        return list(judged.values())
