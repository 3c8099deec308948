"""The recipe for the fluency judge: a LoRA on RoBERTa, trained on CoLA. It is not shipped."""

import random
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoModel, AutoTokenizer

from ..corpora import read_table
from ..pretrained import load_base
from ..training.loop import batch_by_length, fit
from ..training.lora import adapt

BASE = "FacebookAI/roberta-base"


def load_acceptability(
    data: Path, checkpoints: Path, device: torch.device
) -> Callable[[list[str]], Tensor]:
    """Return a function from texts to two logits, training it unless its checkpoint is complete."""
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(BASE)
    encoder = load_base(AutoModel, BASE, add_pooling_layer=False, attn_implementation="eager")
    adapt(encoder, 8, device)
    head = nn.Linear(encoder.config.hidden_size, 2, device=device)

    def logits(texts: list[str]) -> Tensor:
        inputs = tokenizer(texts, padding=True, return_tensors="pt").to(device)
        return head(encoder(**inputs).last_hidden_state[:, 0].float())

    def loss(rows: list[dict[str, str]]) -> Tensor:
        labels = torch.tensor([int(row["label"]) for row in rows], device=device)
        return cross_entropy(logits([row["text"] for row in rows]), labels)

    rows = read_table(data, "cola/train")
    batches = batch_by_length(rows, lambda row: len(row["text"]), 1000, random.Random(0))
    fit(nn.ModuleList([encoder, head]), batches, loss, 8e-4, checkpoints / "cola.safetensors")
    return logits
