"""Reading a file as lines, and writing one whole or not at all."""

import os
from collections.abc import Iterator
from pathlib import Path


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Each line with its ending, or `ValueError` with the cause."""
    advice = "Save it as UTF-8, or name its encoding, such as cp1252 or utf-16, with --encoding."
    try:
        with path.open(encoding=encoding, newline="") as file:
            for number, line in enumerate(file):
                if "\0" in line:
                    raise ValueError(f"{path} has a NUL byte on line {number + 1}. {advice}")
                yield line if number else line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise ValueError(f"{path} is not {encoding} text. {advice}") from error
    except LookupError as error:
        raise ValueError(f"Unknown encoding {encoding!r}.") from error
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}.") from error


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(content)
    os.replace(partial, path)
