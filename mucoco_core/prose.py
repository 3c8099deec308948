"""Which lines are the writer's prose: not code, a quotation, a greeting or a signature."""

import re
from itertools import takewhile

FENCE = re.compile(r"\s*(?:`{3,}[^`]*|~{3,}[^~]*)")
LIST_MARKER = r"(?:[-*+•–]|\d{1,3}[.)]|[a-z]\))\s+(?:\[[ xX]\]\s+)?|P\.?S[.:]? "
LABEL = r"#{1,6} |>[> ]*|(?:Subject|Objet) ?: "  # of a heading, a quotation or a subject
NOT_WRITTEN = re.compile(r"\s*(?:\||(?:From|To|Cc|Bcc|Date|Sent): |On .* wrote:\s*$)")
STATEMENTS = [
    r"\$ [a-z./]|>>> |#include|#!|SELECT .* FROM |.*(?:\{|\);)\s*$",
    r"(?:def|class) \w+(?:\(.*)?:\s*$|import [\w.]+(?: as \w+)?\s*$|from [\w.]+ import ",
    r"(?:(?:const|let|var|int|export) )?[\w.\[\]]+ [-+*]?= (?![a-z]+ [a-z]+\b)\S",
    r"[\w.]+\(.*\);?\s*$",
    r"(?:for \w+ in \S+|(?:if|elif|while) \S+ [<>=!]=? \S+|else|try|finally):\s*$",
    r"(?:pip|npm|brew|apt|apt-get|conda) install \S+\s*$",
    r"git (?:clone|push|pull|commit|checkout|status)(?: \S+){0,2}\s*$",
    r"(?:sudo|pip|npm|git|docker|curl|cd|ls|rm|python3?) .*(?: --?\w|&&| [/~]\w)|cd [/~.]",
]
CODE = re.compile(rf"\s+return\b|\s*(?:{'|'.join(STATEMENTS)})")
INDENTED = re.compile(r"(?: {4}|\t)(?!\s*(?:[-*+•]|\d+[.)]) )")
WORDS = re.compile(r"\s*(?:[\w'’,-]+ ){4}|[^=_{}<>]*[.!?]\s*$")  # an indented line that is no code
GREETING = re.compile(
    r"\s*(?i:hi|hello|hey|hiya|yo|dear|good (?:morning|afternoon|evening))"
    r"(?: [\w.'-]+[,:]|(?: [A-Z]+|(?: (?:[A-Z](?![A-Z])[\w.'-]*|and|all|there|team|everyone)){0,4})"
    r"[,:!.]?)\s*"
)
SIGN_OFF = re.compile(
    r"(?i)\s*(?:--|(?:(?:best|kind|kindest|warm|many|with|all the|yours|thanks and|thanks &) )*"
    r"(?:best|regards|wishes|thanks|thank you|thx|ty|cheers|sincerely|faithfully|truly|yours|br"
    r"|respectfully|warmly|love(?=,)|later(?=,)|(?:talk|see you|see u) soon(?=,)|take care)"
    r"(?: again| so much| in advance)?(?:[,.!]|, (?-i:[A-Z])\w+)?|sent from my [\w ]+)\s*"
)
NAME = re.compile(r"\s*(?:[-–—~] ?)?[A-Z][a-zà-ÿ'.-]*(?: [A-Z][\w'.-]*){0,3}(?<![a-z]\.)\s*")
LONGEST_SIGNATURE = 10  # lines


def _is_card(line: str) -> bool:
    """A name, title, firm or address: short, and mostly capitalised words, numbers or links."""
    words = re.findall(r"[\w@./:+-]*\w", line)
    marked = sum(not word.replace("-", "").isalpha() or word[0].isupper() for word in words)
    spoken = re.search(r"[!?]|\bI\b|^(?:[A-Z']+ ){3,}[A-Z']+\W*$", line)
    return 0 < len(words) <= min(12, 2 * marked) and not spoken


def _signature_length(before: list[str], lines: list[str], greeted: bool) -> int:
    """How many of `lines` make a signature that starts at the first. Blank ones are among them."""
    first, rest = lines[0], lines[1 + (len(lines) > 1 and not lines[1].strip()) :]
    if first == "-- ":  # mail's own mark
        return len([*takewhile(str.strip, lines)])
    off, dashed = SIGN_OFF.fullmatch(first), first.lstrip()[0] in "-–—~"
    named = bool(off and rest and first.rstrip()[-1] == "," and 0 < len(rest[0].split()) <= 2)
    cards = named + len([*takewhile(_is_card, rest[named:])])
    after = next(filter(str.strip, rest[cards:]), "")
    last = not after or bool(re.match(r"\s*(?:>|P\.?S\b|On .* wrote:|From: |-{3})", after))
    if off:
        signed = last or bool(cards and (named or NAME.fullmatch(rest[0])))
    else:  # a bare name needs more to go on: a dash, a greeting, or a blank line above it
        listed = before[-1].lstrip().startswith("-")
        framed = not listed if dashed else greeted or not before[-1].strip()
        signed = last and framed and bool(NAME.fullmatch(first))
    return (len(lines) - len(rest) + cards) * signed


def _frame(lines: list[str]) -> set[int]:
    """The greeting and the signature."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    if len(filled) < 2:
        return set()
    opening = next((at for at in filled if not re.match(r"\w+: ", lines[at])), filled[0])
    frame = {opening} if GREETING.fullmatch(lines[opening]) else set()
    body = [at for at in filled if at not in frame]
    for at in body[1:]:
        window = lines[at : at + LONGEST_SIGNATURE]
        frame.update(
            range(at, at + _signature_length(lines[at - 1 : at], window, opening in frame))
        )
    return frame


def prose_starts(lines: list[str], translating: bool) -> list[int | None]:
    """For each line, where its prose starts, after any list marker; None if it has none.

    A translation also takes headings, quotations, the subject, the greeting and the signature.
    """
    frame = set() if translating else _frame(lines)
    marker = re.compile(rf"\s*(?:{LABEL})?(?:{LIST_MARKER})?")
    starts: list[int | None] = []
    fenced = False
    for at, line in enumerate(lines):
        fence = bool(FENCE.fullmatch(line))
        fenced ^= fence
        code = fenced or fence or CODE.match(line) or INDENTED.match(line) and not WORDS.match(line)
        labelled = not translating and re.match(rf"\s*(?:{LABEL})", line)
        skipped = code or labelled or at in frame or NOT_WRITTEN.match(line) or not line.strip()
        starts.append(None if skipped or not (match := marker.match(line)) else match.end())
    return starts
