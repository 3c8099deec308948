"""Rewrite text to meet thresholds on formality, sentiment, age and similarity."""

from typing import TYPE_CHECKING, Any

from .archive import Candidate
from .result import Result, Step

if TYPE_CHECKING:
    from .rewriter import Rewriter

__all__ = ["Candidate", "Result", "Rewriter", "Step"]


def __getattr__(name: str) -> Any:
    """Import torch only when the Rewriter is wanted."""
    if name == "Rewriter":
        from .rewriter import Rewriter

        return Rewriter
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
