"""The shipped paraphraser G, and G conditioned on one source."""

from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor

from ..batching import pad
from ..glossary import Glossary
from ..packed import pack, place
from ..pooling import pooled
from ..pretrained import PARAPHRASER_BASE, load_tokenizer
from ..verbatim import unshout
from .bart import BEGIN, END, PROMPT, CodedBart, Group, Memory
from .base import Conditioned, Generator, Rows, Tokens
from .codes import encode_codes

NEVER_WRITTEN = [0, 1, 3]  # <s>, <pad>, <unk>
OPEN_GLOSS, CLOSE_GLOSS = 3, 0  # no text is read as these
NLL_CEILING = 1.8
HEAD_ROWS = 160  # logits over the whole vocabulary stay in the CPU's cache in batches of this size


def source_tokens(source: str, tokenizer: Tokenizer, glossary: Glossary | None) -> Tokens:
    """What the encoder reads: the source, with a gloss after each expression that has one."""
    tokens, text = [BEGIN], f" {source}"
    for piece, meaning in glossary.explain(text) if glossary else [(text, "")]:
        tokens += tokenizer.encode(piece, add_special_tokens=False).ids
        if meaning:
            gloss = tokenizer.encode(f" {meaning}", add_special_tokens=False).ids
            tokens += [OPEN_GLOSS, *gloss, CLOSE_GLOSS]
    return [*tokens, END]


