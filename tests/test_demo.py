"""The page's logic, without a browser."""

import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import plotly.graph_objects as go
import pytest

from demo.actions import Actions
from demo.controls import Controls
from demo.engine import Job
from demo.figures import front_figure, trace_figure
from demo.markup import diff
from demo.presets import PRESETS, recording
from demo.visitor import Visitor

ROOT = Path(__file__).parents[1]
# Stands in for ZeroGPU: the decorated function runs in a fork, and only pickles cross over.
ACROSS_A_FORK = """
import inspect, multiprocessing, os, pickle, sys, types

def GPU(duration):
    def decorate(function):
        assert inspect.isgeneratorfunction(function)
        def work(pipe):
            for item in function(pipe.recv()):
                pipe.send(item)
            pipe.send(None)
        def call(job):
            ours, theirs = multiprocessing.Pipe()
            multiprocessing.get_context("fork").Process(target=work, args=[theirs]).start()
            theirs.close()
            ours.send(job)
            yield from iter(ours.recv, None)
        return call
    return decorate

sys.modules["spaces"] = types.SimpleNamespace(GPU=GPU)
os.environ |= {"SPACES_ZERO_GPU": "true", "CPU_CORES": "1"}
from demo.launch import load_actions
*_, last = load_actions("cpu").engine(pickle.load(sys.stdin.buffer))
pickle.dump(last, sys.stdout.buffer)
"""


def visitor_of(name):
    return Visitor(recording(name), Controls.of(recording(name)))


@pytest.mark.parametrize("name", PRESETS)
def test_a_recording_is_current_and_draws(rewriter, name):
    preset, result = PRESETS[name], recording(name)
    assert result.source == preset.text
    assert result.thresholds == result.pick(preset.at_least, preset.at_most).thresholds
    assert result.scores == pytest.approx(rewriter.score(result.text, result.source), abs=1e-3)
    assert result.satisfied == (name != "impossible")
    for figure in (trace_figure, front_figure):
        assert go.Figure(figure(visitor_of(name))).data


def test_the_opening_run_shows_the_method():
    result = recording(next(iter(PRESETS)))
    multipliers = [step.multipliers["formality>="] for step in result.steps]
    assert len(multipliers) > 4 and multipliers[0] < max(multipliers) > multipliers[-1]
    assert len(result.front) >= 5


def test_a_link_restores_the_controls():
    controls = Controls("50% & more? é", "at most", 0.25, solver="simplex", seed=7, schedule="none")
    assert Controls.from_query(dict(parse_qsl(controls.query()))) == controls


@pytest.mark.parametrize("bad", [{"age": "nan"}, {"age": "old"}, {"age_mode": "up"}, {"seed": "x"}])
def test_a_bad_link_names_its_field(bad):
    with pytest.raises(ValueError, match=f"link's {next(iter(bad))}"):
        Controls.from_query({"text": "hi"} | bad)


def test_the_diff_marks_words_and_escapes_them():
    assert diff("a <b> c", "a & c") == "a <del>&lt;b&gt;</del> <ins>&amp;</ins> c"


@pytest.mark.parametrize("metered", [False, True])
def test_only_an_unmetered_slider_starts_a_search(metered):
    visitor = visitor_of("flip")
    updates = Actions(None, metered).repick(visitor, replace(visitor.controls, sentiment=5.0))
    assert ("ticket" in updates) == (visitor.job is not None) == (not metered)


def test_the_engine_runs_across_a_process_boundary():
    job = Job("rewrite", Controls("thx for ur help", "at least", 0.7))
    command = [sys.executable, "-c", ACROSS_A_FORK]
    done = subprocess.run(
        command, input=pickle.dumps(job), capture_output=True, cwd=ROOT, timeout=120
    )
    assert done.returncode == 0, done.stderr.decode()
    assert pickle.loads(done.stdout).result.scores["formality"] >= 0.7
