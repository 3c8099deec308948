"""The `mucoco` command. Models and torch load only once the arguments have been checked."""

import argparse
import json
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from .bounds import SCALES, Scores, parse_bounds
from .limits import SOLVERS, check_settings, check_text

if TYPE_CHECKING:
    from .rewriter import Rewriter

RECIPES = ("critics", "usim", "paraphraser")
SUITES = ("scales", "heldout", "yelp", "formality", "combined", "sliders")
BENCHMARKS = ("latency", "simplex", "tight", "sweep")


def _threshold(argument: str) -> tuple[str, float]:
    name, _, value = argument.partition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        message = f"expected NAME=NUMBER, such as formality=0.7, not {argument!r}"
        raise argparse.ArgumentTypeError(message) from None


def _load(args: argparse.Namespace) -> "Rewriter":
    from .pretrained import WEIGHTS
    from .rewriter import Rewriter

    return Rewriter.load(args.device, args.weights or WEIGHTS)


def _describe(scores: Scores) -> str:
    return "  ".join(f"{name} {score:.3f}" for name, score in scores.items())


def rewrite(args: argparse.Namespace) -> None:
    at_least, at_most = dict(args.at_least), dict(args.at_most)
    settings = {name: getattr(args, name) for name in ("solver", "seed", "iterations", "schedule")}
    check_text(args.text)
    parse_bounds(at_least, at_most)
    check_settings(**settings)
    result = _load(args).rewrite(args.text, at_least, at_most, **settings)
    if args.json:
        print(json.dumps(result.to_dict(), ensure_ascii=False))
        return
    missed = ", ".join(f"{key}{result.thresholds[key]:g}" for key in result.missed)
    print(result.text)
    print(
        _describe(result.scores),
        f"missed: {missed}" if missed else "satisfied",
        sep="\n",
        file=sys.stderr,
    )


def score(args: argparse.Namespace) -> None:
    check_text(args.text)
    scores = _load(args).score(args.text, args.source)
    print(json.dumps(scores) if args.json else _describe(scores))


def download(args: argparse.Namespace) -> None:
    from .pretrained import CRITIC_BASE, PARAPHRASER_BASE, USIM_BASE, fetch

    for model in (PARAPHRASER_BASE, CRITIC_BASE, USIM_BASE):
        print(model, fetch(model))


def train(args: argparse.Namespace) -> None:
    import torch

    from .pretrained import choose_device
    from .training.loop import Folders

    torch.manual_seed(0)
    recipe = getattr(import_module(f".training.{args.recipe}", __package__), f"train_{args.recipe}")
    recipe(
        Folders(args.data, args.pairs, args.checkpoints, args.output), choose_device(args.device)
    )


def measure(args: argparse.Namespace) -> None:
    from .evaluation.bench import Bench

    bench = Bench(_load(args), args.data, args.heldout, args.split, args.limit, args.cache)
    report = import_module(f".evaluation.{args.suite}", __package__).report(bench)
    print(json.dumps(report, indent=2, ensure_ascii=False))


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mucoco", description="Rewrite text to meet thresholds.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    device = argparse.ArgumentParser(add_help=False)
    device.add_argument("--device", default="auto", help="auto, cpu, mps, cuda or cuda:N")
    models = argparse.ArgumentParser(add_help=False, parents=[device])
    models.add_argument("--weights", type=Path, help="a folder of weights from `mucoco train`")
    text = argparse.ArgumentParser(add_help=False, parents=[models])
    text.add_argument("text")
    text.add_argument("--json", action="store_true", help="print everything as JSON")

    command = commands.add_parser("rewrite", parents=[text], help="rewrite a text")
    for flag in ("--at-least", "--at-most"):
        command.add_argument(
            flag, type=_threshold, action="append", default=[], metavar="NAME=NUMBER",
            help=f"a bound on one of: {', '.join(SCALES)} (repeat it for more)",
        )  # fmt: skip
    command.add_argument("--solver", default="guided", help=", ".join(SOLVERS))
    command.add_argument("--seed", type=int, default=0)
    command.add_argument("--iterations", type=int, help="the most iterations to run")
    command.add_argument("--schedule", type=float, help="share of iterations with loose thresholds")
    command.set_defaults(run=rewrite)

    command = commands.add_parser("score", parents=[text], help="score a text")
    command.add_argument("--source", help="also score similarity and WMD to this text")
    command.set_defaults(run=score)

    command = commands.add_parser("download", help="fetch the base models, for use offline")
    command.set_defaults(run=download)

    command = commands.add_parser("train", parents=[device], help="train one of the shipped models")
    command.add_argument("recipe", choices=RECIPES)
    command.add_argument("--data", type=Path, required=True, help="the public data sets")
    command.add_argument("--pairs", type=Path, default="assets/pairs")
    command.add_argument("--checkpoints", type=Path, default="checkpoints")
    command.add_argument("--output", type=Path, default="mucoco_core/weights")
    command.set_defaults(run=train)

    for name, suites, about in (
        ("evaluate", SUITES, "quality"),
        ("benchmark", BENCHMARKS, "speed"),
    ):
        command = commands.add_parser(name, parents=[models], help=f"measure {about}")
        command.add_argument("suite", choices=suites)
        command.add_argument("--data", type=Path, help="the public data sets")
        command.add_argument("--heldout", type=Path, default="assets/heldout")
        command.add_argument("--split", choices=("test", "tune"), default="test")
        command.add_argument("--limit", type=int, help="use at most this many inputs")
        command.add_argument("--cache", type=Path, default="checkpoints", help="judges and outputs")
        command.set_defaults(run=measure)
    return parser


def main(arguments: list[str] | None = None) -> int:
    args = build_parser().parse_args(arguments)
    try:
        args.run(args)
    except (ValueError, OSError) as error:
        print(f"mucoco: {error}", file=sys.stderr)
        return 2 if isinstance(error, ValueError | FileNotFoundError) else 1
    return 0
