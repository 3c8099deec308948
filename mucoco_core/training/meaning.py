"""The recipe for the meaning critic: a LoRA that makes an entailment model judge rewrites."""

import random
from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..constraints.meaning import MeaningCritic
from ..corpora import read_ladders
from ..glossary import Glossary
from ..pretrained import WEIGHTS
from .corruptions import drop_clause, swap_content
from .ladders import Ladder, load_ladders
from .loop import Folders, batch_by_length, fit, take
from .lora import adapt, save_delta, trainable
from .one_way import TO_FORMAL
from .reviews import BLOGS, EVERYDAY, LAST, OWN, OWN_GLOSSED, OWN_LATER, RATED, load_reviews

RANK = 12
RATE = 6e-4
BATCH_CHARACTERS = 4000
LADDERS = 5000
VERDICT_PASSES = 2
REVIEW_STAGES = {"meaning-reviews": (RATED, OWN), "meaning-later": (BLOGS, OWN_LATER)}
REHEARSED = 6000  # examples of the stage before
# These read their sources annotated, as in a search.
GLOSSED_STAGES = {"meaning-glossed": (OWN_GLOSSED,), "meaning-everyday": EVERYDAY + LAST}
GLOSSED_REVIEWS, GLOSSED_REHEARSED, IDIOMS = 32_000, 9000, 3000

Example = tuple[str, str, bool]  # a source, a rewrite, and whether they say the same


def _from_ladder(ladder: Ladder, other: Ladder, rng: random.Random) -> Iterator[Example]:
    source, rewrite = rng.sample(ladder, 2)
    yield source, rewrite, True
    if shortened := drop_clause(rewrite, rng):
        yield (source, shortened, False) if rng.random() < 0.7 else (shortened, source, False)
    if rng.random() < 0.3 and (swapped := swap_content(ladder, other, rewrite, rng)):
        yield source, swapped, False


def draw_examples(folders: Folders, rng: random.Random) -> list[Example]:
    verdicts = read_ladders(folders.pairs / "verdicts", 3)
    examples = [(source, text, said == "same") for source, text, said in verdicts] * VERDICT_PASSES
    for first, same, *changed in read_ladders(folders.pairs / "meaning", 4):
        examples += [(first, same, True), *((first, text, False) for text in changed)]
    ladders = load_ladders(folders.pairs)
    chosen = take(ladders["formality"] + ladders["age"], LADDERS, rng)
    return examples + [e for each in chosen for e in _from_ladder(each, rng.choice(chosen), rng)]


def reviewed_examples(folders: Folders, names: tuple[str, ...]) -> list[Example]:
    return [
        (review.source, text, same)
        for name in names
        for review in load_reviews(folders, name)
        for same, texts in ((True, review.right or review.written), (False, review.wrong))
        for text in texts
    ]


def glossed_examples(folders: Folders, names: tuple[str, ...], rng: random.Random) -> list[Example]:
    earlier = reviewed_examples(folders, (RATED, OWN, BLOGS, OWN_LATER))
    examples = take(reviewed_examples(folders, names), GLOSSED_REVIEWS, rng)
    examples += take(earlier, GLOSSED_REHEARSED, rng)
    examples += [(a, b, True) for a, b in take(TO_FORMAL.load(folders.pairs), IDIOMS, rng)]
    glossary = Glossary.load(WEIGHTS)
    return [(glossary.annotate(source), text, same) for source, text, same in examples]


def train_meaning(folders: Folders, device: torch.device) -> None:
    rng, critic = random.Random(0), MeaningCritic(device, attention="eager")
    adapt(critic.network, RANK, device)

    def loss(batch: list[Example]) -> Tensor:
        logits = critic.logits([(source, text) for source, text, _ in batch])
        return binary_cross_entropy_with_logits(logits, logits.new_tensor([e[2] for e in batch]))

    def learn(examples: list[Example], name: str) -> None:
        batches = batch_by_length(examples, lambda e: len(e[0] + e[1]), BATCH_CHARACTERS, rng)
        fit(critic.network, batches, loss, RATE, folders.checkpoints / f"{name}.safetensors")

    learn(examples := draw_examples(folders, rng), "meaning")
    for stage, names in REVIEW_STAGES.items():
        examples = reviewed_examples(folders, names) + take(examples, REHEARSED, rng)
        learn(examples, stage)
    for stage, glossed in GLOSSED_STAGES.items():
        learn(glossed_examples(folders, glossed, rng), stage)
    save_delta(trainable(critic.network), folders.output / "meaning.safetensors")
