"""What a request may ask for, and the checks that enforce it. Imports no model."""

import re
import unicodedata

MAX_WORDS = 100
MAX_CHARACTERS = 700
MAX_TOKENS = 250
MAX_ITERATIONS = 300
MAX_SEED = 2**32 - 1
SCHEDULED_SOLVERS = ("guided", "simplex")
SOLVERS = ("guided", "simplex", "linear", "fudge", "rerank", "unconstrained")


def tidy_text(text: str) -> str:
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff").strip())


def check_text(text: object) -> str:
    """Return the text without outer white space, or raise `ValueError` with the cause."""
    if not isinstance(text, str):
        raise ValueError(f"The text must be a string, not {type(text).__name__}.")
    text = tidy_text(text)
    if not text:
        raise ValueError("The text is empty. Type a sentence to rewrite.")
    if len(text) > MAX_CHARACTERS or len(text.split()) > MAX_WORDS:
        raise ValueError(
            f"The text is too long: {len(text.split())} words, {len(text)} characters. The limit "
            f"is {MAX_WORDS} words and {MAX_CHARACTERS} characters; rewrite it in parts."
        )
    if re.search(r"[\ud800-\udfff]", text):
        raise ValueError("The text holds bytes that are not valid Unicode.")
    return text


def check_settings(solver: str, seed: object, iterations: object, schedule: object) -> None:
    if solver not in SOLVERS:
        raise ValueError(f"Unknown solver {solver!r}. Choose from {', '.join(SOLVERS)}.")
    if not isinstance(seed, int) or not 0 <= seed <= MAX_SEED:
        raise ValueError(f"The seed must be a whole number from 0 to {MAX_SEED}.")
    if iterations is not None and not (
        isinstance(iterations, int) and 0 < iterations <= MAX_ITERATIONS
    ):
        raise ValueError(f"Iterations must be a whole number from 1 to {MAX_ITERATIONS}.")
    if schedule is not None and not (isinstance(schedule, int | float) and 0 <= schedule < 1):
        raise ValueError("The schedule must be a share of the iterations, from 0 to below 1.")
    if schedule is not None and solver not in SCHEDULED_SOLVERS:
        raise ValueError(f"Only {' and '.join(SCHEDULED_SOLVERS)} have a threshold schedule.")
