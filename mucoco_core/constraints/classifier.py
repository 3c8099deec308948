"""Any hub or local sequence classifier as a constraint: the probability of one of its labels."""

from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForSequenceClassification

from ..batching import pad
from ..bounds import OPINION, PROBABILITY
from ..limits import MAX_TOKENS
from ..packed import place
from ..pretrained import load_hub_config, load_hub_model
from .base import Constraint, Differentiable
from .encoder import Pieces

# The same register and topic, with opposite opinions.
PRAISE = ["The film was wonderful.", "I would recommend this hotel.", "It works very well."]
BLAME = ["The film was tedious.", "I would not recommend this hotel.", "It works very poorly."]
OPINION_GAP = 0.5  # of probability between them, at the least, for a classifier of opinion


def _label_index(model: str, label: str) -> int:
    labels = load_hub_config(model).id2label
    for same in (str.__eq__, lambda a, b: a.lower() == b.lower()):
        if found := [index for index, name in labels.items() if same(name, label)]:
            return found[0]
    raise ValueError(f"{model} has no label {label!r}. Choose from {', '.join(labels.values())}.")


class HubReader:
    def __init__(self, network: Any, tokenizer: Any) -> None:
        self.tokenizer, self.table = tokenizer, network.get_input_embeddings().weight
        self.padding = network.config.pad_token_id or 0
        positions = getattr(network.config, "max_position_embeddings", None) or MAX_TOKENS * 4
        self.longest = min(positions, tokenizer.model_max_length)

    def split(self, texts: list[str]) -> Pieces:
        encoded = self.tokenizer(
            texts, return_offsets_mapping=self.tokenizer.is_fast, split_special_tokens=True
        )
        if (count := max(map(len, encoded.input_ids))) > self.longest:
            raise ValueError(
                f"A sentence has {count} tokens, and a classifier reads {self.longest}."
            )
        ids, mask = pad(encoded.input_ids, self.table.device, self.padding)
        return Pieces(ids, mask, torch.zeros_like(ids), encoded.get("offset_mapping", []))

    def spell(self, word: str) -> list[int]:
        return self.tokenizer(word, add_special_tokens=False).input_ids


class Classifier(Constraint):
    """Reads ids, one text at a time, as every model can. It gives no gradient."""

    def __init__(self, name: str, network: Any, tokenizer: Any, label: int) -> None:
        self.names, self.network, self.label = (name,), network, label
        self.encoder: Any = HubReader(network, tokenizer)

    @property
    def kind(self) -> str:
        praise, blame = (self.values("", texts).sigmoid().mean() for texts in (PRAISE, BLAME))
        return OPINION if abs(praise - blame) >= OPINION_GAP else PROBABILITY

    def logit(self, **inputs: Tensor) -> Tensor:
        """The log-odds of the label, (texts, 1)."""
        logits, config = self.network(**inputs).logits.float(), self.network.config
        own = logits[:, self.label, None]
        if config.num_labels == 1 or config.problem_type == "multi_label_classification":
            return own
        others = torch.cat([logits[:, : self.label], logits[:, self.label + 1 :]], 1)
        return own - others.logsumexp(1, keepdim=True)

    def values(self, source: str, texts: list[str]) -> Tensor:
        return torch.cat([self.logit(input_ids=self.encoder.split([text]).ids) for text in texts])


class SmoothClassifier(Differentiable, Classifier):
    """A model that gives the same answer from embeddings as from ids."""

    def raw(self, sources: list[str], pieces: Pieces, embeddings: Tensor) -> Tensor:
        return self.logit(inputs_embeds=embeddings, attention_mask=pieces.mask.long())


def load_classifier(name: str, spec: str, device: torch.device) -> Classifier:
    """`spec` is MODEL:LABEL."""
    model, _, label = spec.rpartition(":")
    if not model:
        raise ValueError(f"Give the classifier for {name} as MODEL:LABEL, not {spec!r}.")
    index = _label_index(model, label)
    network, tokenizer = load_hub_model(model, AutoModelForSequenceClassification)
    place(network, device)
    exact = Classifier(name, network, tokenizer, index)
    smooth = SmoothClassifier(name, network, tokenizer, index)
    if network.config.is_encoder_decoder or not tokenizer.is_fast:
        return exact
    if network.config.pad_token_id is None:
        smooth.batch = 1
    # A model that scales its embeddings, or pools at its last token, fails this with padding.
    probes = ["Yes.", "This one is a little longer."]
    for size in (smooth.batch, 1):
        smooth.batch = size
        if torch.allclose(exact.values("", probes), smooth.values("", probes), atol=1e-3):
            return smooth
    return exact
