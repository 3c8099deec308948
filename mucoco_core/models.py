"""The loaded models, shared by every search. Those that few requests need load on first use."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import torch

from .bounds import IDENTITY
from .constraints.attributes import Attributes
from .constraints.bridge import Bridge
from .constraints.classifier import load_classifier
from .constraints.function import Function, Scorer
from .constraints.identity import Kept
from .constraints.meaning import MeaningCritic
from .constraints.panel import Panel
from .constraints.similarity import Similarity
from .constraints.wmd import Wmd
from .french import Dictionary
from .generators.base import Generator
from .generators.hub import PROMPT, HubGenerator
from .generators.paraphraser import Paraphraser
from .glossary import Glossary
from .pretrained import (
    MEANING_BASE,
    TRANSLATOR_BASE,
    WEIGHTS,
    fetch,
    load_tokenizer,
    quieten_loading,
)
from .request import check_new_score

TRANSLATION_PROMPT = "translate French to English: {text}"


@dataclass(frozen=True)
class Choices:
    """The user's own models."""

    constraints: Mapping[str, str | Scorer] = field(default_factory=dict)
    generator: str | None = None
    prompt: str | None = None
    translator: str | None = None
    translator_prompt: str | None = None

    def __post_init__(self) -> None:
        for name, constraint in self.constraints.items():
            check_new_score(name)
            if not (isinstance(constraint, str) or callable(constraint)):
                raise ValueError(f"{name} must be 'MODEL:LABEL' or a function of (source, text).")
        if self.prompt and not self.generator or self.translator_prompt and not self.translator:
            raise ValueError("A prompt needs the generator or translator that it is for.")

    def describe(self) -> str:
        """The same in every process for the same models."""
        named = {k: getattr(each, "__qualname__", each) for k, each in self.constraints.items()}
        return str(vars(self) | {"constraints": named})


class Models:
    def __init__(self, weights: Path, device: torch.device, choices: Choices) -> None:
        quieten_loading()
        self.weights, self.device, self.choices = weights, device, choices
        self.own = [
            Function(name, each) if callable(each) else load_classifier(name, each, device)
            for name, each in choices.constraints.items()
        ]
        self.kinds = {each.names[0]: each.kind for each in self.own}
        self.critics = Attributes.load(weights, device)
        self.glossary = Glossary.load(weights)
        self.lexicon = self.glossary.lexicon
        self.byte_pairs = load_tokenizer(MEANING_BASE)
        self.bridge, self.wmd = cache(Bridge), cache(Wmd)
        # A user's own model loads now, so that a wrong name fails at once.
        self.load_now(*(name for name in ("generator", "translator") if getattr(choices, name)))

    @cached_property
    def generator(self) -> Generator:
        if name := self.choices.generator:
            return HubGenerator(name, self.choices.prompt or PROMPT, self.device)
        return Paraphraser(self.weights, self.glossary, self.device)

    @cached_property
    def translator(self) -> HubGenerator:
        if name := self.choices.translator:
            model = HubGenerator(name, self.choices.translator_prompt or "{text}", self.device)
        else:
            model = HubGenerator(
                str(fetch(TRANSLATOR_BASE)), TRANSLATION_PROMPT, self.device,
                self.weights / "translator.safetensors", Dictionary.load(self.weights).annotate,
            )  # fmt: skip
        if not model.seq2seq:
            raise ValueError(
                f"A translator must be a sequence-to-sequence model, and {name} is not."
            )
        return model

    @cached_property
    def meaning(self) -> MeaningCritic:
        return MeaningCritic.load(self.weights, self.device)

    @cached_property
    def markers(self) -> frozenset[str]:
        return frozenset(json.loads((WEIGHTS / "arae" / "markers.json").read_text("utf-8")))

    @cached_property
    def usim(self) -> Similarity:
        return Similarity.usim(self.weights, self.device)

    @cached_property
    def xsim(self) -> Similarity:
        return Similarity.xsim(self.device)

    def load_now(self, *names: str) -> None:
        for name in names:
            getattr(self, name)

    def panel(
        self, translating: bool = False, keep: tuple[str, ...] = (), sourced: bool = True
    ) -> Panel:
        """The constraints of a request. Without a source, only those that need none."""
        if not sourced:
            classifiers = [each for each in self.own if not isinstance(each, Function)]
            return Panel([self.critics, *classifiers], self.kinds)
        closeness = self.xsim if translating else self.usim
        kept = [Kept(keep, self.markers)] if keep else []
        kinds = self.kinds | dict.fromkeys(keep, IDENTITY)
        return Panel(
            [self.critics, closeness, self.wmd(closeness.encoder), *self.own, *kept], kinds
        )
