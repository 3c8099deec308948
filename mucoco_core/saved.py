"""Runs as JSON that opens again."""

import json
import math
from dataclasses import asdict
from itertools import pairwise

from pydantic import TypeAdapter, ValidationError

from .bounds import IDENTITY, OWN, SCALES, Bound, parse_bounds
from .layout import unwrap
from .limits import check_text
from .request import Request, check_new_score
from .result import Paragraph, Result, Sentence

FORMAT, VERSION = "mucoco-run", 3  # earlier versions lack only fields that have defaults


def dump_run(result: Result) -> str:
    assert isinstance(result, Sentence | Paragraph)
    run = {"format": FORMAT, "version": VERSION} | asdict(result)
    return json.dumps(run, ensure_ascii=False, separators=(",", ":"))


def load_run(content: str | bytes) -> Result:
    """Open a saved run, or raise `ValueError` with the cause."""
    try:
        run = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"This file is not valid JSON: {error}.") from error
    if not isinstance(run, dict) or run.get("format") != FORMAT or "version" not in run:
        raise ValueError("This file is not a saved MuCoCO run.")
    if run.get("version") not in range(1, VERSION + 1):
        raise ValueError(
            f"This run has format version {run.get('version')!r}, and this release reads up to "
            f"{VERSION}. Upgrade MuCoCO Studio to open newer runs."
        )
    try:
        kind = Paragraph if "sentences" in run else Sentence
        result: Result = TypeAdapter(kind).validate_python(run)
        for sentence in result.sentences:
            _check_sentence(sentence)
        if isinstance(result, Paragraph):
            _check_paragraph(result)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise ValueError(f"This saved run is damaged at {place}: {first['msg']}.") from error
    except ValueError as error:
        raise ValueError(f"This saved run is damaged. {error}") from error
    return result


def _check_paragraph(result: Paragraph) -> None:
    check_text(result.source)
    ends = [0, *(end for span in result.spans for end in span), len(result.source)]
    placed = [unwrap(result.source[start:end]) for start, end in result.spans]
    if placed != [unwrap(each.source) for each in result.sentences] or not placed:
        raise ValueError("Its sentences are not those of its source.")
    if any(a > b for a, b in pairwise(ends)):
        raise ValueError("Its sentences are out of order.")
    if any(each.bounds != result.sentences[0].bounds for each in result.sentences):
        raise ValueError("Its sentences have different bounds.")


def _check_sentence(result: Sentence) -> None:
    if not (result.candidates and result.steps and result.bounds):
        raise ValueError("It needs a source, steps and bounds.")
    check_text(result.source)
    Request(solver=result.solver, seed=result.seed, keep=result.keep, keep_words=result.keep_words)
    for name, kind in result.kinds.items():
        check_new_score(name)
        if kind not in OWN:
            raise ValueError(f"Unknown kind of score {kind!r}.")
    kinds = result.kinds | dict.fromkeys(result.keep, IDENTITY)
    if any(b.sign not in (1, -1) or b.kind != kinds.get(b.name, "") for b in result.bounds):
        raise ValueError("A bound needs a sign of 1 or -1, and the kind of its score.")
    parse_bounds(*result.request, result.kinds)
    names = {*SCALES, *kinds}
    keys = {Bound(name, sign, 0).key for name in names for sign in (1, -1)}
    for step in result.steps:
        if unknown := {*step.thresholds, *step.multipliers, *step.pushes} - keys:
            raise ValueError(f"Unknown bound {min(unknown)!r}.")
    if not all(0 <= each.step < len(result.steps) for each in result.candidates):
        raise ValueError("A candidate comes from a step that is not there.")
    if any(math.isnan(each.nll) for each in result.candidates):
        raise ValueError("A candidate's nll is not a number.")
    if not all(0 <= each.doubt <= 1 for each in result.candidates):
        raise ValueError("A candidate's doubt is not between 0 and 1.")
    for scores in [each.scores for each in result.candidates] + [s.scores for s in result.steps]:
        if scores.keys() != names or not all(map(math.isfinite, scores.values())):
            raise ValueError("A score is missing or is not a finite number.")
