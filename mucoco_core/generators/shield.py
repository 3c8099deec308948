"""Carries links, handles and unspellable symbols past a model that would change or drop them."""

from collections.abc import Callable

from ..verbatim import EMOJI, SYMBOL, VERBATIM


class Shield:
    """Items travel as placeholders. Emoji outside the vocabulary move to the end of the text."""

    def __init__(self, source: str, spellable: Callable[[str], bool]) -> None:
        rest = VERBATIM.sub("", source)
        self.emoji = "".join(each for each in EMOJI.findall(rest) if not spellable(each))
        symbols = [each for each in SYMBOL.findall(EMOJI.sub("", rest)) if not each.isalpha()]
        items = {*VERBATIM.findall(source), *(each for each in symbols if not spellable(each))}
        free = (f"X{number}" for number in range(11, 999) if f"X{number}" not in source)
        self.placeholders = dict(
            zip(sorted(items, key=lambda item: (-len(item), item)), free, strict=False)
        )

    def hide(self, text: str) -> str:
        for item, placeholder in self.placeholders.items():
            text = text.replace(item, placeholder)
        return " ".join(text.translate(dict.fromkeys(map(ord, self.emoji))).split())

    def restore(self, text: str) -> str:
        for item, placeholder in reversed(self.placeholders.items()):
            text = text.replace(placeholder, item)
        return f"{text} {self.emoji}".strip()
