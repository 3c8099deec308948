"""The MiniLM sentence encoder under the critics, USIM and XSIM."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor, nn
from transformers import BertModel

from ..batching import pad
from ..layout import Span
from ..pretrained import load_base, load_tokenizer


@dataclass
class Pieces:
    """A batch of texts in the encoder's own vocabulary."""

    ids: Tensor  # (texts, pieces)
    mask: Tensor  # (texts, pieces)
    cases: Tensor  # (texts, pieces): 0 lower, 1 Capitalised, 2 CAPITALS
    spans: list[list[Span]]


class Reader(Hashable, Protocol):
    """A model's own vocabulary."""

    @property
    def table(self) -> Tensor:
        """The input embeddings, (vocabulary, width)."""

    def split(self, texts: list[str]) -> Pieces: ...

    def spell(self, word: str) -> list[int]:
        """The pieces of a word."""


def _case(piece: str) -> int:
    return piece[:1].isupper() + (len(piece) > 1 and piece.isupper())


class SentenceEncoder(nn.Module):
    """Mean-pooled MiniLM. Its vocabulary is uncased, so capitals get an embedding of their own."""

    def __init__(self, base: str, attention: str = "sdpa") -> None:
        super().__init__()
        self.tokenizer = load_tokenizer(base)
        self.bert = load_base(
            BertModel, base, add_pooling_layer=False, attn_implementation=attention
        )
        self.width: int = self.bert.config.hidden_size
        self.cases = nn.Parameter(torch.zeros(3, self.width))

    @property
    def table(self) -> Tensor:
        return self.bert.embeddings.word_embeddings.weight  # (vocabulary, width)

    def split(self, texts: list[str]) -> Pieces:
        encodings = [self.tokenizer.encode(text) for text in texts]
        spans = [encoding.offsets for encoding in encodings]
        cases = [[_case(text[a:b]) for a, b in row] for text, row in zip(texts, spans, strict=True)]
        ids, mask = pad([encoding.ids for encoding in encodings], self.table.device)
        return Pieces(ids, mask, pad(cases, self.table.device)[0], spans)

    def spell(self, word: str) -> list[int]:
        return self.tokenizer.encode(word, add_special_tokens=False).ids

    def forward(self, pieces: Pieces, embeddings: Tensor | None = None) -> Tensor:
        """Encode the pieces; `embeddings` replaces their table rows, to take a gradient there."""
        embeddings = self.table[pieces.ids] if embeddings is None else embeddings
        inputs = embeddings + self.cases[pieces.cases].to(embeddings.dtype)
        states = self.bert(inputs_embeds=inputs, attention_mask=pieces.mask).last_hidden_state
        shares = pieces.mask / pieces.mask.sum(1, keepdim=True)
        return (states.float() * shares[..., None]).sum(1)  # (texts, width)

    def embed(self, texts: list[str]) -> Tensor:
        return self(self.split(texts))
