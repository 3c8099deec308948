"""The autoencoder: one LSTM encoder for both domains, and an LSTM decoder for each."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding, linear, normalize, pad

from .vocabulary import BEGIN, END, MASK, MAX_LENGTH, NUMBER, PAD, UNKNOWN

TEMPERATURE = 0.4
MEMORY = 40  # words

State = tuple[Tensor, Tensor]


def nucleus(logits: Tensor, top_p: float, rng: torch.Generator) -> Tensor:
    """Sample from the fewest words that hold `top_p` of the probability; 0 is greedy."""
    if not top_p:
        return logits.argmax(-1)
    shares, order = (logits.cpu() / TEMPERATURE).softmax(-1).sort(descending=True)
    shares = shares * (shares.cumsum(-1) - shares < top_p)
    return order.gather(1, shares.multinomial(1, generator=rng))[:, 0].to(logits.device)


class Autoencoder(nn.Module):
    hidden: Tensor  # the words that the encoder reads as a mask

    def __init__(self, vocabulary: int, width: int) -> None:
        super().__init__()
        self.scale = width**0.5  # brings a unit vector's entries to about 1
        self.embedding = nn.Embedding(vocabulary, width)  # also the decoders' output layer
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.encoder = nn.LSTM(width, width, batch_first=True)
        with torch.no_grad():  # it starts out remembering a whole sentence, not its last few words
            spans = torch.empty(width).uniform_(2, MEMORY).log()
            self.encoder.get_parameter("bias_ih_l0")[: 2 * width] = torch.cat([-spans / 2, spans])
        self.decoders = nn.ModuleList(nn.LSTM(2 * width, width, batch_first=True) for _ in "st")
        # Words going in, and the latent coming out, are multiplied by a gate for their position.
        # That binds each word to its place, and word order is learnt several times sooner.
        self.gates = nn.Parameter(0.1 * torch.randn(MAX_LENGTH + 1, width))
        self.biases = nn.Parameter(torch.zeros(2, vocabulary))
        self.register_buffer("hidden", torch.zeros(vocabulary, dtype=torch.bool))

    def encode(self, ids: Tensor) -> Tensor:
        """Unit latents, (sentences, width). It reads backwards, to end at the first word."""
        lengths = (ids != PAD).sum(1, keepdim=True)
        places = (lengths - 1 - torch.arange(int(lengths.max()), device=ids.device)).clamp(min=0)
        seen = ids.masked_fill(self.hidden[ids], MASK).gather(1, places)
        states, _ = self.encoder(self._embed(seen) * self._gate(places))
        return normalize(states[torch.arange(len(ids)), lengths[:, 0] - 1].float())

    def _embed(self, ids: Tensor) -> Tensor:
        return 5 * self.embedding(ids)  # small weights scaled up learn faster under Adam

    def _gate(self, places: Tensor) -> Tensor:
        return 1 + 10 * embedding(places, self.gates)

    def _decode(
        self, ids: Tensor, latents: Tensor, domain: int, state: State | None = None, at: int = 0
    ) -> tuple[Tensor, State]:
        places = torch.arange(at, at + ids.shape[1], device=ids.device)
        fed = self.scale * latents[:, None] * self._gate(places)
        return self.decoders[domain](torch.cat([self._embed(ids), fed], -1), state)

    def _logits(self, states: Tensor, domain: int) -> Tensor:
        return linear(3 * states, self.embedding.weight, self.biases[domain])

    def reconstruction(self, latents: Tensor, ids: Tensor, domain: int) -> Tensor:
        """L_ae = -log p(x | z), a token."""
        states, _ = self._decode(pad(ids, (1, 0), value=BEGIN), latents, domain)
        lengths = (ids != PAD).sum(1, keepdim=True)
        targets = pad(ids, (0, 1), value=PAD).scatter(1, lengths, END)
        real = targets != PAD
        logits = self._logits(states[real], domain)
        with torch.autocast("cpu", enabled=False):  # widening these would triple the time
            return cross_entropy(logits, targets[real])

    @torch.no_grad()
    def generate(
        self, ids: Tensor, domain: int, top_p: float, rng: torch.Generator
    ) -> list[list[int]]:
        latents, state = self.encode(ids), None
        banned = torch.zeros(len(ids), self.biases.shape[1], device=ids.device)
        banned[:, [PAD, BEGIN, MASK]] = -torch.inf
        for slot in (UNKNOWN, NUMBER):  # a slot needs a word of the source to fill it
            banned[(ids != slot).all(1), slot] = -torch.inf
        written = torch.full_like(ids[:, :1], BEGIN)
        while written.shape[1] <= MAX_LENGTH and not (written == END).any(1).all():
            at = written.shape[1] - 1
            states, state = self._decode(written[:, at:], latents, domain, state, at)
            chosen = nucleus(self._logits(states[:, 0], domain) + banned, top_p, rng)
            written = torch.cat([written, chosen[:, None]], 1)
        return [row[: [*row, END].index(END)] for row in written[:, 1:].tolist()]
