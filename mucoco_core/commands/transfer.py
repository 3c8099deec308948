"""`mucoco transfer`: DCT-ARAE."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .models import add_device
from .rewriting import read_text


def transfer(args: Namespace) -> None:
    text = read_text(args.text)
    from ..arae.transfer import SHIPPED, Transferrer

    model = Transferrer.load(args.checkpoint or SHIPPED, args.device)
    moved = model.transfer(text, args.to, args.top_p, args.seed)
    if args.json:
        print(json.dumps(asdict(moved), ensure_ascii=False))
        return
    print(moved.text, flush=True)
    marks = "  ".join(f"{name} {'kept' if ok else 'broken'}" for name, ok in moved.kept.items())
    unknown = f"outside the vocabulary: {', '.join(moved.unknown)}" * bool(moved.unknown)
    print(*filter(None, (marks, unknown, moved.note)), sep="\n", file=sys.stderr)


def add_commands(commands: Any) -> None:
    command = commands.add_parser("transfer", help="move a text to another domain with DCT-ARAE")
    add = command.add_argument
    add("text")
    add("--to", required=True, help="positive or negative, or a domain of your checkpoint")
    add("--checkpoint", type=Path, help="a folder from `mucoco train arae`")
    add("--top-p", type=float, default=0.0, help="sample from this nucleus (default: greedy)")
    add("--seed", type=int, default=0)
    add("--json", action="store_true", help="print everything as JSON")
    add_device(command)
    command.set_defaults(run=transfer)
