"""Pairs that the paraphraser makes for itself, by back-translation of real review sentences."""

import json
import random
from pathlib import Path

import torch
from tqdm import tqdm

from ..batching import by_length, pad
from ..bounds import Scores
from ..constraints.attributes import Attributes
from ..constraints.panel import Panel
from ..generators.bart import BEGIN, END, PROMPT, Group
from ..generators.codes import Code, encode_codes
from ..generators.paraphraser import Paraphraser
from ..identity.words import detokenise
from ..pretrained import WEIGHTS
from .loop import Folders, take
from .pairs import Pair, sometimes_uncoded
from .public_labels import yelp_rows

REVIEWS = {1: 40_000, 2: 40_000, 3: 7000, 4: 2500, 5: 6000, 6: 7000}  # by turn
BATCH = 256
CLEAR = 1.2  # stars from neutral


def write_greedily(model: Paraphraser, sources: list[str], codes: list[Code]) -> list[str]:
    """One output for each source; empty if it did not end."""
    tokens, texts = [[BEGIN, *model.tokens(each), END] for each in sources], [""] * len(sources)
    network, device = model.network, model.device
    for batch in tqdm(list(by_length([len(each) for each in tokens], BATCH)), mininterval=5):
        ids, mask = pad([tokens[at] for at in batch], device)
        memory, longest = network.encode(ids, mask), int(1.3 * ids.shape[1]) + 5
        slots = encode_codes([codes[at] for at in batch], device)
        cache = network.empty_cache(len(batch), longest + 1)
        written, read = torch.tensor([PROMPT] * len(batch), device=device), 0
        while read < longest and not (written[:, len(PROMPT) :] == END).any(1).all():
            group = Group(
                network.table[written[:, read:]], slots, memory, cache, [read] * len(batch)
            )
            chosen = model.full_head(network.decode([group])[0][:, -1]).argmax(1, keepdim=True)
            written, read = torch.cat([written, chosen], 1), written.shape[1]
        for at, row in zip(batch, written[:, len(PROMPT) :].tolist(), strict=True):
            texts[at] = model.tokenizer.decode(row[: row.index(END)]).strip() if END in row else ""
    return texts


def critics_scores(texts: list[str], device: torch.device) -> list[Scores]:
    return Panel([Attributes.load(WEIGHTS, device)], {}).score(texts, "")


def _flip_reviews(
    folders: Folders, device: torch.device, turn: int
) -> list[tuple[str, str, float]]:
    """Each is the paraphraser's flip of a clear opinion, that opinion, and its stars."""

    critics = Panel([Attributes.load(WEIGHTS, device)], {})

    def stars(texts: list[str]) -> list[float]:
        return [scores["sentiment"] for scores in critics.score(texts, "")]

    rows = take(yelp_rows(folders.data), REVIEWS[turn], random.Random(turn))
    texts = [detokenise(row["text"]) for row in rows]
    clear = {
        text: score
        for text, score, row in zip(texts, stars(texts), rows, strict=True)
        if (score - 3) * (1 if row["label"] == "1" else -1) >= CLEAR
    }
    codes = [{"sentiment": 1 if score > 3 else 3} for score in clear.values()]
    model = Paraphraser(folders.output, None, device)
    flips = write_greedily(model, list(clear), codes)
    return [
        (flip, text, score)
        for (text, score), flip, after in zip(clear.items(), flips, stars(flips), strict=True)
        if flip and (score - 3) * (after - 3) < 0 and _overlap(flip, text) >= 0.4
    ]


def _overlap(first: str, second: str) -> float:
    ours, theirs = (set(text.lower().rstrip(".!").split()) for text in (first, second))
    return len(ours & theirs) / max(len(ours), len(theirs))


def back_translated(
    folders: Folders, rng: random.Random, device: torch.device, turn: int
) -> list[Pair]:
    """The target is always the real sentence, so these teach how reviewers write.

    Each `turn` draws its own reviews.
    """
    cache: Path = folders.checkpoints / f"back-translated-{turn}.json"
    if not cache.exists():
        cache.write_text(json.dumps(_flip_reviews(folders, device, turn)))
    pairs = []
    for flip, text, stars in json.loads(cache.read_text()):
        level = rng.choice((3, 4) if stars > 4.6 else (3,) if stars > 3 else (0, 1)[stars > 1.4 :])
        pairs.append(Pair(flip, text, sometimes_uncoded({"sentiment": level}, rng)))
    return pairs
