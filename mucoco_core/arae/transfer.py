"""Moves a text to the other domain with DCT-ARAE, and says what became of its identity."""

from dataclasses import dataclass
from pathlib import Path

from ..devices import choose_device
from ..identity.classes import CLASSES, classify
from ..identity.words import cased_tokens
from ..layout import find_sentences, replace_spans, unwrap
from ..limits import check_seed, check_text
from ..pretrained import WEIGHTS
from .checkpoint import Checkpoint
from .vocabulary import UNKNOWN

SHIPPED = WEIGHTS / "arae"
MOST_UNKNOWN = 0.35  # of a sentence's words; with more, it is probably in another language
FOREIGN = "A sentence with too many unknown words is left unchanged. "


@dataclass(frozen=True)
class Transfer:
    source: str
    text: str
    kept: dict[str, bool]  # for each constraint of identity, whether every sentence kept it
    unknown: list[str]  # the source's words that are outside the vocabulary, and its lost numbers
    note: str = ""  # why a sentence was left unchanged, or some constraints were not checked


class Transferrer:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint

    @classmethod
    def load(cls, checkpoint: str | Path = SHIPPED, device: str = "cpu") -> "Transferrer":
        return cls(Checkpoint.load(Path(checkpoint), choose_device(device)))

    def transfer(self, text: str, to: str, top_p: float = 0, seed: int = 0) -> Transfer:
        """Transfer each sentence. `top_p` above 0 samples from that nucleus."""
        text = check_text(text)
        check_seed(seed)
        if not (spans := find_sentences(text)):
            raise ValueError("The text has no sentence to transfer.")
        sources = [unwrap(text[start:end]) for start, end in spans]
        moved = zip(sources, self.checkpoint.transfer(sources, to, top_p, seed), strict=True)
        foreign = [each for each in sources if self._is_foreign(each)]
        outputs = [old if old in foreign else new for old, new in moved]
        kept, note = self.compare(sources, outputs)
        note = (FOREIGN * bool(foreign) + note).strip()
        unknown = self.checkpoint.unknown(" ".join(sources), " ".join(outputs))
        return Transfer(text, replace_spans(text, spans, outputs), kept, unknown, note)

    def _is_foreign(self, sentence: str) -> bool:
        words = [word for word in cased_tokens(sentence) if word.isalpha()]
        unknown = self.checkpoint.vocabulary.encode(words).count(UNKNOWN)
        return unknown == len(words) or unknown > max(1, MOST_UNKNOWN * len(words))

    def compare(self, sources: list[str], outputs: list[str]) -> tuple[dict[str, bool], str]:
        """Which constraints were kept. Without spaCy's model, those that need none, and why."""
        texts, markers, note = sources + outputs, self.checkpoint.markers, ""
        try:
            classes = list(classify(texts, markers, tuple(CLASSES)))
        except OSError as error:
            classes, note = list(classify(texts, markers, ("length", "markers"))), str(error)
        pairs = list(zip(classes, classes[len(sources) :], strict=False))
        return {name: all(a[name] == b[name] for a, b in pairs) for name in classes[0]}, note
