"""How much a request may ask for, and the checks on its text. Imports no model."""

import re
import unicodedata

MAX_CHARACTERS = 10_000
MAX_SENTENCES = 200
LONGEST_REWRITTEN = 200  # tokens in a sentence; a longer one comes back unchanged
MAX_TOKENS = 500  # in anything that is scored as one piece
MAX_ITERATIONS = 300
MAX_SEED = 2**32 - 1


def check_seed(seed: object) -> None:
    if not isinstance(seed, int) or not 0 <= seed <= MAX_SEED:
        raise ValueError(f"The seed must be a whole number from 0 to {MAX_SEED}.")


def tidy_text(text: str) -> str:
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))


def check_text(text: object) -> str:
    """Return the text in normal form, or raise `ValueError` with the cause."""
    if not isinstance(text, str):
        raise ValueError(f"The text must be a string, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(
            f"The text is too long: {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Rewrite it in parts."
        )
    text = tidy_text(text)
    if not text.strip():
        raise ValueError("The text is empty. Type a sentence to rewrite.")
    if re.search(r"[\ud800-\udfff]", text):
        raise ValueError("The text holds bytes that are not valid Unicode.")
    return text
