"""The meaning critic reads a source and a rewrite together, to catch what a cosine overlooks."""

from pathlib import Path

import torch
from torch import Tensor
from transformers import RobertaForSequenceClassification

from ..batching import in_batches, pad
from ..devices import fastest_float
from ..limits import MAX_TOKENS
from ..packed import place
from ..pooling import pooled
from ..pretrained import MEANING_BASE, load_base, load_delta, load_tokenizer, merge_delta

BATCH = 16


class MeaningCritic:
    def __init__(self, device: torch.device, attention: str = "sdpa") -> None:
        self.device, self.tokenizer = device, load_tokenizer(MEANING_BASE)
        self.tokenizer.enable_truncation(MAX_TOKENS)  # only a runaway output is ever this long
        self.network = load_base(
            RobertaForSequenceClassification, MEANING_BASE, attn_implementation=attention
        )

    @classmethod
    def load(cls, weights: Path, device: torch.device) -> "MeaningCritic":
        critic, dtype = cls(device), fastest_float(device)
        merge_delta(critic.network, load_delta(weights / "meaning.safetensors"), dtype)
        place(critic.network.to(dtype), device, int8=True)
        return critic

    def logits(self, pairs: list[tuple[str, str]]) -> Tensor:
        """The log-odds that each rewrite says what its source says."""
        config = self.network.config
        rows = [self.tokenizer.encode(*pair).ids for pair in pairs]
        ids, mask = pad(rows, self.device, config.pad_token_id)
        shares = self.network(input_ids=ids, attention_mask=mask).logits.float().softmax(1)
        return shares[:, config.label2id["entailment"]].logit(eps=1e-6)

    def chances(self, pairs: list[tuple[str, str]]) -> Tensor:
        return in_batches(self.logits, pairs, BATCH, lambda pair: len("".join(pair))).sigmoid()

    def doubts(self, source: str, texts: list[str]) -> list[float]:
        """The chance that each text says something else. Pass the source with its glosses."""
        return (1 - pooled(self.chances, [(source, text) for text in texts])).tolist()
