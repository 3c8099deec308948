"""Rewrites a file row by row, so that an interruption loses nothing.

Beside an unfinished output lies OUTPUT.progress, which says which job it belongs to and how many
rows and bytes of it are complete.
"""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice, tee
from pathlib import Path

from tqdm import tqdm

from ..result import DOUBT_NOTE, Result
from .reading import Table, check_suffix, open_table
from .text import write_atomically
from .writing import Writer

Rewrite = Callable[[Iterable[str]], Iterator[Result | ValueError]]


@dataclass
class Summary:
    rows: int = 0
    satisfied: int = 0
    missed: int = 0
    failed: int = 0  # the rest of the rows were empty


def _progress_file(output: Path) -> Path:
    return output.with_name(f"{output.name}.progress")


def check_job(file: Path, output: Path, column: str | None, encoding: str) -> Table:
    """Open the input, or raise `ValueError` with the cause. This needs no model."""
    check_suffix(output)
    table = open_table(file, column, encoding)
    if output.exists() and output.samefile(file):
        raise ValueError("The output would overwrite the input. Choose another name.")
    if output.exists() and not _progress_file(output).exists():
        raise ValueError(f"{output} already exists. Delete it or choose another name.")
    if not output.parent.is_dir():
        raise ValueError(f"The folder {output.parent} does not exist.")
    return table


def _resume(output: Path, job: str) -> tuple[Summary, int]:
    """What an earlier run of this job finished, and the bytes that hold it."""
    if not output.exists():
        return Summary(), 0
    try:
        record = json.loads(_progress_file(output).read_bytes())
        if record["job"] == job and record["bytes"] <= output.stat().st_size:
            return Summary(**record["summary"]), record["bytes"]
    except (ValueError, KeyError, TypeError):
        pass
    raise ValueError(
        f"{output} is unfinished, but from another input or request, or it was changed since. "
        "Run the earlier command again to finish it, or choose another name."
    )


def _record(output: Path, job: str, summary: Summary, size: int) -> None:
    record = {"job": job, "summary": asdict(summary), "bytes": size}
    write_atomically(_progress_file(output), json.dumps(record).encode())


def run_job(
    file: Path,
    output: Path,
    column: str | None,
    encoding: str,
    rewrite: Rewrite,
    scores: list[str],
    request: str,
) -> Summary:
    table = check_job(file, output, column, encoding)
    total = sum(1 for _ in table.rows())  # so that a fault in the file shows before any work
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    job = hashlib.sha256(f"{digest} {column} {encoding} {request}".encode()).hexdigest()
    summary, size = _resume(output, job)
    writer = Writer(table, check_suffix(output), scores)
    rows, ahead = tee(islice(table.rows(), summary.rows, None))
    outcomes = zip(rows, rewrite(row.text for row in ahead), strict=True)
    _record(output, job, summary, size)
    with (
        output.open("a", encoding="utf-8", errors="backslashreplace", newline="") as sink,
        tqdm(outcomes, file.name, total, initial=summary.rows, unit="row", mininterval=1) as bar,
    ):
        sink.truncate(size)
        sink.write("" if size else writer.header())
        for row, outcome in bar:
            result = None if isinstance(outcome, ValueError) else outcome
            error = row.error or ("" if result or not row.text.strip() else str(outcome))
            missed = f"missed {' '.join(result.missed)}" if result and result.missed else ""
            caution = missed or DOUBT_NOTE * bool(result and result.doubtful)
            if error or caution and writer.suffix == ".txt":  # which has no column to say so
                bar.write(f"line {row.line}: {error or caution}", sys.stderr)
            sink.write(writer.line(row, result, error))
            sink.flush()
            summary.rows += 1
            summary.satisfied += bool(result and not missed)
            summary.missed += bool(missed)
            summary.failed += bool(error)
            _record(output, job, summary, os.fstat(sink.fileno()).st_size)
    _progress_file(output).unlink()
    return summary
