"""The paraphraser G, and G conditioned on one source."""

from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..batching import pad
from ..packed import pack, place
from ..pretrained import PARAPHRASER_BASE, load_tokenizer
from .bart import BEGIN, END, PROMPT, CodedBart

Tokens = list[int]
NEVER_WRITTEN = [0, 1, 3]  # <s>, <pad>, <unk>


class Paraphraser:
    def __init__(self, weights: Path, device: torch.device) -> None:
        self.device = device
        self.tokenizer = load_tokenizer(PARAPHRASER_BASE)
        self.network = CodedBart.load(weights, device)
        self.network.shortlist[NEVER_WRITTEN] = False
        shortlist = self.network.shortlist.nonzero()[:, 0]
        self.full_head = pack(self.network.output_layer(slice(None)), device)
        self.short_head = pack(self.network.output_layer(shortlist), device)
        self.shortlist = shortlist.to(device)
        place(self.network, device)
        self.spell = cache(lambda token: self.tokenizer.decode([token]))

    def tokens(self, text: str) -> Tokens:
        return self.tokenizer.encode(f" {text}", add_special_tokens=False).ids

    def text(self, tokens: Tokens) -> str:
        return self.tokenizer.decode(tokens).strip()

    def spans(self, tokens: Tokens) -> list[tuple[int, int]]:
        """Where each token lies in `text(tokens)`; approximate after a character split in bytes."""
        spelled = [self.spell(token) for token in tokens]
        whole = "".join(spelled)
        return list(
            pairwise(accumulate(map(len, spelled), initial=len(whole.lstrip()) - len(whole)))
        )


@dataclass
class Rows:
    """Outputs being written side by side, each with its own code and at its own position."""

    tokens: list[Tokens]
    codes: Tensor  # (rows, slots)
    cache: Tensor

    def select(self, rows: list[int]) -> "Rows":
        return Rows(
            [list(self.tokens[row]) for row in rows], self.codes[rows], self.cache[:, :, rows]
        )


class Conditioned:
    """p(y | source). The source is encoded once.

    Proposals use a short `vocabulary`: the shortlist and the source's own tokens. `nll` uses all.
    """

    def __init__(self, model: Paraphraser, source: str) -> None:
        self.model, self.network, self.device = model, model.network, model.device
        tokens = model.tokens(source.lower() if source.isupper() else source)
        self.memory = self.network.encode(*pad([[BEGIN, *tokens, END]], self.device))
        self.longest = int(1.6 * len(tokens)) + 12
        casings = f"{source} {source.lower()} {source.title()}"
        own = torch.tensor(model.tokens(casings), device=self.device).unique()
        extra = own[~self.network.shortlist[own]]
        self._extra_head = self.network.table[extra]
        self.vocabulary = torch.cat([model.shortlist, extra])

    def _logits(self, states: Tensor) -> Tensor:
        return torch.cat([self.model.short_head(states), states @ self._extra_head.T], -1).float()

    def log_probs(self, states: Tensor) -> Tensor:
        """Next-token log-probabilities, (..., vocabulary)."""
        return self._logits(states).log_softmax(-1)

    def read(self, drafts: list[Tokens], codes: Tensor) -> tuple[Rows, Tensor]:
        """Read drafts in one pass. Also returns the state before each token and before the end."""
        ids, _ = pad([PROMPT + draft for draft in drafts], self.device)
        cache = self.network.empty_cache(len(drafts), max(self.longest + len(PROMPT), ids.shape[1]))
        states = self.network.decode(self.network.table[ids], codes, self.memory, cache)
        return Rows([list(draft) for draft in drafts], codes, cache), states[:, len(PROMPT) - 1 :]

    def advance(self, rows: Rows) -> Tensor:
        """Feed each row its newest token, and return the log-probabilities of the next."""
        newest = [[tokens[-1], len(PROMPT) + len(tokens) - 1] for tokens in rows.tokens]
        ids, starts = torch.tensor(newest, device=self.device).T
        embeddings = self.network.table[ids[:, None]]
        states = self.network.decode(embeddings, rows.codes, self.memory, rows.cache, starts)
        return self.log_probs(states[:, 0])  # (rows, vocabulary)

    def nll(self, texts: list[str]) -> Tensor:
        """The objective: mean per-token negative log-likelihood, without control codes."""
        ids, mask = pad([[*PROMPT, *self.model.tokens(text), END] for text in texts], self.device)
        codes = self.network.codes.new_zeros(len(texts), self.network.codes.shape[1])
        states = self.network.decode(self.network.table[ids[:, :-1]], codes, self.memory)
        real = mask[:, len(PROMPT) :]
        logits = self.model.full_head(states[:, len(PROMPT) - 1 :][real])  # (tokens, all)
        # A few rows at a time stay in the CPU's cache.
        chunks = zip(logits.split(8), ids[:, len(PROMPT) :][real].split(8), strict=True)
        losses = torch.zeros_like(real, dtype=torch.float)
        losses[real] = torch.cat([cross_entropy(a.float(), b, reduction="none") for a, b in chunks])
        return losses.sum(1) / real.sum(1)

    @torch.enable_grad()
    def nll_gradient(self, columns: list[list[int]], codes: Tensor) -> list[Tensor]:
        """The gradient of the mean NLL at one-hot outputs, each (length, vocabulary).

        Outputs are given as columns of `vocabulary`. A token counts twice: as the target at its
        own position, and as the decoder's input at the next.
        """
        end = int((self.vocabulary == END).nonzero())
        targets, mask = pad([[*row, end] for row in columns], self.device)
        embeddings = self.network.table[self.vocabulary[targets[:, :-1]]].requires_grad_()
        prompt = self.network.table[PROMPT].expand(len(columns), -1, -1)
        states = self.network.decode(torch.cat([prompt, embeddings], 1), codes, self.memory)
        shares = mask / mask.sum(1, keepdim=True)
        costs = -self.log_probs(states[:, len(PROMPT) - 1 :]) * shares[..., None]
        (as_input,) = torch.autograd.grad(costs.gather(-1, targets[..., None]).sum(), embeddings)
        gradients = costs[:, :-1].detach() + self._logits(as_input)  # the table is tied
        return [each[: len(row)].clone() for each, row in zip(gradients, columns, strict=True)]
