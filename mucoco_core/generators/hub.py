"""Any causal or sequence-to-sequence hub model as G, steered by a prompt."""

from collections.abc import Callable
from copy import deepcopy
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import nll_loss
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM

from ..batching import in_batches, pad
from ..devices import fastest_float
from ..packed import place
from ..pooling import pooled
from ..pretrained import load_delta, load_hub_config, load_hub_model, merge_delta
from .base import Conditioned, Generator, Rows, Tokens
from .shield import Shield

PROMPT = "Rewrite this sentence {style}. Reply with the new sentence only.\n\n{text}"
NO_STYLE = "in other words"
LEEWAY = 2.0  # nats a token above the starting sentence's `nll`
BEAMS = 4
NLL_BATCH = 16


def check_prompt(prompt: str) -> str:
    if "{text}" not in prompt:
        raise ValueError("The prompt needs {text} where the sentence goes, and may have {style}.")
    return prompt


class HubGenerator(Generator):
    def __init__(
        self,
        name: str,
        prompt: str,
        device: torch.device,
        delta: Path | None = None,
        annotate: Callable[[str], str] = str,
    ) -> None:
        self.prompt, self.device, self.annotate = check_prompt(prompt), device, annotate
        self.seq2seq: bool = load_hub_config(name).is_encoder_decoder
        kind = AutoModelForSeq2SeqLM if self.seq2seq else AutoModelForCausalLM
        dtype = fastest_float(device)
        self.network, self.tokenizer = load_hub_model(name, kind, torch.float32 if delta else dtype)
        if delta:
            merge_delta(self.network, load_delta(delta), dtype)
        place(self.network.to(dtype), device, int8=bool(delta))  # checked only on our own model
        decoder = self.network.get_decoder() if self.seq2seq else self.network
        self.embedding = decoder.get_input_embeddings()
        self.spell = cache(lambda token: self.tokenizer.decode([token]))
        settings = self.network.generation_config
        self.end: int = self.tokenizer.eos_token_id
        starts = (settings.decoder_start_token_id, getattr(settings, "forced_bos_token_id", None))
        self.start = [token for token in starts if token is not None]
        unwritten = set(self.tokenizer.all_special_ids) - {self.end}
        size = min(len(self.tokenizer), len(self.embedding.weight))
        self.vocabulary = torch.tensor(sorted(set(range(size)) - unwritten), device=device)
        # A causal model also ends its answer by ending its turn, or by starting a new line.
        ends = torch.tensor(settings.eos_token_id or self.end).flatten().tolist()
        breaks = [] if self.seq2seq else [self.encode(each)[-1] for each in ("\n", "\n\n")]
        self.stops = sorted({self.end, *ends, *breaks})

    def condition(self, source: str, style: str = "") -> "Prompted":
        return Prompted(self, source, style)

    def encode(self, text: str) -> Tokens:
        settings = {"add_special_tokens": False, "split_special_tokens": True}
        return self.tokenizer(text_target=text, **settings).input_ids

    def ask(self, text: str, style: str) -> Tokens:
        """The prompt. Special tokens in the user's text are read as plain text."""
        prompt = self.prompt.replace("{style}", style or NO_STYLE)
        if self.seq2seq:
            filled = prompt.replace("{text}", text)
            return self.tokenizer(filled, split_special_tokens=True).input_ids
        chat = bool(self.tokenizer.chat_template)
        if chat:
            message = [{"role": "user", "content": prompt}]
            prompt = self.tokenizer.apply_chat_template(
                message, tokenize=False, add_generation_prompt=True
            )
        for special in self.tokenizer.all_special_tokens:
            text = text.replace(special, " ".join(special))
        filled = prompt.replace("{text}", text) + "\n" * (not chat)
        return self.tokenizer(filled, add_special_tokens=not chat).input_ids

    def beam_search(self, prompts: list[Tokens]) -> list[list[Tokens]]:
        """The best outputs that reach their end, for each prompt of a seq2seq model."""
        ids, mask = pad(prompts, self.device, self.tokenizer.pad_token_id)
        outputs = self.network.generate(
            input_ids=ids, attention_mask=mask, num_beams=BEAMS, num_return_sequences=BEAMS,
            do_sample=False, max_new_tokens=2 * ids.shape[1] + 8,
            forced_eos_token_id=None,
        )  # fmt: skip
        return [
            [row[: row.index(self.end)] for row in beams if self.end in row]
            for beams in outputs[:, len(self.start) :].unflatten(0, (-1, BEAMS)).tolist()
        ]

    def log_probs(self, logits: Tensor) -> Tensor:
        """Every way to stop counts as the end token."""
        logits = logits.float()
        if len(self.stops) > 1:
            stopping = logits[..., self.stops].logsumexp(-1)
            logits = logits.index_fill(-1, self.vocabulary.new_tensor(self.stops), -1e4)
            logits[..., self.end] = stopping
        return logits.log_softmax(-1)

    def nll(self, jobs: list[tuple["Context", Tokens]]) -> Tensor:
        """The mean loss of each output after its context."""
        return in_batches(self._nll, jobs, NLL_BATCH, lambda job: len(job[1]))

    def _nll(self, jobs: list[tuple["Context", Tokens]]) -> Tensor:
        contexts, lead = [context for context, _ in jobs], jobs[0][0].lead
        ids, mask = pad([[*lead, *output, self.end] for _, output in jobs], self.device)
        if self.seq2seq:
            states = [context.encoded[0] for context in contexts]
            logits = self.network(
                encoder_outputs=(pad_sequence(states, batch_first=True),),
                attention_mask=pad([[0] * len(each) for each in states], self.device)[1],
                decoder_input_ids=ids[:, :-1], use_cache=False,
            ).logits  # fmt: skip
        else:
            logits, _ = contexts[0].run(ids[:, :-1])
        targets, real = ids[:, len(lead) :], mask[:, len(lead) :]
        rows = zip(logits[:, len(lead) - 1 :], targets, real, strict=True)
        return torch.stack([nll_loss(self.log_probs(a[own]), b[own]) for a, b, own in rows])


