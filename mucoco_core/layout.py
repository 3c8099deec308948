"""Finds the sentences of a text and puts rewrites back in place."""

import re
from collections.abc import Iterator
from itertools import groupby

from sentencex import get_sentence_boundaries

from .prose import LABEL, LIST_MARKER, prose_starts
from .verbatim import EMOJI, VERBATIM

Span = tuple[int, int]

LINE = re.compile(r"[^\r\n]+|(?<![^\r\n])(?<!\r(?=\n))(?=[\r\n])")  # empty lines too
WRAPS = range(45, 101)  # the widths at which mail and editors break lines
SLACK = 8  # characters by which a wrapped line may fall short
ENDED = re.compile(r"[.!?:]\W{0,4}$")


def _is_wrapped(line: str, following: str, width: int) -> bool:
    """Whether a line broke only because the next word did not fit."""
    fits = len(line.rstrip()) + 1 + len(following.split()[0]) <= width - SLACK
    marked = re.match(rf"\s*(?:{LIST_MARKER}|{LABEL})", following)
    return width in WRAPS and not (fits or marked or ENDED.search(line) or re.match(LABEL, line))


def _passages(text: str, translating: bool) -> Iterator[Span]:
    """Each line of prose, with wrapped lines joined where their block has full stops."""
    matches = list(LINE.finditer(text))
    starts = prose_starts([match[0] for match in matches], translating)
    found = [
        (m, None if at is None else m.start() + at) for m, at in zip(matches, starts, strict=True)
    ]
    for is_prose, group in groupby(found, lambda each: each[1] is not None):
        block, start = list(group) if is_prose else [], None
        width = max((len(match[0]) for match, _ in block), default=0)
        closing = max((at for at, (m, _) in enumerate(block) if ENDED.search(m[0])), default=0)
        for at, (match, own) in enumerate(block):
            start = own if start is None else start
            if not (at < closing and _is_wrapped(match[0], block[at + 1][0][0], width)):
                yield start or 0, match.end()
                start = None


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, VERBATIM.sub("", text)))


def find_sentences(text: str, translating: bool = False) -> list[Span]:
    spans: list[Span] = []
    language = "fr" if translating else "en"
    for start, end in _passages(text, translating):
        if emphasised := re.fullmatch(r"(\*{1,2})[^*]+\1\s*", text[start:end]):
            start, end = start + len(emphasised[1]), text.rindex(emphasised[1], start, end)
        # The splitter sees no line break, and no full stop inside a link or code.
        passage = re.sub(r"[\r\n]", " ", text[start:end])
        passage = VERBATIM.sub(lambda match: "X" * len(match[0]), passage)
        cuts = [each["start_index"] for each in get_sentence_boundaries(language, passage)][1:]
        # An emoji belongs to the sentence before it.
        cuts = [emoji.end() if (emoji := EMOJI.match(passage, cut)) else cut for cut in cuts]
        for a, b in zip([0, *cuts], [*cuts, len(passage)], strict=True):
            if _has_words(piece := text[start + a : start + b]):
                first = start + a + len(piece) - len(piece.lstrip())
                spans.append((first, first + len(piece.strip())))
    return spans


def unwrap(sentence: str) -> str:
    """A sentence on one line, with plain spaces for its no-break ones."""
    return re.sub(r"\s*[\r\n]\s*|[\xa0\u202f]", " ", sentence)


def _rewrap(original: str, rewrite: str) -> str:
    """Give a rewrite the line breaks of its original, at about the same places."""
    if rewrite in (original, unwrap(original)):
        return original
    words = rewrite.split(" ")
    gaps = [" "] * (len(words) - 1) + [""]
    for match in re.finditer(r"\s*[\r\n]\s*", original):
        share = len(original[: match.start()].split()) / len(original.split())
        at = min(max(round(share * len(words)) - 1, 0), len(words) - 1)
        gaps[at] = gaps[at].strip(" ") + match[0]
    return "".join(map(str.__add__, words, gaps))


def _stop(original: str, rewrite: str, following: str) -> str:
    """Chat drops its last stop, but a sentence needs one if another follows on its line."""
    runs_on = rewrite[-1:].isalnum() and re.match(r"[^\S\r\n]+\S", following)
    return original[-1] if runs_on and original[-1] in ".!?" else ""


def interleave_spans(text: str, spans: list[Span], rewrites: list[str]) -> list[tuple[str, str]]:
    """What stands before each span, with the span's rewrite; then what follows the last."""
    parts, done = [], 0
    for (start, end), rewrite in zip(spans, rewrites, strict=True):
        rewrite += _stop(text[start:end], rewrite, text[end:])
        parts.append((text[done:start], _rewrap(text[start:end], rewrite)))
        done = end
    return [*parts, (text[done:], "")]


def replace_spans(text: str, spans: list[Span], rewrites: list[str]) -> str:
    return "".join(gap + rewrite for gap, rewrite in interleave_spans(text, spans, rewrites))
