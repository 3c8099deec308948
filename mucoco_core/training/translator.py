"""The recipe for the default translator: a LoRA on Flan-T5, from Tatoeba's French and English."""

import random

import torch
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM

from ..batching import pad
from ..corpora import read_table
from ..devices import fastest_float
from ..models import TRANSLATION_PROMPT
from ..packed import fuse_activations, pack
from ..pretrained import TRANSLATOR_BASE, fetch, load_hub_model
from .loop import Folders, batch_by_length, fit, take
from .lora import adapt, save_delta, trainable

RANK = 5
RATE = 1e-3
LONG_PAIRS, SHORT_PAIRS = 14_000, 6_000
LONG = 7  # words
BATCH_TOKENS = 1200
IGNORED = -100


def train_translator(folders: Folders, device: torch.device) -> None:
    rng = random.Random(0)
    model, tokenizer = load_hub_model(
        str(fetch(TRANSLATOR_BASE)), AutoModelForSeq2SeqLM, fastest_float(device)
    )
    model.set_attn_implementation("eager")
    fuse_activations(model)
    for stack in (model.encoder, model.decoder):
        adapt(stack, RANK, device)
    model.lm_head = pack(model.lm_head, device)
    rows = {row["group"]: row for row in read_table(folders.data, "tatoeba_fr_en/train")}
    long = [row for row in rows.values() if len(row["en"].split()) >= LONG]
    short = [row for row in rows.values() if len(row["en"].split()) < LONG]
    pairs = [
        tokenizer([TRANSLATION_PROMPT.format(text=row["fr"]), row["en"]]).input_ids
        for row in take(long, LONG_PAIRS, rng) + take(short, SHORT_PAIRS, rng)
    ]

    def loss(batch: list[list[list[int]]]) -> Tensor:
        ids, mask = pad([source for source, _ in batch], device)
        labels, _ = pad([target for _, target in batch], device, IGNORED)
        return model(input_ids=ids, attention_mask=mask, labels=labels, use_cache=False).loss

    batches = batch_by_length(pairs, lambda pair: sum(map(len, pair)), BATCH_TOKENS, rng)
    fit(model, batches, loss, RATE, folders.checkpoints / "translator.safetensors")
    save_delta(trainable(model), folders.output / "translator.safetensors")
