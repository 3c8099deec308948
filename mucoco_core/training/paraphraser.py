"""The recipe for the paraphraser: a LoRA and control codes on BART."""

import random
from collections import defaultdict
from functools import cache, partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, softplus

from ..batching import pad
from ..generators.bart import END, PROMPT, CodedBart, Group
from ..generators.codes import encode_codes
from ..generators.paraphraser import source_tokens
from ..glossary import Glossary
from ..packed import pack
from ..pretrained import PARAPHRASER_BASE, WEIGHTS, load_tokenizer
from .ladders import Ladder, Ladders, load_ladders
from .lexicon import write_lexicon
from .loop import Folders, batch_by_length, fit, take
from .lora import adapt, save_delta, trainable
from .one_way import OneWay
from .pairs import Pair, from_ladders, vary
from .passes import curriculum

RANK = 22
BATCH_TOKENS = 1100
RIVAL_WEIGHT, RIVAL_SHARPNESS = 0.3, 5.0
COMMONEST_TOKENS = 3000  # BART's vocabulary is in order of frequency


class TrainingParaphraser(nn.Module):
    def __init__(self, device: torch.device) -> None:
        super().__init__()
        tokenizer = load_tokenizer(PARAPHRASER_BASE)
        self.tokens = cache(lambda text: tokenizer.encode(f" {text}", add_special_tokens=False).ids)
        self.read = cache(partial(source_tokens, tokenizer=tokenizer))
        self.glossary: Glossary | None = None
        self.device = device
        self.network = CodedBart(attention="eager").to(device).eval()
        adapt(self.network.bart, RANK, device)
        self.head = pack(self.network.output_layer(slice(None)), device)

    def source(self, pair: Pair) -> list[int]:
        return self.read(pair.source, glossary=self.glossary)

    def loss(self, batch: list[Pair]) -> Tensor:
        """The targets' NLL, plus a logistic loss on each rival's lead in mean NLL.

        Either every pair of a batch has a rival, or none has.
        """
        sources = pad([self.source(pair) for pair in batch], self.device)
        rows = [(pair.code, text) for pair in batch for text in (pair.target, pair.rival) if text]
        ids, mask = pad([[*PROMPT, *self.tokens(text), END] for _, text in rows], self.device)
        codes = encode_codes([code for code, _ in rows], self.device)
        memory = self.network.encode(*sources)
        states = self.network.decode([Group(self.network.table[ids[:, :-1]], codes, memory)])[0]
        real = mask[:, len(PROMPT) :]
        logits = self.head(states[:, len(PROMPT) - 1 :][real])  # (tokens, vocabulary)
        losses = cross_entropy(logits.float(), ids[:, len(PROMPT) :][real], reduction="none")
        if not batch[0].rival:
            return losses.mean()
        means = losses.new_zeros(real.shape).masked_scatter(real, losses).sum(1) / real.sum(1)
        targets, rivals = means.view(-1, 2).T
        return (targets + RIVAL_WEIGHT * softplus(RIVAL_SHARPNESS * (targets - rivals))).mean()

    def length(self, pair: Pair) -> float:
        """The pair's tokens, rounded so that a batch agrees on both of its lengths."""
        source, target = len(self.source(pair)) - 2, len(self.tokens(pair.target))
        return (source // 2 + target // 2) * 2 + 5 + target / 1000


def _save(model: TrainingParaphraser, ladders: Ladders, output: Path) -> None:
    shortlist = model.network.shortlist
    shortlist[:COMMONEST_TOKENS] = True
    rungs = (rung for group in ladders.values() for ladder in group for rung in ladder)
    shortlist[list({token for rung in rungs for token in model.tokens(rung)})] = True
    delta = trainable(model.network) | {"shortlist": shortlist}
    save_delta(delta, output / "paraphraser.safetensors")
    write_lexicon(ladders, output / "lexicon.json")


def train_paraphraser(folders: Folders, device: torch.device) -> None:
    model = TrainingParaphraser(device)
    one_way: Ladders = {}
    for turn, (name, each) in enumerate(curriculum(device).items()):
        model.glossary = Glossary.load(WEIGHTS) if each.glossed else None
        rng, seen = random.Random(turn), defaultdict[str, list[Ladder]](list)
        pairs = [
            p for draw, most in each.draws.items() for p in take(draw(folders, rng), most, rng)
        ]
        for folder, share in each.ladders.items():
            ladders = load_ladders(folders.pairs / folder)
            pairs += from_ladders(ladders, share, rng)
            for kind, group in ladders.items():
                seen[kind] += group
        plain, rivals = ([p for p in pairs if bool(p.rival) == has] for has in (False, True))
        batches = batch_by_length(vary(plain, each.typos, rng), model.length, BATCH_TOKENS, rng)
        batches += batch_by_length(rivals, model.length, BATCH_TOKENS, rng)
        rng.shuffle(batches)
        checkpoint = folders.checkpoints / f"{name}.safetensors"
        fit(model, batches, model.loss, each.rate, checkpoint, each.held_back)
        one_way |= {
            d.folder: d.well_spelt(folders.pairs) for d in each.draws if isinstance(d, OneWay)
        }
        _save(model, seen | one_way, folders.output)
