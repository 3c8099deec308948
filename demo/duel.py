"""DCT-ARAE and the guided solver flip the same sentence."""

import time
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from .controls import Controls
from .jobs import Flip

if TYPE_CHECKING:
    from mucoco_core import Rewriter
    from mucoco_core.arae.transfer import Transferrer


class Duel:
    def __init__(self, rewriter: "Rewriter") -> None:
        self.rewriter = rewriter

    @cached_property
    def arae(self) -> "Transferrer":
        from mucoco_core.arae.transfer import Transferrer

        return Transferrer.load()

    def run(self, controls: Controls) -> Iterator[Flip]:
        """The controls hold the text, and the direction as a bound on sentiment."""
        text, request = controls.text, controls.request
        checked, _ = self.arae.compare([text], [text])  # also loads the parser, untimed
        began = time.perf_counter()
        moved = self.arae.transfer(text, "positive" if request[0] else "negative")
        seconds, stars = time.perf_counter() - began, self.rewriter.score(moved.text)["sentiment"]
        unknown = f"Outside its vocabulary: {', '.join(moved.unknown)}. " * bool(moved.unknown)
        note = unknown + moved.note
        yield Flip("DCT-ARAE", text, moved.text, stars, moved.kept, note, seconds, 0)
        for row, (system, keep) in enumerate({"Guided": [], "Guided, keeping": [*checked]}.items()):
            began = time.perf_counter()
            result = self.rewriter.rewrite(text, *request, keep=keep)
            seconds, sentences = time.perf_counter() - began, result.sentences
            kept, _ = self.arae.compare([s.source for s in sentences], [s.text for s in sentences])
            note = "" if result.satisfied else f"Missed: {', '.join(result.missed)}"
            stars = result.scores["sentiment"]
            yield Flip(system, text, result.text, stars, kept, note, seconds, row + 1)
