"""Gradient-guided edits: where a sentence costs the Lagrangian most, and what G would put there."""

from collections import Counter
from dataclasses import dataclass

import torch
from torch import Tensor

from ..bounds import Bound
from ..generators.base import Tokens
from ..generators.decoding import finish, gumbel
from .search import Search

ALTERNATIVES = 10  # tokens considered at each position
EDITS_PER_POSITION = 3
SALIENCE = 1.5  # nats for each e-fold of gradient norm
FIRST_ORDER = 2.0  # nats for each unit of predicted violation
NOISE = 0.4


@dataclass
class Parent:
    tokens: Tokens
    code: Tensor  # (slots,)
    weights: dict[Bound, float]  # the bounds whose gradients steer the edit


def _pull(search: Search, parent: Parent, options: Tensor) -> Tensor:
    """How much the constraints favour each option, in nats. `options` is (tokens + 1, choices)."""
    pull, norms = torch.zeros_like(options, dtype=torch.float), 0.0
    total = sum(parent.weights.values())
    for bound, weight in parent.weights.items():
        slope = search.slope(bound, parent.tokens) * weight / total  # (tokens, width)
        new = search.embed(bound, options[:-1].flatten().tolist()).unflatten(0, options[:-1].shape)
        change = ((new - search.embed(bound, parent.tokens)[:, None]) * slope[:, None]).sum(-1)
        pull[:-1] -= FIRST_ORDER * change.clamp(-1, 1)
        norms = norms + slope.norm(dim=1)
    if isinstance(norms, Tensor):
        # An edit may start just before the word at fault.
        reach = torch.maximum(norms, 0.6 * torch.cat([norms[1:], norms[-1:]]))
        pull[:-1] += SALIENCE * (reach / reach.mean().clamp(min=1e-9) + 0.1).log()[:, None]
    return pull


def propose_edits(
    search: Search, parents: list[Parent], count: int, tried: set[tuple[int, ...]]
) -> list[Tokens]:
    """Force a promising token into a parent, and let G write on until it rejoins that parent.

    This one move substitutes, inserts, deletes or re-decodes, depending on where G rejoins.
    """
    model = search.model
    codes = torch.stack([parent.code for parent in parents])
    read, log_probs = model.read([parent.tokens for parent in parents], codes)
    top, columns = log_probs.topk(ALTERNATIVES)  # (parents, positions, choices)
    ranked = []
    for index, parent in enumerate(parents):
        length = len(parent.tokens) + 1
        options = model.vocabulary[columns[index, :length]]
        merit = top[index, :length] + _pull(search, parent, options)
        merit += NOISE * gumbel(merit, search.rng)
        for at, (merits, tokens) in enumerate(zip(merit.tolist(), options.tolist(), strict=True)):
            ranked += [
                (value, index, at, token) for value, token in zip(merits, tokens, strict=True)
            ]
    chosen: list[tuple[int, int, int]] = []
    crowding: Counter[tuple[int, ...]] = Counter()
    for _, index, at, token in sorted(ranked, reverse=True):
        draft = [*parents[index].tokens, model.end]
        before = tuple(draft[:at])
        if (
            token == draft[at]
            or (*before, token) in tried
            or crowding[before] == EDITS_PER_POSITION
        ):
            continue
        tried.add((*before, token))
        crowding[before] += 1
        chosen.append((index, at, token))
        if len(chosen) == count:
            break
    if not chosen:
        return []
    rows = model.select(read, [index for index, _, _ in chosen])
    rows.tokens = [[*parents[index].tokens[:at], token] for index, at, token in chosen]
    tails = [parents[index].tokens[at:] for index, at, _ in chosen]
    return finish(model, rows, search.chooser(), tails)
