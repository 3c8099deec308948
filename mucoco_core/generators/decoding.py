"""Batched left-to-right writing, from the start or from the middle of a draft."""

from collections.abc import Callable

import torch
from torch import Tensor

from ..verbatim import holds
from .base import Conditioned, Rows, Tokens

TOP_K = 20
REJOIN = 2  # tokens that must match before a row takes the rest of its draft as it is
START_PIN, FINISH_PIN = 5.0, 30.0  # nats

# Picks a vocabulary column for each row, from its log-probabilities and its index in the batch.
Chooser = Callable[[Tensor, Rows, list[int]], Tensor]


def greedy(log_probs: Tensor, rows: Rows, indices: list[int]) -> Tensor:
    return log_probs.argmax(-1)


def gumbel(like: Tensor, rng: torch.Generator) -> Tensor:
    """Noise drawn on the CPU, so that a seed means the same on every device."""
    return -torch.empty(like.shape).exponential_(generator=rng).log().to(like.device)


def sampler(temperatures: list[float], rng: torch.Generator) -> Chooser:
    """Top-k sampling with a temperature for each row; 0 is greedy."""

    def choose(log_probs: Tensor, rows: Rows, indices: list[int]) -> Tensor:
        top, columns = log_probs.topk(TOP_K)
        heat = top.new_tensor([temperatures[index] for index in indices])[:, None]
        return columns.gather(1, (top + heat * gumbel(top, rng)).argmax(1, keepdim=True))[:, 0]

    return choose


def pinning(model: Conditioned, pins: list[str], choose: Chooser) -> Chooser:
    """Favour the start of each phrase that a row lacks, and see a started one through."""
    spellings = [(pin, model.tokens(f"a {pin}")[len(model.tokens("a")) :]) for pin in pins]
    columns = {token: model.column(token) for _, tokens in spellings for token in tokens}

    def biased(log_probs: Tensor, rows: Rows, indices: list[int]) -> Tensor:
        for row, written in zip(log_probs, rows.tokens, strict=True):
            text = model.text(written)
            for tokens in (each for pin, each in spellings if each and not holds(text, pin)):
                done = max(n for n in range(len(tokens)) if not n or written[-n:] == tokens[:n])
                if (column := columns[tokens[done]]) is not None:
                    row[column] += FINISH_PIN if done > 1 else START_PIN * (1 + done)
        return choose(log_probs, rows, indices)

    return biased if pins else choose


def write(model: Conditioned, codes: Tensor, choose: Chooser = greedy) -> list[Tokens]:
    """Write one whole output for each code."""
    rows, log_probs = model.read([[] for _ in codes], codes)
    first = choose(log_probs[:, 0], rows, list(range(len(codes))))
    rows.tokens = [[token] for token in model.vocabulary[first].tolist()]
    return finish(model, rows, choose)


def finish(
    model: Conditioned, rows: Rows, choose: Chooser = greedy, tails: list[Tokens] | None = None
) -> list[Tokens]:
    """Extend rows until each ends, or falls back in with its tail: the rest of its draft.

    A row that runs to the length limit is dropped, never cut.
    """
    indices = list(range(len(rows.tokens)))
    starts = [len(tokens) - 1 for tokens in rows.tokens]
    done: dict[int, Tokens] = {}
    while True:
        for index, tokens in zip(indices, rows.tokens, strict=True):
            if tokens[-1] == model.end:
                done[index] = tokens[:-1]
            elif tails and (rest := _rejoin(tokens[starts[index] :], tails[index])) is not None:
                done[index] = tokens + rest
        live = [
            row
            for row, index in enumerate(indices)
            if index not in done and len(rows.tokens[row]) < model.longest
        ]
        if not live:
            return [done[index] for index in sorted(done)]
        if len(live) < len(indices):
            rows, indices = model.select(rows, live), [indices[row] for row in live]
        chosen = model.vocabulary[choose(model.advance(rows), rows, indices)]
        for tokens, token in zip(rows.tokens, chosen.tolist(), strict=True):
            tokens.append(token)


def _rejoin(written: Tokens, tail: Tokens) -> Tokens | None:
    nearby = range(min(len(tail) - REJOIN + 1, len(written) + 6))
    matches = (at for at in nearby if tail[at : at + REJOIN] == written[-REJOIN:])
    return next((tail[at + REJOIN :] for at in matches), None)
