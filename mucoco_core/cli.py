"""The `mucoco` command."""

import argparse
import sys

from .commands import download, measuring, rewriting, training, transfer

INTERRUPTED = 130


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mucoco", description="Rewrite text to meet thresholds.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (rewriting, transfer, download, training, measuring):
        module.add_commands(commands)
    return parser


def main(arguments: list[str] | None = None) -> int:
    args = build_parser().parse_args(arguments)
    try:
        args.run(args)
    except (ValueError, OSError) as error:
        print(f"mucoco: {error}", file=sys.stderr)
        return 2 if isinstance(error, ValueError | FileNotFoundError) else 1
    except KeyboardInterrupt:
        print("mucoco: stopped. Run it again to resume a file or a training.", file=sys.stderr)
        return INTERRUPTED
    return 0
