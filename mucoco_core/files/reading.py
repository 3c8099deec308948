"""The rows of a .txt, .csv, .tsv or .jsonl file, read one at a time."""

import csv
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from .text import read_lines

SUFFIXES = (".txt", ".csv", ".tsv", ".jsonl")
DELIMITERS = {".csv": ",;\t|", ".tsv": "\t"}
DEFAULT_COLUMN = "text"
HEADER_WITHIN = 20  # rows; a title or notes may stand above the header
LARGEST_CELL = 2**24


@dataclass
class Row:
    line: int
    cells: dict[str, Any]
    text: str = ""
    error: str = ""
    surplus: list[str] = field(default_factory=list)  # cells past the header's last


@dataclass
class Table:
    columns: dict[str, str]  # each column's unique name, and its heading in the file
    rows: Callable[[], Iterator[Row]]
    delimiter: str = ","
    spreadsheet: bool = False  # whether its cells were a spreadsheet's already
    preamble: list[list[str]] = field(default_factory=list)  # the rows above the header


def check_suffix(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise ValueError(f"{path} must end in one of {', '.join(SUFFIXES)}.")
    return suffix


def open_table(path: Path, column: str | None, encoding: str) -> Table:
    suffix = check_suffix(path)
    if suffix == ".txt":
        return _plain(path, encoding)
    if suffix == ".jsonl":
        return _json_lines(path, column or DEFAULT_COLUMN, encoding)
    return _delimited(path, column or DEFAULT_COLUMN, encoding)


def _find(column: str, names: list[str]) -> str | None:
    """The name as given, or else the same but for case and outer spaces."""
    loose = (name for name in names if name.strip().casefold() == column.strip().casefold())
    return column if column in names else next(loose, None)


def _no_column(path: Path, column: str, names: list[str]) -> ValueError:
    found = f"It has: {', '.join(map(repr, names[:20]))[:300]}." if names else "It has no rows."
    return ValueError(f"{path} has no column {column!r}. {found} Name the text's with --column.")


def _plain(path: Path, encoding: str) -> Table:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(read_lines(path, encoding), 1):
            text = line.rstrip("\r\n")
            yield Row(number, {DEFAULT_COLUMN: text}, text)

    return Table({DEFAULT_COLUMN: DEFAULT_COLUMN}, rows)


def _json_lines(path: Path, column: str, encoding: str) -> Table:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(read_lines(path, encoding), 1):
            if not line.strip():
                continue
            try:
                cells = json.loads(line)
            except (ValueError, RecursionError):
                cells = None
            if not isinstance(cells, dict):
                yield Row(number, {"line": line.rstrip("\r\n")}, error="It is not a JSON object.")
            elif isinstance(text := cells.get(_find(column, list(cells))), str):
                yield Row(number, cells, text)
            else:
                yield Row(number, cells, error=f"It has no text under {column!r}.")

    columns = {name: name for row in rows() for name in row.cells}
    if all(row.error for row in rows()) and "line" in columns and len(columns) == 1:
        raise ValueError(f"{path} is not JSON Lines: it needs one JSON object on each line.")
    if _find(column, list(columns)) is None:
        raise _no_column(path, column, list(columns))
    return Table(columns, rows)


def _stray_quotes(lines: list[str], record: list[str], delimiter: str) -> bool:
    """Whether a record of several lines is really one whole row on each."""
    counts = {line.count(delimiter) + 1 for line in lines}
    return len(lines) > 1 and len(record) > 1 and counts == {len(record)} and delimiter == "\t"


def _records(
    path: Path, encoding: str, delimiter: str, spaced: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each record and its first line. A line whose quotes do not pair up is read as plain cells."""
    csv.field_size_limit(LARGEST_CELL)
    lines, number = read_lines(path, encoding), 1
    unread: list[str] = []
    taken: list[str] = []

    def take() -> Iterator[str]:
        while line := unread.pop() if unread else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        taken.clear()
        try:
            record = next(
                csv.reader(take(), delimiter=delimiter, strict=True, skipinitialspace=spaced)
            )
        except StopIteration:
            return
        except csv.Error:
            record = None
        if record is None or _stray_quotes(taken, record, delimiter):
            unread.extend(taken[:0:-1])
            del taken[1:]
            record = taken[0].rstrip("\r\n").split(delimiter)
        yield number, record
        number += len(taken)


def _header(path: Path, column: str, encoding: str) -> tuple[str, list[list[str]]]:
    """The delimiter under which an early row names the column, and the rows up to that one."""
    tops = {
        delimiter: [
            cells for _, cells in islice(_records(path, encoding, delimiter), HEADER_WITHIN)
        ]
        for delimiter in DELIMITERS[path.suffix.lower()]
    }
    for at in range(HEADER_WITHIN):
        for delimiter, top in tops.items():
            filled = [sum(map(bool, cells)) for cells in top[: at + 1]]
            under_titles = all(count < max(2, filled[-1]) for count in filled[:-1])
            if at < len(top) and under_titles and _find(column, top[at]) is not None:
                return delimiter, top[: at + 1]
    raise _no_column(
        path, column, max((top[0] for top in tops.values() if top), key=len, default=[])
    )


def _delimited(path: Path, column: str, encoding: str) -> Table:
    delimiter, (*preamble, header) = _header(path, column, encoding)
    chosen = _find(column, header) or ""
    if header.count(chosen) > 1:
        raise ValueError(f"{path} has {header.count(chosen)} columns named {chosen!r}. Rename one.")
    names = [
        name if name not in header[:at] else f"{name}.{at + 1}" for at, name in enumerate(header)
    ]

    # Spaces after a delimiter are data, unless the header has them too.
    spaced = (
        header != next(islice(_records(path, encoding, delimiter, False), len(preamble), None))[1]
    )

    def rows() -> Iterator[Row]:
        records = _records(path, encoding, delimiter, spaced)
        for number, record in islice(records, len(preamble) + 1, None):
            record = [delimiter.join(record)] if len(names) == 1 else record
            cells = dict(zip(names, record + [""] * len(names), strict=False))
            if any(each.strip() for each in record[len(names) :]):
                error = (
                    f"It has {len(record)} cells and the header has {len(names)}. "
                    f"Put quotes around a cell that holds {delimiter!r}."
                )
                yield Row(number, cells, error=error, surplus=record[len(names) :])
            else:
                yield Row(number, cells, cells[chosen])

    return Table(dict(zip(names, header, strict=True)), rows, delimiter, True, preamble)
