"""The recipe for DCT-ARAE: two files of sentences in, the checkpoint with the best dev AGG out."""

import hashlib
import json
import random
from collections.abc import Callable
from dataclasses import asdict
from operator import attrgetter
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save
from tqdm import tqdm

from ..arae.checkpoint import Checkpoint
from ..arae.corpus import Domain, label, telling_words
from ..arae.model import Autoencoder
from ..arae.settings import VARIANTS, Settings
from ..arae.trainer import Trainer
from ..arae.vocabulary import MAX_LENGTH, PAD, Vocabulary
from ..batching import pad
from ..files.text import read_lines, write_atomically
from ..identity.markers import Sentence, find_markers
from ..identity.words import join_words, tokenise

DEV_SENTENCES = 100  # of each domain
FEWEST_SENTENCES = 20
CHECK_EVERY = 250
STATE = "training-state.safetensors"

# From both domains' sentences, a judge of sources, their outputs and the domains that were wanted.
Judge = Callable[[list[str], list[str], list[int]], dict[str, float]]
JudgeMaker = Callable[[list[list[str]]], Judge]


def read_domain(path: Path) -> tuple[list[Sentence], list[Sentence]]:
    """A file's sentences for training, and those held out. Overlong ones are skipped."""
    lines = [tokenise(line) for line in read_lines(path, "utf-8-sig")]
    sentences = [words for words in lines if 0 < len(words) <= MAX_LENGTH]
    if len(sentences) < FEWEST_SENTENCES:
        raise ValueError(
            f"{path} has {len(sentences)} lines of 1 to {MAX_LENGTH} words, and needs at least "
            f"{FEWEST_SENTENCES}. Put one sentence on each line."
        )
    random.Random(0).shuffle(sentences)
    dev = sentences[: min(DEV_SENTENCES, len(sentences) // 10)]
    held = set(map(tuple, dev))
    return [words for words in sentences if tuple(words) not in held] or dev, dev


def _domain_names(files: list[Path]) -> list[str]:
    """The first that differ of the files' stems, names, folders and whole paths."""
    for part in ("stem", "name", "parent.name", "parent"):
        if len(set(names := [str(attrgetter(part)(file.resolve())) for file in files])) == 2:
            return names
    raise ValueError("Give two different files.")


def _texts(sentences: list[Sentence]) -> list[str]:
    return [join_words(words) for words in sentences]


def _save_state(trainer: Trainer, path: Path, record: dict[str, object]) -> None:
    tensors = dict(trainer.state_dict())
    for name, optimiser in trainer.optimisers.items():
        for index, moments in optimiser.state_dict()["state"].items():
            tensors |= {f"{name}/{index}/{key}": value for key, value in moments.items()}
    write_atomically(path, save(tensors, {"record": json.dumps(record)}))


def _restore_state(trainer: Trainer, path: Path) -> None:
    tensors = load_file(path)
    trainer.load_state_dict({name: each for name, each in tensors.items() if "/" not in name})
    states = {name: each.state_dict() for name, each in trainer.optimisers.items()}
    for key in (key for key in tensors if "/" in key):
        name, index, moment = key.split("/")
        states[name]["state"].setdefault(int(index), {})[moment] = tensors[key]
    for name, state in states.items():
        trainer.optimisers[name].load_state_dict(state)


def _progress_so_far(output: Path, run: str) -> tuple[int, float]:
    """The iterations done and the best AGG. Another run's files are never written over."""
    if (output / STATE).exists():
        with safe_open(output / STATE, "pt") as state:
            record = json.loads(state.metadata()["record"])
        if record["run"] == run:
            return record["done"], record["best"]
    elif not any(output.glob("*.json")):
        return 0, -1.0
    raise ValueError(f"{output} holds a run with other files or options. Choose another folder.")


def train_arae(
    files: list[Path],
    output: Path,
    settings: Settings,
    make_judge: JudgeMaker,
    cache: Path,
    device: torch.device,
    judging: str = "",
) -> None:
    """`judging` names the judge, since one judge's best AGG means nothing to another."""
    names = _domain_names(files)
    train, dev = map(list, zip(*map(read_domain, files), strict=True))
    run = hashlib.sha256(json.dumps([asdict(settings), names, train, judging]).encode()).hexdigest()
    done, best = _progress_so_far(output, run)
    markers = find_markers(*train)
    vocabulary = Vocabulary.count(train[0] + train[1], settings.vocabulary)
    domains = []
    for sentences in train:
        ids, _ = pad([vocabulary.encode(words) for words in sentences], device, PAD)
        cooperative = VARIANTS[settings.variant]
        labels = label(sentences, markers, cache) if cooperative else torch.zeros(len(ids), 0)
        domains.append(Domain(ids, labels.to(device)))
    torch.manual_seed(settings.seed)
    model = Autoencoder(len(vocabulary.words), settings.width)
    if settings.masking:
        model.hidden = telling_words(domains, len(vocabulary.words), settings.masking)
    trainer = Trainer(model, domains, settings, device)
    if done:
        _restore_state(trainer, output / STATE)
    checkpoint = Checkpoint(model, vocabulary, names, markers)
    judge = make_judge([*map(_texts, train)])
    sources = [_texts(side) for side in dev]
    wanted = [1] * len(dev[0]) + [0] * len(dev[1])
    output.mkdir(parents=True, exist_ok=True)
    _save_state(trainer, output / STATE, {"run": run, "done": done, "best": best})
    total = settings.iterations
    progress = tqdm(range(done, total), settings.variant, total, initial=done, mininterval=5)
    for iteration in progress:
        torch.manual_seed(settings.seed * total + iteration)  # so that a resumed run is the same
        progress.set_postfix(loss=trainer.iterate(iteration / total), refresh=False)
        if (iteration + 1) % CHECK_EVERY and iteration + 1 < total:
            continue
        outputs = [checkpoint.transfer(sources[side], names[1 - side]) for side in (0, 1)]
        scores = judge(sources[0] + sources[1], outputs[0] + outputs[1], wanted)
        progress.write(f"{iteration + 1}: " + "  ".join(f"{k} {v:.1f}" for k, v in scores.items()))
        if scores["AGG"] > best:
            best = scores["AGG"]
            checkpoint.save(output, settings, scores | {"iteration": iteration + 1})
        _save_state(trainer, output / STATE, {"run": run, "done": iteration + 1, "best": best})
