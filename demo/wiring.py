"""Connects the page's parts to the actions."""

import json
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import partial
from typing import Any

import gradio as gr

from . import actions
from .actions import Actions, Updates
from .controls import DIALS, Controls
from .engine import Job
from .page import lay_out
from .presets import PRESETS, recording
from .visitor import Visitor

QUEUE_LENGTH = 16
INPUTS = [field.name for field in fields(Controls)]
VIEWS = ["card", "trace", "front", "replay", "compare", "grid", "outbox", "notice"]
# A slider's number box can hold anything while it is typed in, so the page clamps it first.
RANGES = {INPUTS.index(name) + 1: (dial.low, dial.high) for name, dial in DIALS.items()}
CLAMP = f"""(...values) => values.map((value, at) => {{
    const range = {json.dumps(RANGES)}[at];
    return range ? Math.min(Math.max(Number(value) || 0, range[0]), range[1]) : value;
}})"""


def build(live: Actions) -> gr.Blocks:
    name, preset = next(iter(PRESETS.items()))
    first = Visitor(recording(name), Controls.of(recording(name)), "Recording", preset.point)
    with gr.Blocks(title="MuCoCO Studio", fill_width=True, analytics_enabled=False) as page:
        parts = lay_out(first.controls, actions.frame(first) | actions.axes(first))
        state = gr.State(first)
        controls = [parts[name] for name in INPUTS]
        outputs = [parts[name] for name in (*VIEWS, *INPUTS, "across", "up", "ticket")]
        common: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}

        def deliver(updates: Updates) -> Any:
            return {parts[name]: value for name, value in updates.items()} or gr.skip()

        def on(
            triggers: list[Any], action: Callable[..., Updates], *inputs: Any, **more: Any
        ) -> None:
            """Run an action at once, outside the queue."""

            def handle(*values: Any) -> Any:
                return deliver(actions.attempt(action, *values))

            settings = common | {"queue": False, "trigger_mode": "always_last"} | more
            gr.on(triggers, handle, [state, *inputs], outputs, **settings)

        def on_controls(
            triggers: list[Any], action: Callable[[Visitor, Controls], Updates]
        ) -> None:
            on(
                triggers,
                lambda visitor, *rest: action(visitor, Controls(*rest)),
                *controls,
                js=CLAMP,
            )

        def run(visitor: Visitor) -> Iterator[Any]:
            yield from map(deliver, live.run(visitor))

        def select(visitor: Visitor, event: gr.EventData) -> Any:
            return deliver(actions.select(visitor, event.candidate))

        def open_link(visitor: Visitor, request: gr.Request) -> Any:
            return deliver(actions.attempt(live.open_link, visitor, dict(request.query_params)))

        def rewrite(
            text: str,
            at_least: dict[str, float] | None = None,
            at_most: dict[str, float] | None = None,
            solver: str = "guided",
            seed: int = 0,
        ) -> dict[str, Any]:
            """Rewrite text to meet thresholds. Returns what `mucoco rewrite --json` prints."""
            try:
                job = Job(
                    "rewrite", Controls(text, solver=solver, seed=seed), request=(at_least, at_most)
                )
                return deque(live.engine(job), maxlen=1)[0].result.to_dict()
            except ValueError as error:
                raise gr.Error(str(error), print_exception=False) from None

        on_controls(
            [parts["rewrite"].click, parts["text"].submit], partial(actions.start, "rewrite")
        )
        dials = [parts[name + suffix] for name in DIALS for suffix in ("", "_mode")]
        on_controls([dial.change for dial in dials], live.repick)
        for kind in actions.TABLES:
            on_controls([parts[f"start-{kind}"].click], partial(actions.start, kind))
        for kind in ("json", "csv", "link"):
            on_controls([parts[f"save-{kind}"].click], partial(actions.export, kind))
        for name in PRESETS:
            on([parts[f"preset-{name}"].click], partial(actions.open_preset, name=name))
        on([parts["stop"].click], actions.stop)
        on([parts["explore"].click], actions.explore)
        on(
            [parts["across"].input, parts["up"].input],
            actions.set_axes,
            parts["across"],
            parts["up"],
        )
        on([parts["open"].upload], actions.open_file, parts["open"])
        parts["front"].select(
            select, state, outputs, queue=False, trigger_mode="always_last", **common
        )
        page.load(open_link, state, outputs, queue=False, **common)
        drawn = [parts[name] for name in (*VIEWS, "across", "up")]
        parts["ticket"].change(
            run, state, drawn, trigger_mode="always_last", concurrency_id="models", **common
        )
        gr.api(rewrite, api_name="rewrite", concurrency_id="models")
    return page.queue(max_size=QUEUE_LENGTH)
