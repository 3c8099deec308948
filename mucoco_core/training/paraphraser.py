"""The recipe for the paraphraser: a LoRA and control codes on BART."""

import random
from functools import cache
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ..batching import pad
from ..generators.bart import BEGIN, END, PROMPT, CodedBart, Group
from ..generators.codes import encode_codes
from ..packed import pack
from ..pretrained import PARAPHRASER_BASE, load_tokenizer
from .ladders import Ladders, load_ladders
from .lexicon import write_lexicon
from .loop import Folders, batch_by_length, fit
from .lora import adapt, save_delta, trainable
from .pairs import Pair, from_ladders, from_public, vary
from .self_written import back_translated

RANK = 22
RATES = {"paraphraser": 7e-4, "paraphraser-close": 5e-4}
CLOSE_SHARE, REPLAYED_SHARE = 0.3, 0.08  # of the usual pairs from a ladder, in the second pass
BATCH_TOKENS = 1100
COMMONEST_TOKENS = 3000  # BART's vocabulary is in order of frequency


class TrainingParaphraser(nn.Module):
    def __init__(self, device: torch.device) -> None:
        super().__init__()
        tokenizer = load_tokenizer(PARAPHRASER_BASE)
        self.tokens = cache(lambda text: tokenizer.encode(f" {text}", add_special_tokens=False).ids)
        self.device = device
        self.network = CodedBart(attention="eager").to(device).eval()
        adapt(self.network.bart, RANK, device)
        self.head = pack(self.network.output_layer(slice(None)), device)

    def loss(self, batch: list[Pair]) -> Tensor:
        sources = pad([[BEGIN, *self.tokens(pair.source), END] for pair in batch], self.device)
        ids, mask = pad([[*PROMPT, *self.tokens(pair.target), END] for pair in batch], self.device)
        codes = encode_codes([pair.code for pair in batch], self.device)
        memory = self.network.encode(*sources)
        states = self.network.decode([Group(self.network.table[ids[:, :-1]], codes, memory)])[0]
        real = mask[:, len(PROMPT) :]
        logits = self.head(states[:, len(PROMPT) - 1 :][real])  # (tokens, vocabulary)
        return cross_entropy(logits.float(), ids[:, len(PROMPT) :][real])

    def length(self, pair: Pair) -> float:
        """The pair's tokens, rounded so that a batch agrees on both of its lengths."""
        source, target = len(self.tokens(pair.source)), len(self.tokens(pair.target))
        return (source // 2 + target // 2) * 2 + 5 + target / 1000


def _train(
    model: TrainingParaphraser, pairs: list[Pair], name: str, folders: Folders, rng: random.Random
) -> None:
    batches = batch_by_length(vary(pairs, rng), model.length, BATCH_TOKENS, rng)
    fit(model, batches, model.loss, RATES[name], folders.checkpoints / f"{name}.safetensors")


def _save(model: TrainingParaphraser, ladders: Ladders, output: Path) -> None:
    shortlist = model.network.shortlist
    shortlist[:COMMONEST_TOKENS] = True
    rungs = (rung for group in ladders.values() for ladder in group for rung in ladder)
    shortlist[list({token for rung in rungs for token in model.tokens(rung)})] = True
    delta = trainable(model.network) | {"shortlist": shortlist}
    save_delta(delta, output / "paraphraser.safetensors")
    write_lexicon(ladders, output / "lexicon.json")


def train_paraphraser(folders: Folders, device: torch.device) -> None:
    """A pass over the wide ladders; then one over the close ladders and the model's own pairs."""
    rng, model = random.Random(0), TrainingParaphraser(device)
    wide, close = load_ladders(folders.pairs), load_ladders(folders.pairs / "close")
    pairs = from_public(folders.data, rng) + from_ladders(wide, 1, rng)
    _train(model, pairs, "paraphraser", folders, rng)
    _save(model, wide, folders.output)
    pairs = from_ladders(close, CLOSE_SHARE, rng) + from_ladders(wide, REPLAYED_SHARE, rng)
    pairs += from_public(folders.data, rng) + back_translated(folders, device, rng)
    _train(model, pairs, "paraphraser-close", folders, rng)
    _save(model, {kind: wide[kind] + close.get(kind, []) for kind in wide}, folders.output)
