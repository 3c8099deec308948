"""The page's layout."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import gradio as gr

from mucoco_core.identity.classes import CLASSES
from mucoco_core.limits import MAX_ITERATIONS
from mucoco_core.request import SOLVERS

from .controls import ENGLISH, FRENCH, SCHEDULES, Controls, slider
from .dials import DIALS, classifiers, title
from .presets import PRESETS

STATIC = Path(__file__).parent / "static"
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))

Parts = dict[str, Any]  # components, by name


def _view(name: str, script: str, value: Any = None) -> gr.HTML:
    """A part that a script draws from its value. The template is constant: it is run as code."""
    return gr.HTML(
        value,
        html_template=f'<div class="view {script}"></div>',
        js_on_load=(STATIC / "frames.js").read_text("utf-8")
        + (STATIC / f"{script}.js").read_text("utf-8"),
        head=f'<script src="gradio_api/file={PLOTLY.as_posix()}"></script>'
        if script == "plot"
        else None,
        elem_id=name,
        apply_default_css=False,
    )


def _dial(name: str, controls: Controls) -> Parts:
    dial = DIALS[name]
    with gr.Column(elem_classes=["dial", "own" if name in classifiers() else name]):
        value = gr.Slider(
            dial.low, dial.high, controls.value(name), step=dial.step, label=dial.title,
            info=dial.hint, elem_id=f"slider-{name}", buttons=[],
        )  # fmt: skip
        mode = gr.Radio(
            list(dial.modes), value=controls.mode(name), label=f"{dial.title} mode",
            container=False, elem_id=f"mode-{name}", elem_classes="modes",
        )  # fmt: skip
    return {slider(name): value, f"{slider(name)}_mode": mode}


def _expert_settings(controls: Controls) -> Parts:
    return {
        "solver": gr.Dropdown(
            list(SOLVERS), value=controls.solver, label="Solver",
            info="guided is fast; simplex is the paper's Algorithm 1; the rest are baselines.",
        ),
        "seed": gr.Number(0, precision=0, label="Seed", info="The same seed gives the same run."),
        "iterations": gr.Number(
            0, precision=0, label="Iterations",
            info=f"The most to run, up to {MAX_ITERATIONS}; 0 leaves it to the solver.",
        ),
        "schedule": gr.Dropdown(
            list(SCHEDULES), label="Schedule",
            info="How long thresholds stay loose, in guided and simplex.",
        ),
    } | _dial("wmd", controls)  # fmt: skip


def _sidebar(controls: Controls) -> Parts:
    parts: Parts = {}
    parts["text"] = gr.Textbox(
        controls.text, label="Your text", show_label=False, container=False, max_lines=7,
        placeholder="Type a sentence, or paste paragraphs", elem_id="text",
    )  # fmt: skip
    parts["notice"] = _view("notice", "html")
    with gr.Row(elem_classes="tight"):
        parts["language"] = gr.Dropdown(
            [("From English", ENGLISH), ("From French", FRENCH)], label="Language of the text",
            container=False, filterable=False, min_width=150, elem_id="language",
        )  # fmt: skip
        parts["rewrite"] = gr.Button("Rewrite", variant="primary", scale=3, min_width=80)
        parts["stop"] = gr.Button("Stop", min_width=60)
    for name in ("formality", "sentiment", "age", *classifiers(), "similarity"):
        parts |= _dial(name, controls)
    with gr.Row(elem_classes="tight", elem_id="presets"):
        for name, preset in PRESETS.items():
            parts[f"preset-{name}"] = gr.Button(preset.title, size="sm", min_width=0)
    with gr.Accordion("Keep from the source", open=False, elem_id="keeping"):
        parts["keep"] = gr.CheckboxGroup(
            [(title(name), name) for name in CLASSES], label="Constraints of identity",
            info="Each stays in the source's class, as in DCT-ARAE.", elem_id="keep",
        )  # fmt: skip
        parts["keep_words"] = gr.Textbox("", label="Words to keep", placeholder="Paris, asap")
    with gr.Accordion("Expert settings", open=False, elem_id="expert"):
        parts |= _expert_settings(controls)
    with gr.Row(elem_classes="tight", elem_id="files"):
        parts["save-json"] = gr.Button("Save run", size="sm")
        parts["open"] = gr.UploadButton("Open run", size="sm", file_types=[".json"])
        parts["save-csv"] = gr.Button("Export CSV", size="sm")
        parts["save-link"] = gr.Button("Copy link", size="sm")
    parts["outbox"] = _view("outbox", "outbox")
    return parts


def _search_tab(opening: dict[str, Any]) -> Parts:
    parts: Parts = {"card": _view("card", "html", opening["card"])}
    with gr.Row(elem_id="plots"):
        with gr.Column(min_width=300, elem_classes="panel"):
            gr.HTML("Each constraint against its threshold", elem_classes="panel-title")
            parts["trace"] = _view("trace", "plot", opening["trace"])
        with gr.Column(min_width=300, elem_classes="panel"):
            with gr.Row(elem_classes="tight", elem_id="axes"):
                choices = [(dial.title, name) for name, dial in DIALS.items()]
                for axis, label in (("up", "Vertical axis"), ("across", "Horizontal axis")):
                    parts[axis] = gr.Dropdown(
                        choices, value=opening[axis], label=label, container=False,
                        filterable=False, min_width=90, elem_id=axis,
                    )  # fmt: skip
                parts["explore"] = gr.Button("Explore the front", size="sm", min_width=130)
            parts["front"] = _view("front", "plot", opening["front"])
    parts["replay"] = _view("replay", "replay", opening["replay"])
    return parts


def _table_tab(kind: str, about: str, action: str) -> Parts:
    with gr.Row(elem_classes="intro"):
        gr.HTML(about)
        button = gr.Button(action, variant="primary", scale=0, min_width=220)
    return {f"start-{kind}": button, kind: _view(kind, "html")}


def _duel_tab() -> Parts:
    gr.HTML("DCT-ARAE, a small model that knows only reviews, against the guided solver.")
    with gr.Row(elem_classes="intro"):
        text = gr.Textbox(
            "The waiter was rude and my soup was cold.", label="A sentence from a review",
            container=False, scale=4, elem_id="duel-text",
        )  # fmt: skip
        direction = gr.Radio(
            ["positive", "negative"], value="positive", label="Make it", container=False,
            min_width=260,
        )  # fmt: skip
        button = gr.Button("Flip it", variant="primary", scale=0, min_width=120)
    view = _view("duel", "html")
    return {"duel-text": text, "duel-direction": direction, "start-duel": button, "duel": view}


def lay_out(controls: Controls, opening: dict[str, Any]) -> Parts:
    with gr.Row(elem_id="studio"):
        with gr.Column(scale=0, min_width=340, elem_id="sidebar"):
            gr.HTML(
                "<h1>MuCoCO Studio</h1>Rewrite to thresholds, and watch the search.",
                elem_id="title",
            )
            parts = _sidebar(controls)
        with gr.Column(min_width=320), gr.Tabs():
            with gr.Tab("Search"):
                parts |= _search_tab(opening)
            with gr.Tab("Compare"):
                about = "Your request under five decoders, with the same models, codes and guards."
                parts |= _table_tab("compare", about, "Compare decoders")
            with gr.Tab("Grid"):
                about = "Your text in all 8 combinations of age, formality and stars."
                parts |= _table_tab("grid", about, "Fill the grid")
            with gr.Tab("Two papers"):
                parts |= _duel_tab()
            with gr.Tab("How it works"):
                gr.HTML((STATIC / "how.html").read_text("utf-8"), elem_id="how")
    parts["ticket"] = gr.Number(0, visible="hidden")
    return parts
