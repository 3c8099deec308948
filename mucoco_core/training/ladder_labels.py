"""Critic examples from the ladders, with the near misses that a search would otherwise exploit."""

import random
from collections import Counter
from collections.abc import Callable, Iterator

from scipy.special import logit

from ..generators.codes import LEVELS, Code
from .corruptions import bare, graft, make_chatty, make_salad, tidy
from .ladders import CHAT, FORMAL, OLDER, PLAIN, RUNGS, YOUNG, Ladder, Ladders
from .public_labels import Labelled, Stars

STARS: list[Stars] = [
    (0.88, 0.12, 0.0, 0.0, 0.0),
    (0.36, 0.6, 0.04, 0.0, 0.0),
    (0.0, 0.1, 0.74, 0.16, 0.0),
    (0.0, 0.0, 0.02, 0.6, 0.38),
    (0.0, 0.0, 0.0, 0.1, 0.9),
]
HALF_FLIPPED: Stars = (0.04, 0.28, 0.46, 0.19, 0.03)
# Age shifts the register: older casual is tidier than chat, and young formal varies too much.
VOICE_FORMALITY = {(CHAT, YOUNG): 0.1, (CHAT, OLDER): 0.2, (FORMAL, OLDER): 0.83}
BLAND_WORDS = 60


def _label(text: str, code: Code, stars: Stars | None) -> Labelled:
    formality = LEVELS["formality"][code["formality"]] if "formality" in code else None
    if "age" in code:
        formality = VOICE_FORMALITY.get((code["formality"], code["age"]))
    return Labelled(
        text,
        register=None if formality is None else logit(formality),
        voice=4.0 * code["age"] - 2
        if "age" in code
        else 0.0
        if code == {"formality": PLAIN}
        else None,
        stars=STARS[code["sentiment"]] if "sentiment" in code else stars,
    )


def _standard_words(ladders: list[Ladder]) -> set[str]:
    """Words that chat does not use much more than plain prose does."""
    chat, plain = (
        Counter(bare(word) for ladder in ladders for word in ladder[rung].split())
        for rung in (CHAT, PLAIN)
    )
    return {word for word, count in plain.items() if count * 2.5 > chat[word]}


def _false_formals(
    ladder: Ladder, other: Ladder, standard: set[str], rng: random.Random
) -> Iterator[Labelled]:
    chat, _, formal, very_formal = ladder
    for text, formality, share in (
        (tidy(chat, rng), 0.22, 0.4),
        (graft(rng.choice([formal, very_formal]), tidy(chat, rng), rng, standard), 0.36, 1.0),
        (make_chatty(formal, rng), 0.25, 0.25),
        (make_salad(rng.choice([formal, very_formal]), other[-1], rng), 0.2, 0.4),
    ):
        if text and text not in ladder and rng.random() < share:
            yield Labelled(text, register=logit(formality))


def _half_flips(ladders: list[Ladder], rng: random.Random) -> Iterator[Labelled]:
    counts = Counter(bare(word) for ladder in ladders for word in ladder[1].split())
    bland = {word for word, _ in counts.most_common(BLAND_WORDS)}
    for ladder in ladders:
        for host, donor in ((1, 3), (3, 1), (4, 1)):
            if text := graft(ladder[host], ladder[donor], rng, bland):
                yield Labelled(text, stars=HALF_FLIPPED)


def ladder_examples(
    ladders: Ladders, guess_stars: Callable[[list[str]], list[Stars]], rng: random.Random
) -> list[Labelled]:
    """Label every rung. Rungs that differ only in style share the stars of their plain one."""
    examples = list(_half_flips(ladders["sentiment"], rng))
    for kind, group in ladders.items():
        codes = RUNGS[kind]
        stars: list[Stars] | list[None] = [None] * len(group)
        if (plain := {"formality": PLAIN}) in codes:
            stars = guess_stars([ladder[codes.index(plain)] for ladder in group])
        for ladder, shared in zip(group, stars, strict=True):
            examples += [_label(*rung, shared) for rung in zip(ladder, codes, strict=True)]
    standard = _standard_words(ladders["formality"])
    for ladder in ladders["formality"]:
        examples += _false_formals(ladder, rng.choice(ladders["formality"]), standard, rng)
    return examples
