"""`mucoco download`."""

from argparse import Namespace
from typing import Any


def download(args: Namespace) -> None:
    from ..pretrained import BASES, fetch

    for model in BASES:
        print(model, fetch(model))


def add_commands(commands: Any) -> None:
    command = commands.add_parser("download", help="fetch the base models, for use offline")
    command.set_defaults(run=download)
