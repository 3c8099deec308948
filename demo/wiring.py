"""Connects the page's parts to the actions."""

import json
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from threading import Timer
from typing import Any

import gradio as gr

from . import actions
from .api import publish
from .controls import Controls, slider
from .dials import DIALS
from .frames import Updates, axes, frame
from .jobs import TABLES
from .limits import QUEUE_LENGTH
from .page import Parts, lay_out
from .presets import PRESETS, recording
from .runner import Runner
from .visitor import Visitor

GRACE_SECONDS = 600  # a closed page's run stays this long, in case the connection only dropped
DRAWN = ["card", "trace", "front", "replay", *TABLES, "outbox", "notice", "across", "up"]
PRIVATE: dict[str, Any] = {
    "api_visibility": "private",
    "show_progress": "hidden",
    "trigger_mode": "always_last",
}


def _clamp(inputs: list[str]) -> str:
    """A slider's number box can hold anything while it is typed in, so the page clamps it first."""
    ranges = {inputs.index(slider(name)) + 1: (dial.low, dial.high) for name, dial in DIALS.items()}
    return f"""(...values) => values.map((value, at) => {{
        const range = {json.dumps(ranges)}[at];
        return range ? Math.min(Math.max(Number(value) || 0, range[0]), range[1]) : value;
    }})"""


def _wire(page: gr.Blocks, parts: Parts, state: gr.State, runner: Runner) -> None:
    names = list(Controls().inputs)
    outputs = [parts[name] for name in (*DRAWN, *names, "ticket")]
    at_once: dict[str, Any] = PRIVATE | {"outputs": outputs, "queue": False}

    def deliver(updates: Updates) -> Any:
        return {parts[name]: value for name, value in updates.items()} or gr.skip()

    def handler(action: Callable[..., Updates]) -> Callable[..., Any]:
        return lambda *values: deliver(actions.attempt(action, *values))

    def on(trigger: Any, action: Callable[..., Updates], *inputs: str) -> None:
        gr.on(trigger, handler(action), [state, *(parts[name] for name in inputs)], **at_once)

    def on_controls(trigger: Any, action: Callable[[Visitor, Controls], Updates]) -> None:
        def act(visitor: Visitor, *values: Any) -> Updates:
            return action(visitor, Controls().with_inputs(dict(zip(names, values, strict=True))))

        inputs = [state, *(parts[name] for name in names)]
        gr.on(trigger, handler(act), inputs, js=_clamp(names), **at_once)

    def select(visitor: Visitor, event: gr.EventData) -> Any:
        return handler(actions.select)(visitor, event.candidate)

    def focus(visitor: Visitor, event: gr.EventData) -> Any:
        return handler(actions.focus)(visitor, event.sentence)

    def open_link(visitor: Visitor, request: gr.Request) -> Any:
        return handler(partial(actions.open_link, runner.metered))(
            visitor, dict(request.query_params)
        )

    def run(visitor: Visitor) -> Iterator[Any]:
        yield from map(deliver, runner.run(visitor))

    dials = [parts[slider(name) + suffix].change for name in DIALS for suffix in ("", "_mode")]
    on_controls([*dials, parts["keep"].change], partial(actions.repick, runner.metered))
    on_controls([parts["rewrite"].click, parts["text"].submit], partial(actions.start, "rewrite"))
    duel = [parts["start-duel"].click, parts["duel-text"].submit]
    on(duel, actions.duel, "duel-text", "duel-direction")
    for kind in ("compare", "grid"):
        on_controls(parts[f"start-{kind}"].click, partial(actions.start, kind))
    for kind in ("json", "csv", "link"):
        on_controls(parts[f"save-{kind}"].click, partial(actions.export, kind))
    for name in PRESETS:
        on(parts[f"preset-{name}"].click, partial(actions.open_preset, name))
    on(parts["stop"].click, actions.stop)
    on(parts["explore"].click, actions.explore)
    on([parts["across"].input, parts["up"].input], actions.set_axes, "across", "up")
    on(parts["open"].upload, actions.open_file, "open")
    parts["front"].select(select, state, **at_once)
    parts["card"].select(focus, state, **at_once)
    page.load(open_link, state, **at_once)
    drawn = [parts[name] for name in DRAWN]
    queued = parts["ticket"].change(run, state, drawn, concurrency_id="models", **PRIVATE)
    queued.failure(handler(actions.turn_away), state, **at_once)


def _forget_closed_pages(page: gr.Blocks) -> None:
    """Gradio keeps a session's last values for as long as it has room; drop them sooner."""

    def closed(request: gr.Request) -> None:
        sessions: Any = page.state_holder
        session, since = request.session_hash, datetime.now() + timedelta(seconds=5)

        def forget() -> None:
            if sessions.time_last_used.get(session, since) <= since:
                sessions.session_data.pop(session, None)
                sessions.time_last_used.pop(session, None)

        timer = Timer(GRACE_SECONDS, forget)
        timer.daemon = True
        timer.start()

    page.unload(closed)


def build(runner: Runner) -> gr.Blocks:
    name, preset = next(iter(PRESETS.items()))
    first = Visitor(recording(name), Controls.of(recording(name)), "Recording", preset.point)
    with gr.Blocks(title="MuCoCO Studio", fill_width=True, analytics_enabled=False) as page:
        parts = lay_out(first.controls, frame(first) | axes(first))
        _wire(page, parts, gr.State(first), runner)
        publish(page, runner.engine)
        _forget_closed_pages(page)
    return page.queue(max_size=QUEUE_LENGTH, api_open=False)  # no way round the queue
