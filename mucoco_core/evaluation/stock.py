"""The alternative to this package's search: `transformers.generate`, then reranking."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import BartForConditionalGeneration, GenerationConfig

from ..bounds import Bound
from ..generators.bart import END, PROMPT, CodedBart
from ..generators.decoding import TOP_K
from ..generators.paraphraser import Paraphrases
from ..result import Step
from ..solvers.sampling import RERANK_TEMPERATURE
from ..solvers.search import Search
from ..solvers.steering import promising_codes, tile


class StockSampler:
    """The shipped paraphraser as an ordinary hub model, with its codes added by hooks."""

    def __init__(self, weights: Path, device: torch.device) -> None:
        self.network = CodedBart.load(weights, device)
        self.model: Any = BartForConditionalGeneration(self.network.bart.config)
        self.model.model, self.model.lm_head.weight = self.network.bart, self.network.table
        self.model.generation_config = GenerationConfig(
            do_sample=True, temperature=RERANK_TEMPERATURE, top_k=TOP_K, eos_token_id=END,
            pad_token_id=1, decoder_start_token_id=END,
        )  # fmt: skip
        self.model.to(device).eval()
        self.network.to(device)
        for index, layer in enumerate(self.network.bart.decoder.layers):
            layer.register_forward_pre_hook(partial(self._steer, index))

    def _steer(self, index: int, layer: Any, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        return inputs[0] + self.steering[index, :, None].to(inputs[0].dtype), *inputs[1:]

    def __call__(self, search: Search, bounds: list[Bound], samples: int) -> Iterator[Step]:
        codes = promising_codes(search, bounds)
        self.steering = tile(codes, samples) @ self.network.codes
        assert isinstance(search.model, Paraphrases)
        torch.manual_seed(0)
        outputs = self.model.generate(
            torch.tensor([search.model.source], device=codes.device),
            decoder_input_ids=torch.tensor([PROMPT], device=codes.device),
            num_return_sequences=samples,
            max_new_tokens=search.model.longest,
        )
        rows = [row[len(PROMPT) :] for row in outputs.tolist()]
        search.evaluate([row[: row.index(END)] for row in rows if END in row])
        yield search.report(search.archive(bounds).best(), bounds)
