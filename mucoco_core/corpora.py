"""Readers for the public data sets and the project's own ladders; used to train and evaluate."""

import csv
import gzip
from pathlib import Path

RUNG_SEPARATOR = " | "


def read_table(data: Path, name: str) -> list[dict[str, str]]:
    """Read `data/name.tsv.gz`: UTF-8, a header, no quoting."""
    with gzip.open(data / f"{name}.tsv.gz", "rt", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_ladders(path: Path, rungs: int) -> list[list[str]]:
    """Read a ladder file, or every one in a folder."""
    ladders = []
    for file in sorted(path.glob("*.txt")) if path.is_dir() else [path]:
        for number, line in enumerate(file.read_text("utf-8-sig").splitlines(), 1):
            ladder = [rung.strip() for rung in line.split(RUNG_SEPARATOR)]
            if len(ladder) == rungs and all(ladder):
                ladders.append(ladder)
            elif line.strip():
                raise ValueError(f"{file}, line {number}: expected {rungs} texts between ' | '.")
    return ladders
