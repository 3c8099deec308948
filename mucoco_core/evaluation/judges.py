"""Judges that the decoder never sees. Each loads, or trains, on first use."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import Ridge, SGDClassifier
from sklearn.pipeline import make_pipeline
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize
from transformers import (
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
)

from ..batching import in_batches
from ..corpora import read_table
from ..identity.words import detokenise
from ..packed import place
from .acceptability import load_acceptability

STARS = "nlptown/bert-base-multilingual-uncased-sentiment"
SIMILARITY = "sentence-transformers/all-mpnet-base-v2"
ENTAILMENT = "facebook/bart-large-mnli"
LANGUAGE_MODEL = "openai-community/gpt2"
BATCH = 16


def fit_classifier(texts: list[str], labels: list[Any]) -> Any:
    """A linear model over hashed word and bigram counts, in the manner of fastText."""
    counts = HashingVectorizer(
        ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", alternate_sign=False
    )
    model = make_pipeline(counts, SGDClassifier("log_loss", alpha=1e-6, random_state=0))
    return model.fit(texts, labels)


class Judges:
    def __init__(self, data: Path, checkpoints: Path, device: torch.device) -> None:
        self.data, self.checkpoints, self.device = data, checkpoints, device
        for loader in ("_hub", "classifier", "_formality", "_acceptability", "_vectors"):
            setattr(self, loader, cache(getattr(self, loader)))

    def _hub(self, name: str, kind: Any) -> tuple[Any, Any]:
        model = kind.from_pretrained(name, use_safetensors=True).requires_grad_(False)
        place(model, self.device)
        tokenizer = AutoTokenizer.from_pretrained(name)
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        return model, lambda *texts: tokenizer(*texts, padding=True, return_tensors="pt").to(
            self.device
        )

    def classifier(self, table: str) -> Any:
        rows = read_table(self.data, table)
        return fit_classifier([detokenise(r["text"]) for r in rows], [r["label"] for r in rows])

    def _formality(self) -> Any:
        rows = read_table(self.data, "formality_pt16/train")
        characters = HashingVectorizer(analyzer="char", ngram_range=(1, 4), lowercase=False)
        model = make_pipeline(characters, Ridge(0.5))
        return model.fit([row["text"] for row in rows], [float(row["score"]) for row in rows])

    def _acceptability(self) -> Any:
        return load_acceptability(self.data, self.checkpoints, self.device)

    def positive(self, texts: list[str]) -> np.ndarray:
        return self.classifier("yelp_li/train_substitute").predict(texts).astype(int)

    def older(self, texts: list[str]) -> np.ndarray:
        return self.classifier("blog_age/train").decision_function(texts)

    def formality(self, texts: list[str]) -> np.ndarray:
        """The crowd's rating, -3 to 3, as a ridge regression on character n-grams predicts it."""
        return self._formality().predict(texts)

    def acceptable(self, texts: list[str]) -> np.ndarray:
        return in_batches(self._acceptability(), texts, BATCH).argmax(1).cpu().numpy()

    def stars(self, texts: list[str]) -> np.ndarray:
        model, encode = self._hub(STARS, AutoModelForSequenceClassification)
        logits = in_batches(lambda batch: model(**encode(batch)).logits, texts, BATCH)
        return logits.softmax(1).cpu().numpy() @ np.arange(1, 6)

    def similarity(self, sources: list[str], texts: list[str]) -> np.ndarray:
        return (self._vectors(*sources) * self._vectors(*texts)).sum(1)

    def _vectors(self, *texts: str) -> np.ndarray:
        model, encode = self._hub(SIMILARITY, AutoModel)

        def pool(batch: list[str]) -> Tensor:
            inputs = encode(batch)
            states = model(**inputs).last_hidden_state
            return normalize((states * inputs.attention_mask[..., None]).sum(1))

        return in_batches(pool, [*texts], BATCH).cpu().numpy()

    def perplexity(self, texts: list[str]) -> float:
        model, encode = self._hub(LANGUAGE_MODEL, AutoModelForCausalLM)

        def totals(batch: list[str]) -> Tensor:
            inputs = encode([f"<|endoftext|>{text}" for text in batch])
            logits, real = model(**inputs).logits[:, :-1], inputs.attention_mask[:, 1:]
            losses = cross_entropy(logits.mT, inputs.input_ids[:, 1:], reduction="none")
            return torch.stack([(losses * real).sum(1), real.sum(1)], dim=1)

        loss, tokens = in_batches(totals, texts, BATCH).sum(0)
        return float((loss / tokens).exp())

    def entails(self, premises: list[str], hypotheses: list[str]) -> np.ndarray:
        model, encode = self._hub(ENTAILMENT, AutoModelForSequenceClassification)
        joined = [f"{a}</s></s>{b}" for a, b in zip(premises, hypotheses, strict=True)]
        logits = in_batches(lambda batch: model(**encode(batch)).logits, joined, BATCH)
        return logits.argmax(1).cpu().numpy() == model.config.label2id["entailment"]
