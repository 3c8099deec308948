"""The page's logic, without a browser."""

import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import plotly.graph_objects as go
import pytest

from demo import actions
from demo.controls import Controls
from demo.figures import front_figure, trace_figure
from demo.jobs import Job
from demo.markup import chips, diff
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
from demo.launch import build_parser, load_runner
runner = load_runner(build_parser().parse_args(["--device=cpu"]))
*_, last = runner.engine(pickle.load(sys.stdin.buffer))
pickle.dump(last, sys.stdout.buffer)
"""


def visitor_of(name):
    return Visitor(recording(name), Controls.of(recording(name)))


@pytest.mark.parametrize("name", PRESETS)
def test_a_recording_is_current_and_draws(rewriter, name):
    preset, result = PRESETS[name], recording(name)
    assert result.source == preset.text
    assert result.thresholds == result.pick(preset.at_least, preset.at_most).thresholds
    for each in result.sentences:
        fresh = rewriter.score(each.text, each.source, translate=preset.translate)
        assert each.scores == pytest.approx(fresh, abs=1e-3)
    assert result.satisfied == (name != "impossible")
    for figure in (trace_figure, front_figure):
        assert go.Figure(*(figure(visitor_of(name))[part] for part in ("data", "layout"))).data


def test_the_opening_run_shows_the_method():
    result = recording(next(iter(PRESETS)))
    multipliers = [step.multipliers["formality>="] for step in result.steps]
    assert len(multipliers) > 4 and multipliers[0] < max(multipliers) > multipliers[-1]
    assert len(result.front) >= 5


def test_a_link_restores_the_controls():
    controls = Controls("50% & more? é", "at most", 0.25, solver="simplex", seed=7, schedule="none")
    controls = replace(controls, language="French", keep=["length", "height"], keep_words="more")
    assert Controls.from_query(dict(parse_qsl(controls.query()))) == controls


@pytest.mark.parametrize("bad", [{"age": "nan"}, {"age": "old"}, {"age_mode": "up"}, {"seed": "x"}])
def test_a_bad_link_names_its_field(bad):
    with pytest.raises(ValueError, match=f"link's {next(iter(bad))}"):
        Controls.from_query({"text": "hi"} | bad)


def test_a_doubtful_rewrite_gets_a_chip():
    result = recording("formal")
    shown = [chips(result, replace(result.best, doubt=doubt)) for doubt in (0.2, 0.6)]
    assert ["meaning may have changed" in each for each in shown] == [False, True]


def test_the_diff_marks_words_and_escapes_them():
    assert diff("a <b> c", "a & c") == "a <del>&lt;b&gt;</del> <ins>&amp;</ins> c"


@pytest.mark.parametrize("metered", [False, True])
def test_only_an_unmetered_slider_starts_a_search(metered):
    visitor = visitor_of("flip")
    updates = actions.repick(metered, visitor, replace(visitor.controls, sentiment=5.0))
    assert ("ticket" in updates) == (visitor.job is not None) == (not metered)
    if metered:
        actions.start("rewrite", visitor, visitor.controls)
    assert visitor.job.resume.candidates == recording("flip").candidates


def test_a_slider_does_not_search_a_text_that_was_typed_over():
    visitor = visitor_of("flip")
    actions.repick(False, visitor, replace(visitor.controls, text="new", sentiment=5.0))
    assert visitor.job is None and "Press Rewrite" in visitor.status


def test_an_idle_slider_points_away_from_the_source():
    visitor, modes = visitor_of("flip"), []
    for value in (0.0, 0.99, 0.01):
        actions.repick(True, visitor, replace(visitor.controls, age=value))
        modes.append(visitor.controls.age_mode)
    assert modes == ["at most", "at least", "at most"]


def test_the_engine_runs_across_a_process_boundary():
    job = Job("rewrite", Controls("thx for ur help", "at least", 0.7))
    command = [sys.executable, "-c", ACROSS_A_FORK]
    done = subprocess.run(
        command, input=pickle.dumps(job), capture_output=True, cwd=ROOT, timeout=900
    )
    assert done.returncode == 0, done.stderr.decode()
    assert pickle.loads(done.stdout).result.scores["formality"] >= 0.7


def test_no_visitor_can_hold_the_queue_for_long():
    with pytest.raises(ValueError, match="5 sentences at a time, not 6"):
        Job("rewrite", Controls("Go home. " * 6, solver="simplex"))
