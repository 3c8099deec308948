import io
import json
import subprocess
import sys

import pytest
from support import ORDINARY

from mucoco_core import Rewriter
from mucoco_core.cli import main


@pytest.fixture(autouse=True)
def loaded_once(monkeypatch, rewriter):
    monkeypatch.setattr(Rewriter, "load", lambda *arguments, **own: rewriter)


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True)


def test_the_command_prints_the_result_and_no_warning(formal_run):
    options = ["--at-least=formality=0.7", "--json", "--device=cpu"]
    done = python("-m", "mucoco_core", "rewrite", formal_run.source, *options)
    assert (done.returncode, done.stderr) == (0, "")
    printed = json.loads(done.stdout)
    assert (printed["text"], printed["satisfied"], printed["missed"]) == (formal_run.text, True, [])
    assert printed["steps"][1].keys() >= {"text", "scores", "thresholds", "multipliers"}
    assert printed["front"][0].keys() >= {"text", "scores", "nll", "step"}


def test_a_miss_is_reported_and_exits_0(capsys):
    assert main(["rewrite", "meh", "--at-least", "formality=1", "--iterations", "1"]) == 0
    assert "missed: formality>=1" in capsys.readouterr().err


def test_score(capsys, rewriter):
    assert main(["score", "So good!", "--source", "Great.", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == rewriter.score("So good!", source="Great.")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rewrite", ""], "empty"),
        (["rewrite", "hi", "--at-most", "age=3"], "from 0 to 1"),
        (["rewrite", "--file", "in.csv"], "--file with --output"),
        (["translate"], "either a text"),
        (["rewrite", "hi", "--at-most", "age=0.1", "--at-most", "age=0.2"], "two thresholds"),
        (["transfer", "hi", "--to", "sad"], "negative, positive"),
        (["transfer", "hi", "--to", "positive", "--checkpoint", "nowhere"], "not a usable"),
    ],
)
def test_bad_input_exits_2(capsys, arguments, message):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err


def test_the_parser_needs_no_torch():
    code = "import sys, mucoco_core.cli as c; c.build_parser(); sys.exit('torch' in sys.modules)"
    assert python("-c", code).returncode == 0


def test_a_paragraph_names_the_sentences_that_missed(capsys):
    text = "I am writing to confirm our appointment.\nmerci pour le café, à demain"
    assert main(["rewrite", text, "--at-least", "formality=0.6"]) == 0
    printed = capsys.readouterr()
    assert printed.out == text + "\n" and "sentence 1" not in printed.err
    assert "sentence 2 missed: formality>=0.6. Left unchanged: It does not read" in printed.err


def test_ordinary_text_with_windows_line_ends(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("\r\n".join(ORDINARY), newline=""))
    assert main(["rewrite", "-", "--at-least", "formality=0.6"]) == 0
    for line, intact in zip(capsys.readouterr().out.split("\r\n"), ORDINARY.values(), strict=True):
        assert all(part in line for part in intact)


def test_a_file(capsys, tmp_path):
    (tmp_path / "in.csv").write_text("id,Message\n7,thx for ur help\n")
    files = [f"--file={tmp_path}/in.csv", f"--output={tmp_path}/out.jsonl", "--column=message"]
    assert main(["rewrite", *files, "--at-least", "formality=0.7"]) == 0
    assert "1 rows, 1 satisfied" in capsys.readouterr().out
    assert json.loads((tmp_path / "out.jsonl").read_text())["id"] == "7"
