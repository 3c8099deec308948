import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest

from mucoco_core.files.candidates import candidates_csv
from mucoco_core.saved import VERSION, dump_run, load_run

RUNS = Path(__file__).parent / "runs"
VERSION_1 = (RUNS / "version-1.json").read_text("utf-8")


def test_a_run_opens_whole(formal_run):
    assert load_run(dump_run(formal_run)) == formal_run


def holds(new, old):
    """Whether all that is in `old` is in `new`."""
    if isinstance(old, dict):
        return all(holds(new[name], old[name]) for name in old)
    if isinstance(old, list):
        return all(holds(*pair) for pair in zip(new, old, strict=True))
    return new == old


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_every_format_version_opens_whole(version):
    saved = (RUNS / f"version-{version}.json").read_text("utf-8")
    old = json.loads(saved)
    assert old.pop("version") == version
    assert holds(json.loads(dump_run(load_run(saved))), old | {"version": VERSION})


def test_what_an_old_version_lacks_is_empty():
    run = load_run(VERSION_1)
    assert {bound.kind for bound in run.bounds} == {""}
    assert {candidate.doubt for candidate in run.candidates} == {0}


def test_a_paragraph_must_hold_its_sentences():
    saved = json.loads((RUNS / "version-2.json").read_text("utf-8"))
    with pytest.raises(ValueError, match="not those of its source"):
        load_run(json.dumps(saved | {"source": "Something else."}))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_run_saved_again_by_an_editor_opens(encoding):
    indented = json.dumps(json.loads(VERSION_1), indent=2).replace("\n", "\r\n")
    assert load_run(indented.encode(encoding)) == load_run(VERSION_1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VERSION_1[:200], "not valid JSON"),
        ("[]", "not a saved MuCoCO run"),
        (VERSION_1.replace('"version":1', '"version":4'), "format version 4"),
        (VERSION_1.replace('"nll"', '"doubt":NaN,"nll"'), "doubt"),
        (VERSION_1.replace('"nll"', '"nil"'), "damaged at candidates.0.nll"),
        (VERSION_1.replace('"wmd":0.0', '"wmd":NaN'), "finite"),
        (VERSION_1.replace('"name":"formality"', '"name":"<b>"'), "Unknown score"),
        (VERSION_1.replace('"formality>="', '"<b>>="'), "Unknown bound"),
    ],
    ids=["cut", "other", "newer", "doubt", "field", "nan", "score", "bound"],
)
def test_a_bad_file_names_its_cause(content, message):
    with pytest.raises(ValueError, match=message):
        load_run(content)


def test_csv_text_cannot_run_as_a_formula():
    run = load_run(VERSION_1)
    run = replace(
        run, candidates=[replace(run.candidates[0], text='=1+1, "x"'), *run.candidates[1:]]
    )
    rows = list(csv.DictReader(io.StringIO(candidates_csv(run))))
    assert [row["text"] for row in rows] == ['\'=1+1, "x"'] + [c.text for c in run.candidates[1:]]
