"""HTML for the comparison, the grid and the duel of the two papers."""

from html import escape

from mucoco_core import Sentence

from .jobs import Flip, Progress
from .markup import bound_label, chips, in_order, kept_chip, span

SOLVER_TITLES = {
    "unconstrained": "No constraints",
    "linear": "Linear weights",
    "fudge": "FUDGE",
    "simplex": "Algorithm 1",
    "guided": "Guided",
}


def _answer(result: Sentence) -> str:
    """A decoder that found nothing usable, or picks nothing, is shown by what it wrote last."""
    shown, note = result.best, ""
    fruitless = shown is result.candidates[0] and not result.satisfied
    if fruitless or result.solver == "unconstrained":
        shown = next(each for each in result.candidates if each.text == result.steps[-1].text)
        note = span("no usable rewrite: this is its latest iterate", "caption") if fruitless else ""
    text = f'<div class="rewrite">{escape(shown.text)}</div>'
    return f'{text}<div class="chips">{chips(result, shown)}{note}</div>'


def _flip(flip: Flip) -> str:
    marks = "".join(kept_chip(name, kept) for name, kept in flip.kept.items())
    details = span(f"{flip.stars:.1f} stars", "chip") + marks + span(flip.note, "caption")
    return f'<div class="rewrite">{escape(flip.text)}</div><div class="chips">{details}</div>'


def _cell(kind: str, row: Progress | Flip) -> str:
    if isinstance(row, Flip):
        title, body = row.system, _flip(row)
    else:
        result = row.result.sentences[0]
        corner = ", ".join(f"{bound_label(b.key)} {b.threshold:g}" for b in in_order(result)[:-1])
        title, body = SOLVER_TITLES[result.solver] if kind == "compare" else corner, _answer(result)
    heading = span(title, "title") + span(f"{row.seconds:.2f} s", "seconds")
    return f'<div class="cell"><div>{heading}</div><div>{body}</div></div>'


def table(kind: str, rows: list[Progress | Flip], status: str) -> str:
    sources = [f"“{(row if isinstance(row, Flip) else row.result).source}”  " for row in rows[:1]]
    heading = span("".join(sources), "source") + span(status, "status")
    cells = "".join(_cell(kind, row) for row in rows)
    return f'<div class="headline">{heading}</div><div class="{kind}">{cells}</div>'
