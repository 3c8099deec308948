"""The recipe for the default translator: a LoRA on Flan-T5, which then learns to read hints."""

import random

import torch
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM

from ..batching import pad
from ..corpora import read_ladders, read_table
from ..devices import fastest_float
from ..french import Dictionary
from ..models import TRANSLATION_PROMPT
from ..packed import fuse_activations, pack
from ..pretrained import TRANSLATOR_BASE, WEIGHTS, fetch, load_hub_model
from .loop import Folders, batch_by_length, fit, take
from .lora import adapt, save_delta, trainable

RANK = 5
RATE = 1e-3
LONG_PAIRS, SHORT_PAIRS = 14_000, 6_000
LONG = 7  # words
HINTED_PAIRS = 3000  # from Tatoeba, beside the project's own
BATCH_TOKENS = 1200
IGNORED = -100


def _passes(folders: Folders, rng: random.Random) -> dict[str, list[list[str]]]:
    """The French and English of each pass, by the name of its checkpoint."""
    table = read_table(folders.data, "tatoeba_fr_en/train")
    rows = {row["group"]: [row["fr"], row["en"]] for row in table}.values()
    long = [row for row in rows if len(row[1].split()) >= LONG]
    short = [row for row in rows if len(row[1].split()) < LONG]
    plain = take(long, LONG_PAIRS, rng) + take(short, SHORT_PAIRS, rng)
    later = take(long, HINTED_PAIRS, rng) + read_ladders(folders.pairs / "french", 2)
    annotate = Dictionary.load(WEIGHTS).annotate
    hinted = [[annotate(french), english] for french, english in later]
    return {"translator": plain, "translator-hinted": hinted}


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

    def loss(batch: list[list[list[int]]]) -> Tensor:
        ids, mask = pad([source for source, _ in batch], device)
        labels, _ = pad([target for _, target in batch], device, IGNORED)
        return model(input_ids=ids, attention_mask=mask, labels=labels, use_cache=False).loss

    for name, texts in _passes(folders, rng).items():
        pairs = [tokenizer([TRANSLATION_PROMPT.format(text=fr), en]).input_ids for fr, en in texts]
        batches = batch_by_length(pairs, lambda pair: sum(map(len, pair)), BATCH_TOKENS, rng)
        fit(model, batches, loss, RATE, folders.checkpoints / f"{name}.safetensors")
    save_delta(trainable(model), folders.output / "translator.safetensors")
