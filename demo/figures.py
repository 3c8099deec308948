"""The two Plotly figures, as plain dicts: building graph objects would cost more than a re-pick."""

from html import escape
from textwrap import wrap
from typing import Any

from mucoco_core import Candidate, Sentence, Step
from mucoco_core.bounds import IDENTITY

from .dials import colour, title
from .visitor import Visitor

Figure = dict[str, Any]
FRONT, CHOSEN, GREY = "#0072B2", "#D55E00", "#8b93a1"
HOVER = "%{text}<extra></extra>"
FAR = 100  # past the end of any scale
GAP = 0.09
KEPT = "identity broken"  # the constraints of identity share one row, which counts the broken ones


def _label(text: str) -> str:
    return "<br>".join(escape(line, quote=False) for line in wrap(text, 46))


def _padded(values: list[float], least: float) -> list[float]:
    margin = max(0.12 * (max(values) - min(values)), least)
    return [min(values) - margin, max(values) + margin]


def _region(result: Sentence, name: str) -> tuple[float, float]:
    thresholds = result.thresholds | {f"{KEPT}<=": 0.2}
    return thresholds.get(f"{name}>=", -FAR), thresholds.get(f"{name}<=", FAR)


def _feasible(across: tuple[float, float], up: tuple[float, float], **refs: str) -> Figure:
    """The region that meets the thresholds; its dashed edges are the threshold lines."""
    corners = dict(zip(("x0", "x1", "y0", "y1"), (*across, *up), strict=True))
    line = {"color": GREY, "width": 1.5, "dash": "dash"}
    style = {"type": "rect", "fillcolor": "rgba(0,158,115,0.11)", "layer": "below", "line": line}
    return corners | refs | style


def _axis(result: Sentence, name: str, values: list[float]) -> Figure:
    limits = [bound.threshold for bound in result.bounds if bound.name == name]
    return {"range": _padded(values + limits, 0.02), "zeroline": False}


def _line(values: list[float | None], name: str, row: int, **line: Any) -> Figure:
    return {
        "y": values,
        "yaxis": f"y{row}" if row > 1 else "y",
        "mode": "lines+markers" if len(values) < 30 and not line else "lines",
        "line": {"color": colour(name), "width": 2.5} | line,
        "hovertemplate": f"{name} %{{y:.2f}}<extra></extra>",
    }


def _caption(text: str, top: float) -> Figure:
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": top, "yanchor": "bottom"}
    return place | {"text": text, "showarrow": False, "borderpad": 0, "xanchor": "left"}


def _value(result: Sentence, step: Step, name: str) -> float:
    return sum(step.scores[each] > 0 for each in result.keep) if name == KEPT else step.scores[name]


def trace_figure(visitor: Visitor) -> Figure:
    """A row for each constraint's value against its threshold, and one for the multipliers."""
    result, steps = visitor.sentence, visitor.sentence.steps
    names = list(dict.fromkeys(bound.name for bound in result.bounds if bound.kind != IDENTITY))
    names += [KEPT] * bool(result.keep)
    rows = len(names) + 1
    height = (1 + GAP) / rows
    domains = [
        [max(0, 1 - row * height + GAP), 1 - (row - 1) * height] for row in range(1, rows + 1)
    ]
    traces: list[Figure] = []
    shapes, captions, axes = [], [], []
    for row, name in enumerate(names, 1):
        values = [_value(result, step, name) for step in steps]
        hover = {"text": [_label(step.text) for step in steps]}
        hover_template = {"hovertemplate": "%{y:.2f}<br>" + HOVER}
        traces.append(_line([*values], name, row) | hover | hover_template)
        axes.append(_axis(result, name, values))
        shapes.append(
            _feasible((-FAR, 1e4), _region(result, name), xref="x", yref=traces[-1]["yaxis"])
        )
        captions.append(f"<b>{title(name)}</b>")
    for key in dict.fromkeys(key for step in steps for key in step.multipliers):
        name = key[:-2]
        traces.append(_line([step.multipliers.get(key) for step in steps], name, rows))
        schedule = [step.thresholds.get(key) for step in steps]
        if name in names and len(set(schedule) - {None}) > 1:
            row = names.index(name) + 1
            traces.append(_line(schedule, name, row, dash="dot", width=1.5, shape="hv"))
    peak = max(max(step.multipliers.values(), default=0) for step in steps)
    axes.append({"range": _padded([0, max(peak, 0.1)], 0), "zeroline": False})
    captions.append("<b>Multipliers λ</b>")
    last = max(len(steps) - 1, 4)
    layout: Figure = {
        "xaxis": {
            "title": {"text": "iteration", "standoff": 4},
            "anchor": f"y{rows}",
            "range": [-0.03 * last, 1.03 * last],
            "zeroline": False,
            "dtick": 1 if last < 15 else None,
        },
        "shapes": shapes,
        "annotations": [
            _caption(text, domain[1]) for text, domain in zip(captions, domains, strict=True)
        ],
        "showlegend": False,
    }
    for row, (axis, domain) in enumerate(zip(axes, domains, strict=True), 1):
        layout[f"yaxis{row}" if row > 1 else "yaxis"] = axis | {
            "domain": domain,
            "nticks": 4 if rows < 5 else 3,
        }
    return {"data": traces, "layout": layout, "scene": f"{visitor.scene} {names}"}


def front_figure(visitor: Visitor) -> Figure:
    """Every candidate on two scores, with the Pareto front for the directions asked."""
    result, (across, up) = visitor.sentence, visitor.axes
    index = {candidate.text: at for at, candidate in enumerate(result.candidates)}

    def points(name: str, group: list[Candidate], **marker: Any) -> Figure:
        return {
            "name": name,
            "x": [each.scores[across] for each in group],
            "y": [each.scores[up] for each in group],
            "text": [_label(each.text) for each in group],
            "customdata": [index[each.text] for each in group],
            "hovertemplate": HOVER,
            "mode": "markers",
            "marker": marker,
        }

    archive = result.archive.showing(visitor.axes)
    sound = archive.sound()
    rejected = [each for each in result.candidates if archive.faults(each)]
    front = sorted(archive.front(), key=lambda each: each.scores[across])
    traces = [
        points("rejected", rejected, symbol="x-thin", size=6, line={"color": GREY, "width": 1}),
        points("explored", sound, color=GREY, size=8, opacity=0.6),
        points("front", front, color=FRONT, size=10)
        | {"mode": "lines+markers", "line": {"color": FRONT}},
        points("source", result.candidates[:1], symbol="square-open", color=CHOSEN, size=14),
        points("shown", [visitor.shown], symbol="star", color=CHOSEN, size=17)
        | {"showlegend": False},
    ]
    layout: Figure = {
        "shapes": [_feasible(_region(result, across), _region(result, up), xref="x", yref="y")],
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    for axis, name in (("xaxis", across), ("yaxis", up)):
        caption = {"title": {"text": title(name), "standoff": 4}}
        layout[axis] = caption | _axis(
            result, name, [each.scores[name] for each in result.candidates]
        )
    return {"data": traces, "layout": layout, "scene": f"{visitor.scene} {across} {up}"}
