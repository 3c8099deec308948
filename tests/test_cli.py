import json
import subprocess
import sys

import pytest

from mucoco_core import Rewriter
from mucoco_core.cli import main


@pytest.fixture(autouse=True)
def loaded_once(monkeypatch, rewriter):
    monkeypatch.setattr(Rewriter, "load", lambda *arguments: rewriter)


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True)


def test_the_command_prints_the_result_and_no_warning(formal_run):
    done = python(
        "-m",
        "mucoco_core",
        "rewrite",
        formal_run.source,
        "--at-least",
        "formality=0.7",
        "--json",
        "--device",
        "cpu",
    )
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
    [(["rewrite", ""], "empty"), (["rewrite", "hi", "--at-most", "age=3"], "from 0 to 1")],
)
def test_bad_input_exits_2(capsys, arguments, message):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err


def test_the_parser_needs_no_torch():
    code = "import sys, mucoco_core.cli as c; c.build_parser(); sys.exit('torch' in sys.modules)"
    assert python("-c", code).returncode == 0


def test_rewriting_imports_no_training_evaluation_or_page():
    code = "import sys, mucoco_core.rewriter; print(*sys.modules)"
    loaded = set(python("-c", code).stdout.split())
    assert "mucoco_core.solvers.guided" in loaded
    assert not loaded & {"mucoco_core.training", "mucoco_core.evaluation", "gradio", "plotly"}
