"""Runs as files: JSON that opens again, and candidates as CSV."""

import csv
import io
import json
import math
from dataclasses import asdict

from pydantic import TypeAdapter, ValidationError

from .bounds import SCALES, Bound, parse_bounds
from .limits import check_settings, check_text
from .result import Result

FORMAT, VERSION = "mucoco-run", 1
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def dump_run(result: Result) -> str:
    run = {"format": FORMAT, "version": VERSION} | asdict(result)
    return json.dumps(run, ensure_ascii=False, separators=(",", ":"))


def load_run(content: str | bytes) -> Result:
    """Open a saved run, or raise `ValueError` with the cause."""
    try:
        run = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"This file is not valid JSON: {error}.") from error
    if not isinstance(run, dict) or run.get("format") != FORMAT:
        raise ValueError("This file is not a saved MuCoCO run.")
    if run.get("version") != VERSION:
        raise ValueError(
            f"This run has format version {run.get('version')!r}, and this release reads version "
            f"{VERSION}. Upgrade MuCoCO Studio to open newer runs."
        )
    try:
        result = TypeAdapter(Result).validate_python(run)
        _check(result)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise ValueError(f"This saved run is damaged at {place}: {first['msg']}.") from error
    except ValueError as error:
        raise ValueError(f"This saved run is damaged. {error}") from error
    return result


def _check(result: Result) -> None:
    if not (result.candidates and result.steps and result.bounds) or result.candidates[0].faults:
        raise ValueError("It needs a source, steps and bounds.")
    check_text(result.source)
    check_settings(result.solver, result.seed, None, None)
    if any(bound.sign not in (1, -1) for bound in result.bounds):
        raise ValueError("The sign of a bound must be 1 or -1.")
    parse_bounds(*result.request)
    keys = {Bound(name, sign, 0).key for name in SCALES for sign in (1, -1)}
    for step in result.steps:
        if unknown := {*step.thresholds, *step.multipliers, *step.pushes} - keys:
            raise ValueError(f"Unknown bound {min(unknown)!r}.")
    if not all(0 <= each.step < len(result.steps) for each in result.candidates):
        raise ValueError("A candidate comes from a step that is not there.")
    for scores in [each.scores for each in result.candidates] + [s.scores for s in result.steps]:
        if scores.keys() != SCALES.keys() or not all(map(math.isfinite, scores.values())):
            raise ValueError("A score is missing or is not a finite number.")


def candidates_csv(result: Result) -> str:
    """One row a candidate. Text that a spreadsheet would run as a formula gets a leading quote."""
    output, front = io.StringIO(), {candidate.text for candidate in result.front}
    writer = csv.writer(output)
    writer.writerow(["text", *SCALES, "nll", "step", "on_front", "missed"])
    for each in result.candidates:
        text = "'" * each.text.startswith(FORMULA_STARTS) + each.text
        scores = [each.scores[name] for name in SCALES]
        missed = " ".join(result.archive.missed(each))
        writer.writerow([text, *scores, each.nll, each.step, each.text in front, missed])
    return output.getvalue()
