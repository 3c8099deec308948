"""`mucoco rewrite`, `translate` and `score`."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from ..bounds import PROBABILITY, SCALES, Scores
from ..files.job import check_job
from ..identity.classes import CLASSES
from ..limits import check_text
from ..request import SOLVERS, Options, Request
from ..result import DOUBT_NOTE, Result, Sentence
from .models import add_models, load


def _threshold(argument: str) -> tuple[str, float]:
    name, _, value = argument.partition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        message = f"expected NAME=NUMBER, such as formality=0.7, not {argument!r}"
        raise ArgumentTypeError(message) from None


def _thresholds(pairs: list[tuple[str, float]]) -> Scores:
    if twice := [name for name, _ in pairs if sum(name == other for other, _ in pairs) > 1]:
        raise ValueError(f"{twice[0]} is given two thresholds on the same side.")
    return dict(pairs)


def read_text(argument: str) -> str:
    return check_text(sys.stdin.read() if argument == "-" else argument)


def _describe(scores: Scores) -> str:
    return "  ".join(f"{name} {score:.3f}" for name, score in scores.items())


def _verdict(sentence: Sentence) -> str:
    limits = {key: f"{threshold:g}" for key, threshold in sentence.thresholds.items()}
    missed = ", ".join(key + limits.get(key, "") for key in sentence.missed)
    verdict = f"missed: {missed}" if missed else "satisfied"
    verdict += f"; {DOUBT_NOTE}" * sentence.doubtful
    return verdict + f". Left unchanged: {sentence.reason}" * bool(sentence.reason)


def _show(result: Result) -> None:
    print(result.text, end="" if result.text.endswith("\n") else "\n", flush=True)
    lines = [
        f"sentence {number} " * (len(result.sentences) > 1) + _verdict(sentence)
        for number, sentence in enumerate(result.sentences, 1)
        if sentence.reason or sentence.doubtful or not sentence.satisfied
    ]
    print(_describe(result.scores), *lines or ["satisfied"], sep="\n", file=sys.stderr)


def rewrite(args: Namespace) -> None:
    options: Any = {name: getattr(args, name) for name in Options.__annotations__}
    options |= {"at_least": _thresholds(args.at_least), "at_most": _thresholds(args.at_most)}
    request = Request(**options)
    request.bounds({name: PROBABILITY for name, _ in args.classifier})
    if (args.text is None) == (args.file is None) or bool(args.file) != bool(args.output):
        raise ValueError("Give either a text, or --file with --output.")
    if args.file:
        reading = {"column": args.column, "encoding": args.encoding}
        check_job(args.file, args.output, **reading)
        summary = load(args).rewrite_file(args.file, args.output, **reading, **options)
        counts = ", ".join(f"{count} {name}" for name, count in vars(summary).items())
        print(json.dumps(vars(summary)) if args.json else f"{args.output}: {counts}")
        return
    request.check_pins(text := read_text(args.text))
    result = load(args).rewrite(text, **options)
    if args.json:
        print(json.dumps(result.to_dict(), ensure_ascii=False))
    else:
        _show(result)


def score(args: Namespace) -> None:
    text = read_text(args.text)
    scores = load(args).score(text, args.source, translate=args.translate)
    print(json.dumps(scores) if args.json else _describe(scores))


def _add_request(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="?", help="a sentence or paragraphs; - reads standard input")
    for flag in ("--at-least", "--at-most"):
        add(
            flag, type=_threshold, action="append", default=[], metavar="NAME=NUMBER",
            help=f"a bound on one of: {', '.join(SCALES)} (repeat it for more)",
        )  # fmt: skip
    repeated: dict[str, Any] = {"action": "append", "default": []}
    add("--keep", metavar="NAME", help=f"keep one of: {', '.join(CLASSES)}, all", **repeated)
    add("--keep-word", dest="keep_words", metavar="WORDS", help="pin a word or phrase", **repeated)
    add("--solver", default="guided", help=", ".join(SOLVERS))
    add("--seed", type=int, default=0)
    add("--iterations", type=int, help="the most iterations to run")
    add("--schedule", type=float, help="share of iterations with loose thresholds")
    add = parser.add_argument_group("files").add_argument
    add("--file", type=Path, help="a .txt, .csv, .tsv or .jsonl file, in place of the text")
    add("--output", type=Path, help="a new file of one of those kinds; a rerun resumes it")
    add("--column", help="the column that holds the text (default: text)")
    add("--encoding", default="utf-8-sig", help="the file's encoding (default: UTF-8)")


def add_commands(commands: Any) -> None:
    abouts = {"rewrite": "rewrite a text or a file", "translate": "translate French to English"}
    parsers = [commands.add_parser(name, help=about) for name, about in abouts.items()]
    for parser, translate in zip(parsers, (False, True), strict=True):
        _add_request(parser)
        parser.set_defaults(run=rewrite, translate=translate)
    parsers.append(parser := commands.add_parser("score", help="score a text"))
    parser.add_argument("text")
    parser.add_argument("--source", help="also score similarity and WMD to this text")
    parser.add_argument("--translate", action="store_true", help="the source is French")
    parser.set_defaults(run=score)
    for parser in parsers:
        parser.add_argument("--json", action="store_true", help="print everything as JSON")
        add_models(parser)
