"""BART with control codes in the decoder, so that one encoding of a source serves every code.

The decoder loop is written out over the library's layers because the search needs what `generate`
cannot do: all rows share one copy of the source, and each row resumes at its own position.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention
from transformers import BartModel

from ..packed import fastest_float
from ..pretrained import PARAPHRASER_BASE, fetch, load_delta, merge_delta
from .codes import SLOTS

BEGIN, END = 0, 2
PROMPT = [END, BEGIN]  # how BART's decoder input starts
HEADS = 12
POSITION_OFFSET = 2  # BART leaves its first two position embeddings unused

KeysValues = tuple[Tensor, Tensor]  # each (rows, heads, positions, width / heads)


@dataclass
class Memory:
    """Encoded sources as each decoder layer attends to them. One source serves any batch."""

    layers: list[KeysValues]
    mask: Tensor  # (sources, 1, 1, positions)


def _split_heads(states: Tensor) -> Tensor:
    return states.unflatten(-1, (HEADS, -1)).transpose(1, 2)


def _project(attention: Any, states: Tensor) -> KeysValues:
    return _split_heads(attention.k_proj(states)), _split_heads(attention.v_proj(states))


def _attend(attention: Any, states: Tensor, seen: KeysValues, mask: Tensor) -> Tensor:
    keys, values = seen
    # With a single source, all rows fold into one row of queries.
    queries = _split_heads(attention.q_proj(states).view(len(keys), -1, states.shape[-1]))
    if queries.requires_grad:  # the fused kernel's backward pass is slow on short texts
        logits = torch.where(mask, queries @ keys.mT * attention.scaling, -torch.inf)
        mixed = logits.softmax(-1) @ values
    else:
        mixed = scaled_dot_product_attention(queries, keys, values, mask)
    return attention.out_proj(mixed.transpose(1, 2).reshape(states.shape))


class CodedBart(nn.Module):
    shortlist: Tensor

    def __init__(self, attention: str = "sdpa") -> None:
        super().__init__()
        self.bart: Any = BartModel.from_pretrained(
            fetch(PARAPHRASER_BASE), attn_implementation=attention
        ).requires_grad_(False)
        config: Any = self.bart.config
        self.codes = nn.Parameter(torch.zeros(config.decoder_layers, len(SLOTS), config.d_model))
        self.register_buffer("shortlist", torch.zeros(config.vocab_size, dtype=torch.bool))

    @classmethod
    def load(cls, weights: Path, device: torch.device) -> "CodedBart":
        """The trained model, still on the CPU, in the precision that suits the device."""
        network = cls().requires_grad_(False)
        merge_delta(network, load_delta(weights / "paraphraser.safetensors"))
        network.bart.to(fastest_float(device) if device.type == "cpu" else torch.float32)
        return network

    @property
    def table(self) -> Tensor:
        return self.bart.shared.weight  # (vocabulary, width); also the output layer

    def output_layer(self, tokens: Tensor | slice) -> nn.Linear:
        weight = self.table[tokens]
        layer = nn.Linear(weight.shape[1], len(weight), bias=False, device="meta")
        layer.weight = nn.Parameter(weight, requires_grad=False)
        return layer

    def encode(self, ids: Tensor, mask: Tensor) -> Memory:
        states = self.bart.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        layers = [_project(layer.encoder_attn, states) for layer in self.bart.decoder.layers]
        return Memory(layers, mask[:, None, None])

    def empty_cache(self, rows: int, room: int) -> Tensor:
        layers, _, width = self.codes.shape
        return self.table.new_zeros(layers, 2, rows, HEADS, room, width // HEADS)

    def decode(
        self,
        embeddings: Tensor,  # (rows, tokens, width)
        codes: Tensor,  # (rows, slots)
        memory: Memory,
        cache: Tensor | None = None,  # from `empty_cache`; written in place
        starts: Tensor | None = None,  # (rows,): where in the cache each row's tokens go
    ) -> Tensor:
        decoder, device = self.bart.decoder, embeddings.device
        rows, length, _ = embeddings.shape
        positions = torch.arange(length, device=device).expand(rows, -1)
        positions = positions if starts is None else positions + starts[:, None]
        reach = length if starts is None else int(positions.max()) + 1
        causal = torch.arange(reach, device=device) <= positions[:, None, :, None]
        row = torch.arange(rows, device=device)[:, None]
        placed = embeddings + decoder.embed_positions.weight[positions + POSITION_OFFSET]
        states = decoder.layernorm_embedding(placed)
        steering = (codes @ self.codes).to(states.dtype)  # (layers, rows, width)
        for index, layer in enumerate(decoder.layers):
            states = states + steering[index, :, None]
            seen = _project(layer.self_attn, states)
            if cache is not None:
                for store, new in zip(cache[index], seen, strict=True):
                    store[row, :, positions] = new.transpose(1, 2)
                seen = cache[index, 0, :, :, :reach], cache[index, 1, :, :, :reach]
            states = states + _attend(layer.self_attn, states, seen, causal)
            states = layer.self_attn_layer_norm(states)
            states = states + _attend(layer.encoder_attn, states, memory.layers[index], memory.mask)
            states = layer.encoder_attn_layer_norm(states)
            states = layer.final_layer_norm(states + layer.fc2(gelu(layer.fc1(states))))
        return states  # (rows, tokens, width)
