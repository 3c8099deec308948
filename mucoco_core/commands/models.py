"""The options that choose models."""

import gc
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..rewriter import Rewriter


def _classifier(argument: str) -> tuple[str, str]:
    name, _, model = argument.partition("=")
    if ":" not in model:
        raise ArgumentTypeError(f"expected NAME=MODEL:LABEL, not {argument!r}")
    return name.strip(), model


def add_device(parser: ArgumentParser) -> None:
    parser.add_argument("--device", default="auto", help="auto, cpu, mps, cuda or cuda:N")


def add_models(parser: ArgumentParser) -> None:
    add_device(parser)
    add = parser.add_argument_group("models").add_argument
    add("--weights", type=Path, help="a folder of weights from `mucoco train`")
    add(
        "--classifier", type=_classifier, action="append", default=[], metavar="NAME=MODEL:LABEL",
        help="add a score: the probability of a hub or local classifier's label",
    )  # fmt: skip
    add("--generator", metavar="MODEL", help="a causal or seq2seq model, as the paraphraser")
    add("--prompt", help="the generator's prompt, with {text} and perhaps {style}")
    add("--translator", metavar="MODEL", help="a seq2seq model, as the translator")
    add("--translator-prompt", metavar="PROMPT", help="the translator's prompt, with {text}")


def load(args: Namespace, lazy: bool = True) -> "Rewriter":
    gc.disable()  # collecting while the libraries import would take a second, and free nothing
    try:
        from ..pretrained import WEIGHTS
        from ..rewriter import Rewriter
    finally:
        gc.freeze()
        gc.enable()

    names = ("generator", "prompt", "translator", "translator_prompt")
    own = {name: getattr(args, name) for name in names}
    return Rewriter.load(
        args.device, args.weights or WEIGHTS, constraints=dict(args.classifier), lazy=lazy, **own
    )
