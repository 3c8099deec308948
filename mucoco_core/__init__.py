"""Rewrite text to meet thresholds on formality, sentiment, age and similarity."""

from typing import TYPE_CHECKING, Any

from .archive import Candidate
from .result import Paragraph, Result, Sentence, Step

if TYPE_CHECKING:
    from .rewriter import Rewriter

__all__ = ["Candidate", "Paragraph", "Result", "Rewriter", "Sentence", "Step"]


def __getattr__(name: str) -> Any:
    """Import torch only when the Rewriter is wanted."""
    if name == "Rewriter":
        from .rewriter import Rewriter

        return Rewriter
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
