"""Numbered updates for the page's views."""

import json
from typing import Any

from . import markup, tables
from .figures import front_figure, trace_figure
from .visitor import Visitor

Updates = dict[str, Any]  # new values, by the name of a part of the page


def numbered(visitor: Visitor, **views: dict[str, Any]) -> Updates:
    """Views travel as JSON text: Gradio streams nested values as diffs, which garble lists."""
    visitor.frame += 1
    return {name: json.dumps(view | {"frame": visitor.frame}) for name, view in views.items()}


def frame(visitor: Visitor) -> Updates:
    result, shown = visitor.sentence, visitor.shown
    moments = markup.replay_frames(result)
    # A clicked candidate need not be the one that led its iteration.
    apart = visitor.selected and shown.text != result.steps[shown.step].text
    resting = markup.lone_frame(result, shown) if apart else moments[shown.step]
    return numbered(
        visitor,
        card={"html": markup.card(visitor)},
        trace={"figure": trace_figure(visitor)},
        front={"figure": front_figure(visitor)},
        replay={"frames": moments, "step": shown.step, "resting": resting},
    )


def table(visitor: Visitor, status: str) -> Updates:
    """The comparison or grid that the visitor's job is filling, if it is filling one."""
    if not (visitor.job and visitor.job.is_table):
        return {}
    html = tables.table(visitor.job.kind, list(visitor.rows.values()), status)
    return numbered(visitor, **{visitor.job.kind: {"html": html}})


def notice(visitor: Visitor, message: str) -> Updates:
    return numbered(visitor, notice={"html": markup.span(message, "notice") if message else ""})


def axes(visitor: Visitor) -> Updates:
    return {"across": visitor.axes[0], "up": visitor.axes[1]}


def inputs(visitor: Visitor) -> Updates:
    return visitor.controls.inputs | axes(visitor)
