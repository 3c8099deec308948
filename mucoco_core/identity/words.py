"""Text as lower-case words and punctuation (`i did n't .`), and back."""

import re

TOKEN = re.compile(
    r"(?:https?://|www\.)\S*\w|[\w.+-]*@\w+(?:\.\w+)*"
    r"|\w+(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|\d+(?:[.,:]\d+)+|\w+(?:-\w+)*|\.{2,}|``|''|\S"
)


def cased_tokens(text: str) -> list[str]:
    return TOKEN.findall(text.replace("’", "'").replace("N'T", "n't"))


def tokenise(text: str) -> list[str]:
    return cased_tokens(text.lower())


def detokenise(text: str) -> str:
    """Undo the spacing and lower-casing of tokenised text."""
    text = re.sub(r" (n't|'(?:s|m|d|t|re|ve|ll)\b|[.,!?;:%)])", r"\1", text)
    text = re.sub(r"([($]) ", r"\1", text).replace("`` ", '"').replace(" ''", '"')
    text = re.sub(r"\bi\b", "I", text)
    return text[:1].upper() + text[1:]


def join_words(words: list[str]) -> str:
    return detokenise(" ".join(words))
