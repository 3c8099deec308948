"""A row and its rewrite, as a line of a .txt, .csv, .tsv or .jsonl file."""

import csv
import io
import json
from collections.abc import Iterable
from typing import Any

from ..result import Result
from .reading import Row, Table

FORMULA_STARTS = ("=", "+", "-", "@")


def defuse(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading quote."""
    risky = text.lstrip().startswith(FORMULA_STARTS) or text.startswith(("\t", "\r"))
    return "'" * risky + text


def delimited(records: Iterable[Iterable[Any]], delimiter: str = ",") -> str:
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(records)
    return output.getvalue()


def _cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return defuse(value or "")
    return json.dumps(value, ensure_ascii=False)


class Writer:
    def __init__(self, table: Table, suffix: str, scores: list[str]) -> None:
        self.table, self.suffix = table, suffix
        self.delimiter = "\t" if suffix == ".tsv" else table.delimiter.replace("\t", ",")
        # An added column never takes the name of one that is there already.
        taken = {name.strip().casefold() for name in table.columns}
        self.added = {}
        for name in ("rewrite", "satisfied", "missed", *scores, "doubtful", "reason", "error"):
            self.added[name] = name
            while self.added[name].casefold() in taken:
                self.added[name] = f"rewrite_{self.added[name]}"

    def header(self) -> str:
        if self.suffix in (".txt", ".jsonl"):
            return ""
        names = [*self.table.columns.values(), *self.added.values()]
        return "\ufeff" + delimited([*self.table.preamble, names], self.delimiter)  # for Excel

    def line(self, row: Row, result: Result | None, error: str) -> str:
        if self.suffix == ".txt":
            return " ".join((result.text if result else row.text).splitlines()) + "\n"
        new: dict[str, Any] = dict.fromkeys(self.added) | {"error": error or None}
        if result:
            new |= {"rewrite": result.text, "satisfied": result.satisfied, "missed": result.missed}
            new |= result.scores | {"doubtful": result.doubtful, "reason": result.reason or None}
        if self.suffix == ".jsonl":
            cells = row.cells | {self.added[name]: value for name, value in new.items()}
            surplus = {"surplus": row.surplus} if row.surplus else {}
            return json.dumps(cells | surplus, ensure_ascii=False) + "\n"
        new["missed"] = " ".join(new["missed"] or [])
        own = [row.cells.get(name) for name in self.table.columns]
        own = own if self.table.spreadsheet else list(map(_cell, own))
        return delimited([[*own, *map(_cell, new.values()), *row.surplus]], self.delimiter)