class Context:
    """A prompt, read once: the model's cache for it, and the tokens that start every output."""

    def __init__(self, model: HubGenerator, prompt: Tokens) -> None:
        self.model = model
        self.encoded: Any = None
        if model.seq2seq:
            ids = torch.tensor([prompt], device=model.device)
            self.encoded = model.network.get_encoder()(input_ids=ids).last_hidden_state
            self.lead, self.cache = model.start, None
        else:
            ids = torch.tensor([prompt[:-1]], device=model.device)
            self.cache = model.network.base_model(input_ids=ids, use_cache=True).cache
            self.lead = prompt[-1:]
        self.length = 0 if model.seq2seq else len(prompt) - 1

    def run(self, inputs: Tensor, cache: Any = None) -> tuple[Tensor, Any]:
        """Logits and the cache after ids or embeddings, going on from a cache or the prompt."""
        if cache is None and self.cache is not None:
            cache = deepcopy(self.cache)
            cache.batch_repeat_interleave(len(inputs))
        given: dict[str, Any] = {"inputs_embeds" if inputs.dim() == 3 else "input_ids": inputs}
        if self.encoded is not None:
            given = {f"decoder_{name}": value for name, value in given.items()}
            given["encoder_outputs"] = (self.encoded.expand(len(inputs), -1, -1),)
        outputs = self.model.network(**given, cache=cache, use_cache=True)
        return outputs.logits, outputs.cache


class Prompted(Conditioned):
    """Proposals follow the prompt with the request's style; `nll` follows it without."""

    coded = False

    def __init__(self, model: HubGenerator, source: str, style: str) -> None:
        self.model, self.device, self.spell = model, model.device, model.spell
        self.vocabulary, self.end = model.vocabulary, model.end
        unknown = model.tokenizer.unk_token_id
        self.shield = Shield(source, lambda symbol: unknown not in model.encode(symbol))
        read = model.annotate(self.shield.hide(source))
        self.prompts = [model.ask(read, each) for each in ("", style)]
        self.longest = 2 * len(self.tokens(source)) + 12

    @cached_property
    def plain(self) -> Context:
        return Context(self.model, self.prompts[0])

    @cached_property
    def styled(self) -> Context:
        same = self.prompts[0] == self.prompts[1]
        return self.plain if same else Context(self.model, self.prompts[1])

    def beams(self) -> list[str]:
        (outputs,) = pooled(self.model.beam_search, self.prompts[:1])
        return [text for text in dict.fromkeys(map(self.text, outputs)) if text]

    def tokens(self, text: str) -> Tokens:
        return self.model.encode(self.shield.hide(text))

    def _decode(self, tokens: Tokens) -> str:
        line = self.model.tokenizer.decode(tokens, skip_special_tokens=True).strip().split("\n")[0]
        return " ".join(line.split())

    def text(self, tokens: Tokens) -> str:
        return self.shield.restore(self._decode(tokens))

    def spans(self, tokens: Tokens) -> list[tuple[int, int]]:
        return list(pairwise(len(self._decode(tokens[:end])) for end in range(len(tokens) + 1)))

    def read(self, drafts: list[Tokens], codes: Tensor) -> tuple[Rows, Tensor]:
        lead = self.styled.lead
        logits, cache = self.styled.run(pad([lead + draft for draft in drafts], self.device)[0])
        log_probs = self.model.log_probs(logits[:, len(lead) - 1 :])[..., self.vocabulary]
        return Rows([list(draft) for draft in drafts], codes, cache), log_probs

    def select(self, rows: Rows, indices: list[int]) -> Rows:
        cache = deepcopy(rows.cache)
        cache.batch_select_indices(torch.tensor(indices, device=self.device))
        return Rows([list(rows.tokens[index]) for index in indices], rows.codes[indices], cache)

    def advance(self, rows: Rows) -> Tensor:
        """The library's cache has one length for all rows, so it ends where the shortest does."""
        before = self.styled.length + len(self.styled.lead)
        cached = rows.cache.get_seq_length() - before
        kept = min(cached, *(len(tokens) - 1 for tokens in rows.tokens))
        if kept < cached:
            rows.cache.crop(kept - cached)
        ids, mask = pad([tokens[kept:] for tokens in rows.tokens], self.device)
        logits, rows.cache = self.styled.run(ids, rows.cache)
        return self.model.log_probs(logits[range(len(ids)), mask.sum(1) - 1])[:, self.vocabulary]

    def nll(self, texts: list[str]) -> Tensor:
        jobs = [(self.plain, self.tokens(text)) for text in texts]
        # A causal model's prompts differ in length, so each search has its own batches.
        return pooled(self.model.nll, jobs) if self.model.seq2seq else self.model.nll(jobs)

    def ceiling(self, start: float) -> float:
        return start + LEEWAY

    def relaxed(self, embeddings: Tensor, codes: Tensor) -> Tensor:
        lead = self.embed(self.vocabulary.new_tensor([self.styled.lead] * len(embeddings)))
        logits, _ = self.styled.run(torch.cat([lead, embeddings], 1))
        return self.model.log_probs(logits[:, lead.shape[1] - 1 :])[..., self.vocabulary]

    def embed(self, tokens: Tensor) -> Tensor:
        return self.model.embedding(tokens)

    def unembed(self, vectors: Tensor) -> Tensor:
        return (vectors @ self.model.embedding.weight.T).float()[..., self.vocabulary]
