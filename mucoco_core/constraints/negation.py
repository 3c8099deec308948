"""Whether a rewrite keeps its source's negations."""

import re
from collections import Counter

EXPLICIT = re.compile(
    r"\b(?:not|no|never|none|nothing|nobody|nowhere|neither|cannot|dunno|idk|idc|\w+n't"
    r"|(?:do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should|ai)nt)\b"
)
# Set phrases that a faithful rewrite may keep or lose.
IDIOMS = re.compile(
    r"\b(?:(?:can'?t|cannot) (?:wait|stand|help|stop|get enough|be bothered)"
    r"|not (?:gonna|going to) (?:lie|sugarcoat)"
    r"|no (?:joke|cap|kidding|offense|wonder|matter|doubt|later|longer than)"
    r"|or not|not only|why (?:not|don'?t)|nothing but|if you don'?t mind|never mind)\b"
    r"|^no\b(?=[,.!])|, (?:no|\w+n'?t (?:it|you|they|we|he|she))\?"
)
# Words that can stand in for a negation ("unable", "lacks").
IMPLICIT = re.compile(
    r"\b(?:un(?!der|til|i[tvfoq]|cle)\w{3,}|non\w{3,}|ir[r]\w{4,}|il[l][eo]\w+|\w{3,}less"
    r"|im(?:poss|prob|pract|pat|prop|pol|perf|prud|mat|mob)\w+"
    r"|in(?:ab|acc|act|ade|adv|app|att|aud|cap|compl|compat|compr|cons|conv|corr|ed|eff|el|exp"
    r"|freq|oper|sig|suff|tol|val|vis)\w+|dis(?:agree|lik|sat|approv|pleas|inclin|regard|cont)\w*"
    r"|(?:fail|lack|refrain|avoid|declin|refus|neglect|doubt|ceas|stop|prohibit|forbid|ignor)\w*"
    r"|without|w/o|w/out|hardly|barely|scarcely|nor|zero|nope|nah|yet to|unless|absen\w+"
    r"|out of|outta|broken|busted|skip\w*|np|nvm)\b"
)
# These look like such words, but negate nothing.
ASIDES = re.compile(
    r"\b(?:unfortunately|unhappily|un(?:doubted|questionab|deniab|believab)\w+|regardless"
    r"|nevertheless|nonetheless|doubtless|countless|endless)\b"
)
WITH, WITHOUT = (
    re.compile(r"(?i)\bw(?:ith\b(?! out\b)|/(?!o)|(?= ))"),
    re.compile(r"(?i)\bw(?:ith ?out|/o|/out)\b"),
)


def _swaps_with(source: str, text: str) -> bool:
    """Whether "with" took the place of "without", or the reverse."""
    changes = [len(each.findall(text)) - len(each.findall(source)) for each in (WITH, WITHOUT)]
    return changes[0] * changes[1] < 0


def _negations(text: str) -> tuple[int, Counter[str]]:
    text = text.lower().replace("’", "'")
    optional = Counter(IDIOMS.findall(text) + IMPLICIT.findall(ASIDES.sub(" ", text)))
    return len(EXPLICIT.findall(IDIOMS.sub(" ", text))), optional


def changes_negation(source: str, text: str) -> bool:
    """True if an explicit negation came or went, and no new negative word makes up for it."""
    (before, implied_before), (after, implied_after) = _negations(source), _negations(text)
    lost = before - after > (implied_after - implied_before).total()
    gained = after - before > (implied_before - implied_after).total()
    moved = implied_before.keys() ^ implied_after.keys()
    unexplained = before == after and all(map(WITHOUT.fullmatch, moved))
    return lost or gained or unexplained and _swaps_with(source, text)
