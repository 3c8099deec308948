"""`mucoco train`."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from ..arae.settings import VARIANTS, Settings
from .models import add_device

RECIPES = ("critics", "usim", "paraphraser", "meaning", "translator")


def train_delta(args: Namespace) -> None:
    import torch

    from ..devices import choose_device
    from ..pretrained import quieten_loading
    from ..training.loop import Folders

    quieten_loading()
    torch.manual_seed(0)
    module = import_module(f"..training.{args.recipe}", __package__)
    folders = Folders(args.data, args.pairs, args.checkpoints, args.output)
    getattr(module, f"train_{args.recipe}")(folders, choose_device(args.device))


def train_arae(args: Namespace) -> None:
    settings = Settings(**{field.name: getattr(args, field.name) for field in fields(Settings)})
    from ..devices import choose_device
    from ..evaluation.aggregate import dev_judge
    from ..pretrained import quieten_loading
    from ..training import arae

    quieten_loading()
    device = choose_device(args.device)
    judge = partial(dev_judge, args.data, args.checkpoints, device)
    judging = "with fluency" if args.data else "without fluency"
    arae.train_arae(args.files, args.output, settings, judge, args.checkpoints, device, judging)


def _add_arae(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs=2, help="a sentence a line; each file's name names its domain")
    add("--output", type=Path, required=True, help="the checkpoint's folder; a rerun resumes")
    add("--data", type=Path, help="the public data sets, for the fluency part of the dev AGG")
    add("--variant", choices=VARIANTS, default=Settings.variant)
    for part in ("generator", "critic"):
        about = f"leave the cooperative losses off the {part}"
        add(f"--not-on-{part}", dest=f"on_{part}", action="store_false", help=about)
    for name, about in {
        "positives": "contrastive positives from each domain",
        "iterations": "of Algorithm 1",
        "vocabulary": "the most words",
        "width": "of the embeddings and LSTMs",
        "noise": "added to a latent before it is decoded",
        "masking": "hide words this many times commoner in one domain; 0 hides none",
        "seed": "of the weights and batches",
    }.items():
        default = getattr(Settings, name)
        add(f"--{name}", type=type(default), default=default, help=f"{about} (default: {default})")
    parser.set_defaults(run=train_arae)


def add_commands(commands: Any) -> None:
    command = commands.add_parser("train", help="train DCT-ARAE or one of the shipped models")
    recipes = command.add_subparsers(dest="recipe", required=True)
    for name in (*RECIPES, "arae"):
        parser = recipes.add_parser(name)
        add_device(parser)
        parser.add_argument("--checkpoints", type=Path, default="checkpoints", help="working files")
        if name == "arae":
            _add_arae(parser)
            continue
        parser.add_argument("--data", type=Path, required=True, help="the public data sets")
        parser.add_argument("--pairs", type=Path, default="assets/pairs")
        parser.add_argument("--output", type=Path, default="mucoco_core/weights")
        parser.set_defaults(run=train_delta)