class Paraphraser(Generator):
    """Its methods over lists are the operations that searches pool."""

    def __init__(self, weights: Path, glossary: Glossary | None, device: torch.device) -> None:
        self.glossary, self.device = glossary, device
        self.tokenizer = load_tokenizer(PARAPHRASER_BASE)
        self.network = CodedBart.load(weights, device)
        self.network.shortlist[NEVER_WRITTEN] = False
        shortlist = self.network.shortlist.nonzero()[:, 0]
        self.full_head = pack(self.network.output_layer(slice(None)), device, int8=True)
        self.short_head = pack(self.network.output_layer(shortlist), device, int8=True)
        self.shortlist = shortlist.to(device)
        place(self.network, device, int8=True)
        self.spell = cache(lambda token: self.tokenizer.decode([token]))

    def condition(self, source: str, style: str = "") -> "Paraphrases":
        return Paraphrases(self, source)

    def tokens(self, text: str) -> Tokens:
        return self.tokenizer.encode(f" {text}", add_special_tokens=False).ids

    def encode(self, sources: list[Tokens]) -> list[Memory]:
        memory = self.network.encode(*pad(sources, self.device))
        return [memory.of(index, len(source)) for index, source in enumerate(sources)]

    def predict(self, groups: list[Group]) -> list[tuple[Tensor, Tensor]]:
        """Each group's states, and their logits over the shortlist."""
        states = self.network.decode(groups)
        flat = [each.flatten(0, 1) for each in states]
        logits = self.short_head(torch.cat(flat)).split([len(each) for each in flat])
        return [(a, b.unflatten(0, a.shape[:2])) for a, b in zip(states, logits, strict=True)]

    def losses(self, jobs: list[tuple[Group, Tensor]]) -> list[Tensor]:
        """A job is a tree of tokens, and pairs of a node and a next token. Gives their losses."""
        trees = [each[0] for each in self.network.decode([group for group, _ in jobs])]
        starts = accumulate(map(len, trees), initial=0)
        nodes = torch.cat([pairs[:, 0] + at for (_, pairs), at in zip(jobs, starts, strict=False)])
        targets, states = torch.cat([pairs[:, 1] for _, pairs in jobs]), torch.cat(trees)
        losses, done = torch.zeros(len(nodes), device=self.device), 0
        for rows in states.chunk(-(-len(states) // HEAD_ROWS)):
            logits, here = self.full_head(rows), (nodes >= done) & (nodes < done + len(rows))
            totals = torch.cat([each.float().logsumexp(1) for each in logits.split(8)])
            own = nodes[here] - done
            losses[here], done = totals[own] - logits[own, targets[here]], done + len(rows)
        return list(losses.split([len(pairs) for _, pairs in jobs]))


class Paraphrases(Conditioned):
    """The source is encoded once.

    Proposals use a short `vocabulary`: the shortlist and what the encoder read. `nll` uses all.
    """

    end, coded = END, True

    def __init__(self, model: Paraphraser, source: str) -> None:
        self.model, self.network, self.device = model, model.network, model.device
        self.spell = model.spell
        self.source = source_tokens(unshout(source), model.tokenizer, model.glossary)
        (self.memory,) = pooled(model.encode, [self.source])
        self.longest = int(1.6 * len(model.tokens(unshout(source)))) + 12
        casings = model.tokens(f"{source} {source.lower()} {source.title()}")
        own = torch.tensor(sorted({*casings, *self.source} - {*NEVER_WRITTEN}), device=self.device)
        extra = own[~self.network.shortlist[own]]
        self._extra_head = self.network.table[extra]
        self.vocabulary = torch.cat([model.shortlist, extra])

    def tokens(self, text: str) -> Tokens:
        return self.model.tokens(text)

    def text(self, tokens: Tokens) -> str:
        return self.model.tokenizer.decode(tokens).strip()

    def spans(self, tokens: Tokens) -> list[tuple[int, int]]:
        spelled = [self.spell(token) for token in tokens]  # approximate after a split character
        whole = "".join(spelled)
        return list(
            pairwise(accumulate(map(len, spelled), initial=len(whole.lstrip()) - len(whole)))
        )

    def _widen(self, states: Tensor, shortlisted: Tensor) -> Tensor:
        return torch.cat([shortlisted, states @ self._extra_head.T], -1).float()

    def _predict(self, group: Group) -> Tensor:
        return self._widen(*pooled(self.model.predict, [group])[0]).log_softmax(-1)

    def read(self, drafts: list[Tokens], codes: Tensor) -> tuple[Rows, Tensor]:
        ids, _ = pad([PROMPT + draft for draft in drafts], self.device)
        cache = self.network.empty_cache(len(drafts), max(self.longest + len(PROMPT), ids.shape[1]))
        log_probs = self._predict(Group(self.embed(ids), codes, self.memory, cache))
        rows = Rows([list(draft) for draft in drafts], codes, cache)
        return rows, log_probs[:, len(PROMPT) - 1 :]

    def select(self, rows: Rows, indices: list[int]) -> Rows:
        tokens = [list(rows.tokens[index]) for index in indices]
        return Rows(tokens, rows.codes[indices], rows.cache[:, :, indices])

    def advance(self, rows: Rows) -> Tensor:
        newest = torch.tensor([tokens[-1:] for tokens in rows.tokens], device=self.device)
        starts = [len(PROMPT) + len(tokens) - 1 for tokens in rows.tokens]
        group = Group(self.embed(newest), rows.codes, self.memory, rows.cache, starts)
        return self._predict(group)[:, 0]

    def nll(self, texts: list[str]) -> Tensor:
        """Candidates share most of their beginnings, so they are read as one tree of prefixes."""
        nodes = {(at - 1, token): at for at, token in enumerate(PROMPT)}  # by parent and token
        pairs, outputs = [], [[*self.tokens(text), END] for text in texts]
        for output in outputs:
            node = len(PROMPT) - 1
            for token in output:
                pairs.append((node, token))
                node = node if token == END else nodes.setdefault((node, token), len(nodes))
        ids = torch.tensor([[token for _, token in nodes]], device=self.device)
        group = Group(self.embed(ids), encode_codes([{}], self.device), self.memory)
        group.branch([parent for parent, _ in nodes])
        (losses,) = pooled(self.model.losses, [(group, ids.new_tensor(pairs))])
        return torch.stack([each.mean() for each in losses.split([len(o) for o in outputs])])

    def ceiling(self, start: float) -> float:
        return NLL_CEILING

    def relaxed(self, embeddings: Tensor, codes: Tensor) -> Tensor:
        prompt = self.network.table[PROMPT].expand(len(embeddings), -1, -1)
        group = Group(torch.cat([prompt, embeddings], 1), codes, self.memory)
        logits = self._widen(*self.model.predict([group])[0])
        return logits[:, len(PROMPT) - 1 :].log_softmax(-1)

    def embed(self, tokens: Tensor) -> Tensor:
        return self.network.table[tokens]

    def unembed(self, vectors: Tensor) -> Tensor:
        return self._widen(vectors, self.model.short_head(vectors))  # the table is tied
