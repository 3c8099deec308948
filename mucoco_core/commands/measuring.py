"""`mucoco evaluate` and `mucoco benchmark`."""

import json
from argparse import Namespace
from importlib import import_module
from pathlib import Path
from typing import Any

from .models import add_models, load

SUITES = (
    "scales", "heldout", "yelp", "formality", "combined", "sliders", "translation", "identity",
)  # fmt: skip
BENCHMARKS = ("latency", "simplex", "tight", "sweep", "batch", "features", "device")


def measure(args: Namespace) -> None:
    from ..evaluation.bench import Bench

    bench = Bench(
        lambda: load(args, lazy=False), args.data, args.heldout, args.split, args.limit, args.cache
    )
    report = import_module(f"..evaluation.{args.suite}", __package__).report(bench)
    print(json.dumps(report, indent=2, ensure_ascii=False))


def add_commands(commands: Any) -> None:
    for name, suites, about in (
        ("evaluate", SUITES, "quality"),
        ("benchmark", BENCHMARKS, "speed"),
    ):
        command = commands.add_parser(name, help=f"measure {about}")
        add = command.add_argument
        add("suite", choices=suites)
        add("--data", type=Path, help="the public data sets")
        add("--heldout", type=Path, default="assets/heldout")
        add("--split", choices=("test", "tune"), default="test")
        add("--limit", type=int, help="use at most this many inputs")
        add("--cache", type=Path, default="checkpoints", help="judges, checkpoints and outputs")
        add_models(command)
        command.set_defaults(run=measure)
