"""BART with control codes in the decoder, so that one encoding of a source serves every code.

The decoder loop is written out over the library's layers because the search needs what `generate`
cannot do: rows share one copy of their source, each row resumes at its own position, and the rows
of many sources go through the linear layers as one batch.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention
from transformers import BartModel

from ..devices import fastest_float
from ..pretrained import PARAPHRASER_BASE, load_base, load_delta, merge_delta
from .codes import SLOTS

BEGIN, END = 0, 2
PROMPT = [END, BEGIN]  # how BART's decoder input starts
HEADS = 12
POSITION_OFFSET = 2  # BART leaves its first two position embeddings unused


@dataclass
class Memory:
    """Encoded sources as each decoder layer attends to them. One source serves any batch."""

    layers: list[list[Tensor]]  # keys and values, (sources, heads, positions, width / heads)
    mask: Tensor  # (sources, 1, 1, positions)

    def of(self, source: int, length: int) -> "Memory":
        """One source's memory, without padding."""
        layers = [[x[source, None, :, :length].clone() for x in pair] for pair in self.layers]
        return Memory(layers, self.mask[source, None, ..., :length])


@dataclass
class Group:
    """Rows to decode that share a `Memory`."""

    embeddings: Tensor  # (rows, tokens, width)
    codes: Tensor  # (rows, slots)
    memory: Memory
    cache: Tensor | None = None  # from `empty_cache`; written in place
    starts: list[int] | None = None  # where in the cache each row's tokens go

    def __post_init__(self) -> None:
        (rows, length, _), device = self.embeddings.shape, self.embeddings.device
        starts = self.starts or [0] * rows
        self.reach = max(starts) + length
        places = torch.arange(self.reach, device=device)
        self.positions = torch.tensor(starts, device=device)[:, None] + places[:length]
        self.causal = places <= self.positions[:, None, :, None]
        self.row = torch.arange(rows, device=device)[:, None]

    def branch(self, parents: list[int]) -> None:
        """Read the one row as a tree: each token follows its parent."""
        sees = np.eye(len(parents), dtype=bool)
        for node, parent in enumerate(parents[1:], 1):
            sees[node] |= sees[parent]
        self.causal = torch.from_numpy(sees).to(self.row.device)[None, None]
        self.positions = self.causal[0].sum(-1) - 1

    def attend_to_self(self, layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        rows = len(self.row)
        seen: tuple[Tensor, ...] = _split_heads(keys, rows), _split_heads(values, rows)
        if self.cache is not None:
            for store, new in zip(self.cache[layer], seen, strict=True):
                store[self.row, :, self.positions] = new.transpose(1, 2)
            seen = self.cache[layer, :, :, :, : self.reach].unbind()
        return _attend(queries, seen[0], seen[1], self.causal)


def _split_heads(states: Tensor, rows: int) -> Tensor:
    return states.view(rows, -1, HEADS, states.shape[-1] // HEADS).transpose(1, 2)


def _attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    """Queries and the result are (tokens, width)."""
    heads = _split_heads(queries, len(keys))  # with one source, all rows fold into one
    if heads.requires_grad:  # the fused kernel's backward pass is slow on short texts
        logits = torch.where(mask, heads @ keys.mT * heads.shape[-1] ** -0.5, -torch.inf)
        mixed = logits.softmax(-1) @ values
    else:
        mixed = scaled_dot_product_attention(heads, keys, values, mask)
    return mixed.transpose(1, 2).reshape(queries.shape)


def _join(parts: list[Tensor]) -> Tensor:
    return parts[0] if len(parts) == 1 else torch.cat(parts)


class CodedBart(nn.Module):
    shortlist: Tensor

    def __init__(self, attention: str = "sdpa") -> None:
        super().__init__()
        self.bart = load_base(BartModel, PARAPHRASER_BASE, attn_implementation=attention)
        config = self.bart.config
        self.codes = nn.Parameter(torch.zeros(config.decoder_layers, len(SLOTS), config.d_model))
        self.register_buffer("shortlist", torch.zeros(config.vocab_size, dtype=torch.bool))

    @classmethod
    def load(cls, weights: Path, device: torch.device) -> "CodedBart":
        """The trained model, still on the CPU, in the precision that suits the device."""
        network = cls().requires_grad_(False)
        dtype = fastest_float(device) if device.type == "cpu" else torch.float32
        merge_delta(network, load_delta(weights / "paraphraser.safetensors"), dtype)
        network.bart.to(dtype)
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
        layers = [
            [_split_heads(project(states), len(ids)) for project in (each.k_proj, each.v_proj)]
            for each in (layer.encoder_attn for layer in self.bart.decoder.layers)
        ]
        return Memory(layers, mask[:, None, None])

    def empty_cache(self, rows: int, room: int) -> Tensor:
        layers, _, width = self.codes.shape
        return self.table.new_zeros(layers, 2, rows, HEADS, room, width // HEADS)

    def decode(self, groups: list[Group]) -> list[Tensor]:
        """The last hidden states of each group, (rows, tokens, width)."""
        decoder, sizes = self.bart.decoder, [group.positions.numel() for group in groups]
        embeddings = _join([group.embeddings.flatten(0, 1) for group in groups])  # (tokens, width)
        positions = _join([group.positions.flatten() for group in groups]) + POSITION_OFFSET
        codes = _join([each.codes.repeat_interleave(each.positions.shape[1], 0) for each in groups])
        states = decoder.layernorm_embedding(embeddings + decoder.embed_positions.weight[positions])
        for index, layer in enumerate(decoder.layers):
            states = states + (codes @ self.codes[index]).to(states.dtype)
            own, source = layer.self_attn, layer.encoder_attn
            split = [each(states).split(sizes) for each in (own.q_proj, own.k_proj, own.v_proj)]
            mixed = [g.attend_to_self(index, *qkv) for g, *qkv in zip(groups, *split, strict=True)]
            states = layer.self_attn_layer_norm(states + own.out_proj(_join(mixed)))
            mixed = []
            for group, queries in zip(groups, source.q_proj(states).split(sizes), strict=True):
                keys, values = group.memory.layers[index]
                mixed.append(_attend(queries, keys, values, group.memory.mask))
            states = layer.encoder_attn_layer_norm(states + source.out_proj(_join(mixed)))
            states = layer.final_layer_norm(states + layer.fc2(gelu(layer.fc1(states))))
        parts = zip(states.split(sizes), groups, strict=True)
        return [each.view(group.embeddings.shape) for each, group in parts]
