"""Applies every guard to the candidates for one source."""

from dataclasses import dataclass
from functools import cached_property

from ..archive import Candidate
from ..glossary import Glossary
from ..verbatim import holds
from .crossing import translation_faults
from .guards import drifts, glossed_faults
from .meaning import MeaningCritic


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

    def judge(self, candidates: list[Candidate]) -> dict[str, tuple[str, ...]]:
        """The faults of each text. Only one with no other is put to the meaning critic."""
        faults = {each.text: self._cheap_faults(each) for each in candidates}
        clean = [text for text, own in faults.items() if not own]
        if clean and "english" not in self.start_faults:
            kept = self.meaning.keeps_meaning(self.glossed, clean)
            faults |= {text: ["meaning"] for text, ok in zip(clean, kept, strict=True) if not ok}
        return {text: tuple(own) for text, own in faults.items()}
