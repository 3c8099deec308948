"""The recipe for the paraphraser: a LoRA and control codes on BART."""

import random
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ..batching import pad
from ..generators.bart import BEGIN, END, PROMPT, CodedBart
from ..generators.codes import encode_codes
from ..packed import pack
from ..pretrained import PARAPHRASER_BASE, load_tokenizer
from .ladders import load_ladders
from .lexicon import write_lexicon
from .loop import Folders, batch_by_length, fit
from .lora import adapt, save_delta, trainable
from .pairs import Pair, draw_pairs

RANK = 22
RATE = 7e-4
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
        states = self.network.decode(self.network.table[ids[:, :-1]], codes, memory)
        real = mask[:, len(PROMPT) :]
        logits = self.head(states[:, len(PROMPT) - 1 :][real])  # (tokens, vocabulary)
        return cross_entropy(logits.float(), ids[:, len(PROMPT) :][real])

    def length(self, pair: Pair) -> float:
        """The pair's tokens, rounded so that a batch agrees on both of its lengths."""
        source, target = len(self.tokens(pair.source)), len(self.tokens(pair.target))
        return (source // 2 + target // 2) * 2 + 5 + target / 1000


def train_paraphraser(folders: Folders, device: torch.device) -> None:
    rng, ladders = random.Random(0), load_ladders(folders.pairs)
    model = TrainingParaphraser(device)
    batches = batch_by_length(
        draw_pairs(ladders, folders.data, rng), model.length, BATCH_TOKENS, rng
    )
    fit(model, batches, model.loss, RATE, folders.checkpoints / "paraphraser.safetensors")
    shortlist = model.network.shortlist
    shortlist[:COMMONEST_TOKENS] = True
    rungs = (rung for group in ladders.values() for ladder in group for rung in ladder)
    shortlist[list({token for rung in rungs for token in model.tokens(rung)})] = True
    delta = trainable(model.network) | {"shortlist": shortlist}
    save_delta(delta, folders.output / "paraphraser.safetensors")
    write_lexicon(ladders, folders.output / "lexicon.json")
