"""What a rewrite must copy exactly: links, handles, code, symbols and pinned words."""

import re
from collections.abc import Iterable

VERBATIM = re.compile(
    r"`[^`]+`|!?\[[^\]]*\]\([^)\s]+\)|(?:https?://|www\.)\S*[^\s.,;:!?)\]\"'”’»]"
    r"|(?<![\w.+-])[\w.+-]*@\w+(?:[.-]\w+)*|#[^\W\d]\w*"
    r"|(?<![\w-])[\w-]+\.(?:com|org|net|io|pdf|docx?|xlsx?|csv|txt|py|html?)\b"
    r"|\b\w+_\w+\b|<[/|]?\w+\|?>"
    r"|\*\*[^*]+\*\*|(?<![\w*])\*\w[^*]*\*(?!\w)|(?<!\w)_\w[^_]*_(?!\w)|\{\{?\w+\}\}?"
    r"|(?<!\S)(?:--[a-z][\w-]+|(?:~|\.{0,2})/[\w.-]+(?:/[\w.-]*\w)+|[A-Z]:\\\S*\w)"
)
SYMBOL = re.compile(r"[^\x00-\x7f‘’“”–—…«»\s]|\$")  # emoji, accents, currencies, other scripts
EMOJI = re.compile(r"[\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]+")


def unshout(text: str) -> str:
    """A text in capitals, in lower case but for its links and code."""
    if not VERBATIM.sub("", text).isupper():
        return text
    return re.sub(f"({VERBATIM.pattern})|.", lambda match: match[1] or match[0].lower(), text)


def _whole(phrase: str) -> str:
    words = (re.sub("['’]", "['’]", re.escape(word)) for word in phrase.split())
    return r"(?<!\w)" + r"\s+".join(words) + r"(?!\w)"


def find_pins(source: str, words: Iterable[str]) -> list[str]:
    """The pinned words that the source holds, as it spells them."""
    matches = (re.search(_whole(word), source, re.IGNORECASE) for word in words)
    return [match[0] for match in matches if match]


def holds(text: str, pin: str) -> bool:
    """Only the case of a pin's first letter may change, as it does at the start of a sentence."""
    return any(re.search(_whole(each), text) for each in (pin, pin[0].swapcase() + pin[1:]))
