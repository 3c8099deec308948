"""Training pairs for the paraphraser, drawn from the ladders and from public sentences."""

import random
from dataclasses import dataclass, replace
from itertools import permutations

from ..corpora import read_table
from ..generators.codes import Code
from .corruptions import add_typo, make_chatty, type_hastily
from .ladders import CHAT, FORMAL, PLAIN, RUNGS, Ladder, Ladders
from .loop import Folders, take

PAIRS_PER_LADDER = {"formality": 10, "sentiment": 12, "age": 13, "combined": 16}
UNCODED_SHARE = 0.22  # these pairs teach the objective, which knows no codes
UNCHANGED_SHARE = 0.25  # of ladders, which also give a rung paired with itself
JOINED_SHARE = 0.35  # of ladders, which also start a text of several sentences
KEEPSAKE_SHARE = 0.04
# Things that must come through any rewrite untouched.
KEEPSAKES = ["https://example.com/{}", "@{}", "#{}", "`{}()`", "**{}**", "{}@example.org", "({})"]
SYMBOLS = ["é", "ü", "ñ", "ø", "€", "£", "°", "ç", "ł", "東京", "½"]


@dataclass(frozen=True)
class Pair:
    source: str
    target: str
    code: Code
    rival: str = ""  # a wrong rewrite, which must become less likely than the target


def sometimes_uncoded(code: Code, rng: random.Random) -> Code:
    return {} if rng.random() < UNCODED_SHARE else code


def _code(source: Code, target: Code, rng: random.Random) -> Code:
    """Name the attributes that change, and sometimes those that do not."""
    if rng.random() < UNCODED_SHARE:
        return {}
    code = {n: level for n, level in target.items() if source.get(n) != level or rng.random() < 0.3}
    if source == {"formality": PLAIN} and "age" in code and rng.random() < 0.5:
        code.pop("formality", None)  # from plain prose, either register may carry the age
    return code


def _from_ladder(
    kind: str, ladders: list[Ladder], ladder: Ladder, share: float, rng: random.Random
) -> list[Pair]:
    codes = RUNGS[kind]
    wanted = share * PAIRS_PER_LADDER[kind]
    count = round(wanted) if wanted > 0.5 else int(rng.random() < wanted)
    moves = take(list(permutations(range(len(codes)), 2)), count, rng)
    if rng.random() < share * UNCHANGED_SHARE:
        moves.append((rng.randrange(len(codes)),) * 2)
    pairs = [Pair(ladder[a], ladder[b], _code(codes[a], codes[b], rng)) for a, b in moves]
    if moves and rng.random() < share * JOINED_SHARE:
        a, b = moves[0]
        parts = [ladder, *rng.sample(ladders, rng.choice([1, 1, 2, 3]))]
        source, target = (_join([part[rung] for part in parts]) for rung in (a, b))
        pairs.append(Pair(source, target, _code(codes[a], codes[b], rng)))
    return pairs


def _join(sentences: list[str]) -> str:
    ended = [text + "." if text[-1].isalnum() else text for text in sentences[:-1]]
    return " ".join([*ended, sentences[-1]])


def from_public(folders: Folders, rng: random.Random) -> list[Pair]:
    """Rule-made chat, undone. These teach copying of a far wider vocabulary than the ladders'."""
    rated = [
        (row["text"], FORMAL if float(row["score"]) >= 1 else PLAIN)
        for row in read_table(folders.data, "formality_pt16/train")
        if float(row["score"]) >= 0.2 and 4 <= len(row["text"].split()) <= 45
    ]
    pairs = []
    for text, level in rated:
        if text[0].isupper() and text[-1] in ".?":
            chat = make_chatty(text, rng)
            pairs.append(Pair(chat, text, _code({}, {"formality": level}, rng)))
            if rng.random() < 0.15:
                pairs.append(Pair(text, chat, _code({}, {"formality": CHAT}, rng)))
    return pairs


def _roughen(pair: Pair, typos: float, rng: random.Random) -> Pair:
    """Vary how the source is typed, where the code says how the target must be."""
    source = pair.source
    if "formality" in pair.code:
        source = type_hastily(source, rng) if rng.random() < 0.12 else source
        source = add_typo(source, rng) if rng.random() < typos else source
    return replace(pair, source=source.replace("'", "’") if rng.random() < 0.06 else source)


def _add_keepsake(pair: Pair, rng: random.Random) -> Pair:
    word = "".join(rng.choices("abcdeefghiiklmnooprsttu_0127", k=rng.randint(4, 9)))
    emoji = chr(rng.choice([*range(0x1F600, 0x1F650), *range(0x1F300, 0x1F500, 5), 0x2764, 0x2705]))
    accented = word[:3].title() + rng.choice(SYMBOLS)
    keepsake = rng.choice([emoji, emoji, accented, rng.choice(KEEPSAKES).format(word)])
    form = "{0} {1}" if keepsake == emoji or rng.random() < 0.6 else "{1} {0}"
    return Pair(form.format(pair.source, keepsake), form.format(pair.target, keepsake), pair.code)


def from_ladders(ladders: Ladders, share: float, rng: random.Random) -> list[Pair]:
    """`share` of the usual number of pairs from each ladder."""
    return [
        pair
        for kind, group in ladders.items()
        for ladder in group
        for pair in _from_ladder(kind, group, ladder, share, rng)
    ]


def vary(pairs: list[Pair], typos: float, rng: random.Random) -> list[Pair]:
    pairs = [_roughen(pair, typos, rng) for pair in pairs]
    return [_add_keepsake(pair, rng) if rng.random() < KEEPSAKE_SHARE else pair for pair in pairs]
