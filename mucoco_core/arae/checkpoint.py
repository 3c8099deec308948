"""A trained DCT-ARAE as a folder of JSON and safetensors, and transfer with it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from ..batching import pad
from ..files.text import write_atomically
from ..identity.words import cased_tokens, join_words
from .model import Autoencoder
from .settings import Settings
from .vocabulary import MAX_LENGTH, NUMBER, PAD, UNKNOWN, Vocabulary

FORMAT, VERSION = "mucoco-arae", 1
SHARDS = ("embedding", "layers")
BATCH = 256


@dataclass
class Checkpoint:
    model: Autoencoder
    vocabulary: Vocabulary
    domains: list[str]
    markers: frozenset[str]

    def save(self, folder: Path, settings: Settings, dev: dict[str, float]) -> None:
        weights = {name: each.cpu().half() for name, each in self.model.state_dict().items()}
        embedding = {"embedding.weight": weights.pop("embedding.weight")}
        for name, shard in zip(SHARDS, (embedding, weights), strict=True):
            write_atomically(folder / f"{name}.safetensors", save(shard))
        about = {"format": FORMAT, "version": VERSION, "domains": self.domains, "dev": dev}
        config = about | {"settings": asdict(settings), "words": self.vocabulary.words}
        for name, content in (("markers", sorted(self.markers)), ("config", config)):
            write_atomically(folder / f"{name}.json", json.dumps(content).encode())

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> "Checkpoint":
        def read(name: str) -> Any:
            return json.loads((folder / f"{name}.json").read_bytes())

        try:
            config = read("config")
            if (config["format"], config["version"]) != (FORMAT, VERSION):
                raise ValueError(f"it is not format {FORMAT} {VERSION}; upgrade MuCoCO Studio")
            model = Autoencoder(len(config["words"]), config["settings"]["width"])
            shards = [load_file(folder / f"{name}.safetensors") for name in SHARDS]
            model.load_state_dict(shards[0] | shards[1])
            model.requires_grad_(False).to(device)
            markers = frozenset(read("markers"))
            return cls(model, Vocabulary(config["words"]), config["domains"], markers)
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise ValueError(f"{folder} is not a usable DCT-ARAE checkpoint: {error}") from error

    def unknown(self, text: str, output: str) -> list[str]:
        """The text's words outside the vocabulary, and its numbers that the output lacks."""
        words = cased_tokens(text)
        ids = self.vocabulary.encode(words)
        slots, kept = zip(words, ids, strict=True), cased_tokens(output)
        return [*{w: 0 for w, at in slots if at == UNKNOWN or at == NUMBER and w not in kept}]

    def transfer(self, texts: list[str], to: str, top_p: float = 0, seed: int = 0) -> list[str]:
        if to not in self.domains:
            raise ValueError(f"Unknown domain {to!r}. Choose from {', '.join(self.domains)}.")
        if not 0 <= top_p <= 1:
            raise ValueError("top_p must be from 0, which is greedy, to 1.")
        sources = [cased_tokens(text) for text in texts]
        if (longest := max(map(len, sources))) > MAX_LENGTH:
            raise ValueError(
                f"A sentence has {longest} words and marks, and DCT-ARAE reads {MAX_LENGTH}."
            )
        rng, outputs = torch.Generator().manual_seed(seed), []
        for start in range(0, len(sources), BATCH):
            rows = [self.vocabulary.encode(words) for words in sources[start : start + BATCH]]
            ids, _ = pad(rows, self.model.biases.device, PAD)
            outputs += self.model.generate(ids, self.domains.index(to), top_p, rng)
        spelled = map(self.vocabulary.decode, outputs, sources)
        return [join_words(words) for words in spelled]
