import csv
import json

import pytest

from mucoco_core import Candidate, Sentence
from mucoco_core.files.job import run_job
from mucoco_core.limits import check_text


def shout(texts):
    """Stands in for the rewriter, whose own use on a file is tested with the command line."""
    for text in texts:
        try:
            candidate = Candidate(check_text(text).upper(), {"age": 0.5}, 0.0, 0)
            yield Sentence([candidate], [], [], "guided", 0)
        except ValueError as error:
            yield error


@pytest.fixture
def run(tmp_path):
    def run(name, content, output="out.jsonl", column=None, rewrite=shout, request="", **more):
        encoded = content if isinstance(content, bytes) else content.encode()
        (tmp_path / name).write_bytes(encoded)
        encoding = more.get("encoding", "utf-8-sig")
        run_job(tmp_path / name, tmp_path / output, column, encoding, rewrite, ["age"], request)
        written = (tmp_path / output).read_bytes().decode("utf-8-sig")
        if output.endswith(".jsonl"):
            return [json.loads(line) for line in written.split("\n")[:-1]]
        return written

    return run


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.csv", 'id,text\n007,"café, ok"\n'),
        ("IN.CSV", '\ufeffid, Text \r\n007, "café, ok"'),
        ("in.csv", "sep=;\rMy export\r\rid;text\r007;café, ok\r"),
        ("in.csv", "id\ttext\n007\tcafé, ok\n"),
        ("in.tsv", "id\ttext\n007\tcafé, ok\t\t\n"),
        ("in.jsonl", '\ufeff{"id": "007", "text": "caf\\u00e9, ok"}\r\n\r\n'),
    ],
)
def test_files_as_people_save_them(run, name, content):
    (row,) = run(name, content)
    assert (row["id"], row["rewrite"], row["satisfied"]) == ("007", "CAFÉ, OK", True)


def test_a_text_file_keeps_its_lines(run):
    assert run("in.txt", "one\r\n\r\ntwo", "out.txt") == "ONE\n\nTWO\n"


def test_a_doubtful_row_is_flagged(run, capsys):
    def doubt(texts):
        for text in texts:
            candidate = Candidate(text, {"age": 0.5}, 0.0, 0, doubt=0.6 * (text == "two"))
            yield Sentence([candidate], [], [], "guided", 0)

    assert [row["doubtful"] for row in run("in.txt", "one\ntwo", rewrite=doubt)] == [False, True]
    run("in.txt", "one\ntwo", "out.txt", rewrite=doubt)
    assert "line 2: the meaning may have changed" in capsys.readouterr().err


def test_bad_rows_are_reported_in_place(run):
    rows = run(
        "in.csv", f'text,n\n"open,1\nfine,2\na, b,3\n,4\n{"x" * 200_000},5\n"two\nlines",6\n'
    )
    assert [row["rewrite"] for row in rows] == ['"OPEN', "FINE", None, None, None, "TWO\nLINES"]
    assert "3 cells" in rows[2]["error"] and rows[2]["surplus"] == ["3"]
    assert rows[3]["error"] is None and "too long" in rows[4]["error"]
    rows = run("in.jsonl", '{"text": 5}\n{oops\n{"text": "ok"}\n', "more.jsonl")
    assert [bool(row["error"]) for row in rows] == [True, True, False]
    assert rows[1]["line"] == "{oops"


def test_kept_cells_are_not_altered(run):
    rows = run("in.tsv", 'n\ttext\n1\t"Great pie\n 2\tok\n3\ta 12"\n')
    assert [(row["n"], row["text"]) for row in rows] == [
        ("1", '"Great pie'),
        (" 2", "ok"),
        ("3", 'a 12"'),
    ]
    assert run("in.csv", "text\nhey, you\n", "one.jsonl")[0]["rewrite"] == "HEY, YOU"
    assert run("in.txt", "=1+1", "out.csv").splitlines()[1].startswith("'=1+1,'=1+1,")


def test_added_cells_are_no_formulas_and_take_no_column(run):
    content = "text;age;rewrite\n=sum(a1);41;-1\n"
    header, row = csv.reader(run("in.csv", content, "out.csv").splitlines(), delimiter=";")
    cells = dict(zip(header, row, strict=True))
    assert row[:3] == ["=sum(a1)", "41", "-1"]
    assert (cells["rewrite_rewrite"], cells["rewrite_age"]) == ("'=SUM(A1)", "0.5")
    assert run("in.csv", content)[0]["rewrite_rewrite"] == "=SUM(A1)"


@pytest.mark.parametrize(
    ("name", "content", "output", "message"),
    [
        ("in.csv", "id,body\n1,a\n", "out.csv", "no column 'text'. It has: 'id', 'body'"),
        ("in.csv", "body,type\nhi,text\n", "out.csv", "no column"),
        ("in.csv", "", "out.csv", "no rows"),
        ("in.csv", "text,text\n", "out.csv", "2 columns named"),
        ("in.csv", "text\ncafé\n".encode("cp1252"), "out.csv", "--encoding"),
        ("in.txt", "hi".encode("utf-16-le"), "out.csv", "--encoding"),
        ("in.jsonl", '[{"text": "a"}]', "out.csv", "not JSON Lines"),
        ("in.xlsx", "", "out.csv", "must end in"),
        ("in.csv", "text\na\n", "in.csv", "overwrite the input"),
        ("in.csv", "text\na\n", "no/out.csv", "does not exist"),
    ],
)
def test_a_bad_job_names_its_cause_and_writes_nothing(
    run, tmp_path, name, content, output, message
):
    with pytest.raises(ValueError, match=message):
        run(name, content, output)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_named_encoding(run):
    assert run("in.txt", "café".encode("utf-16"), encoding="utf-16")[0]["rewrite"] == "CAFÉ"


def test_an_interrupted_job_resumes(run, tmp_path):
    content, seen = 'text\na\n"b\nb"\nc\nd\n', []

    def interrupted(texts):
        for result in shout(texts):
            seen.append(result.text)
            if seen == ["A", "B\nB", "C"]:
                raise KeyboardInterrupt
            yield result

    with pytest.raises(KeyboardInterrupt):
        run("in.csv", content, "out.csv", rewrite=interrupted)
    with (tmp_path / "out.csv").open("a") as output:
        output.write('c,"half a ro')
    with pytest.raises(ValueError, match="another input or request"):
        run("in.csv", content, "out.csv", request="other")
    assert run("in.csv", content, "out.csv", rewrite=interrupted) == run(
        "in.csv", content, "whole.csv"
    )
    assert seen == ["A", "B\nB", "C", "C", "D"]
    with pytest.raises(ValueError, match="already exists"):
        run("in.csv", content, "out.csv")
