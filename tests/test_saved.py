import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest

from mucoco_core.files.candidates import candidates_csv
from mucoco_core.saved import dump_run, load_run

VERSION_1 = (Path(__file__).parent / "runs" / "version-1.json").read_text("utf-8")


def test_a_run_opens_whole(formal_run):
    assert load_run(dump_run(formal_run)) == formal_run


def test_format_version_1_still_opens():
    old, new = json.loads(VERSION_1), json.loads(dump_run(load_run(VERSION_1)))
    assert [each.pop("kind") for each in new["bounds"]] == [""] * len(old["bounds"])
    assert {name: new[name] for name in old} == old | {"version": 2}


def test_format_version_2_opens_whole():
    saved = (Path(__file__).parent / "runs" / "version-2.json").read_text("utf-8")
    assert json.loads(dump_run(load_run(saved))) == json.loads(saved)
    with pytest.raises(ValueError, match="not those of its source"):
        load_run(json.dumps(json.loads(saved) | {"source": "Something else."}))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_run_saved_again_by_an_editor_opens(encoding):
    indented = json.dumps(json.loads(VERSION_1), indent=2).replace("\n", "\r\n")
    assert load_run(indented.encode(encoding)) == load_run(VERSION_1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VERSION_1[:200], "not valid JSON"),
        ("[]", "not a saved MuCoCO run"),
        (VERSION_1.replace('"version":1', '"version":3'), "format version 3"),
        (VERSION_1.replace('"nll"', '"nil"'), "damaged at candidates.0.nll"),
        (VERSION_1.replace('"wmd":0.0', '"wmd":NaN'), "finite"),
        (VERSION_1.replace('"name":"formality"', '"name":"<b>"'), "Unknown score"),
        (VERSION_1.replace('"formality>="', '"<b>>="'), "Unknown bound"),
    ],
    ids=["cut", "other", "newer", "field", "nan", "score", "bound"],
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
