"""HTML for the rewrite, the replay and the tables. All user text is escaped here."""

from difflib import SequenceMatcher
from html import escape

from mucoco_core import Candidate, Result, Step
from mucoco_core.bounds import Bound

from .controls import DIALS
from .engine import Progress
from .visitor import Visitor

SOLVER_TITLES = {
    "unconstrained": "No constraints",
    "linear": "Linear weights",
    "fudge": "FUDGE",
    "simplex": "Algorithm 1",
    "guided": "Guided",
}


def span(text: str, classes: str) -> str:
    return f'<span class="{classes}">{escape(text)}</span>'


def bound_label(key: str) -> str:
    return DIALS[key[:-2]].title + (" ≥" if key.endswith(">=") else " ≤")


def _chip(bound: Bound, candidate: Candidate) -> str:
    score, missed = candidate.scores[bound.name], bound.shortfall(candidate.scores)
    # A miss gets as many digits as it takes to look like one.
    digits = next((n for n in range(2, 9) if not missed or round(score, n) != bound.threshold), 9)
    limit = f"{bound_label(bound.key)[-1]} {bound.threshold:g}"
    text = f"{DIALS[bound.name].title} {score:.{digits}f}"
    verdict = f"✗ {text}, missed {limit}" if missed else f"✓ {text} {limit}"
    return span(verdict, "chip missed" if missed else "chip met")


def _in_order(result: Result) -> list[Bound]:
    return sorted(result.bounds, key=lambda bound: list(DIALS).index(bound.name))


def chips(result: Result, candidate: Candidate) -> str:
    guards = [span(f"✗ guard: {name}", "chip missed") for name in result.archive.faults(candidate)]
    return "".join([_chip(bound, candidate) for bound in _in_order(result)] + guards)


def diff(source: str, text: str) -> str:
    before, after = source.split(), text.split()
    parts = []
    keys = [[word.lower().strip(".,!?;:") for word in words] for words in (before, after)]
    for tag, a, b, c, d in SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_opcodes():
        old, new = escape(" ".join(before[a:b])), escape(" ".join(after[c:d]))
        changed = [f"<del>{old}</del>"] * bool(old) + [f"<ins>{new}</ins>"] * bool(new)
        parts += [new] if tag == "equal" else changed
    return " ".join(parts)


def _verdict(visitor: Visitor) -> str:
    result, shown = visitor.result, visitor.shown
    if shown is not result.best:
        return "Selected candidate"
    if result.satisfied:
        return "The source already fits" if shown.text == result.source else "All thresholds met"
    return "Closest so far" if visitor.job else "Not satisfied: the closest found"


def _source_marks(result: Result) -> str:
    """Style rules that put the source's mark on each slider."""
    scores = result.candidates[0].scores
    shares = {name: (scores[name] - d.low) / (d.high - d.low) for name, d in DIALS.items()}
    rules = (f"#slider-{name}{{--source:{share:.3f}}}" for name, share in shares.items())
    return f"<style>{''.join(rules)}</style>"


def card(visitor: Visitor) -> str:
    result, shown = visitor.result, visitor.shown
    badge = span(visitor.recorded, "badge") if visitor.recorded else ""
    status = span(visitor.status or visitor.point, "status busy" if visitor.job else "status")
    return (
        f'<div class="headline">{span(_verdict(visitor), "verdict")}{badge}{status}</div>'
        f'<div class="rewrite">{escape(shown.text)}</div>'
        f'<div class="chips">{chips(result, shown)}</div>{_source_marks(result)}'
    )


def _pushes(step: Step) -> str:
    rows = []
    for key, shares in step.pushes.items():
        words = " ".join(
            f'<span class="push" style="--push:{share**2:.2f}">{escape(word)}</span>'
            for word, share in zip(step.text.split(), shares, strict=False)
        )
        label = span(f"{key[:-2]} pushes on", "caption")
        rows.append(f'<div class="pushes {escape(key[:-2])}">{label}<div>{words}</div></div>')
    return "".join(rows) or span("No constraint's gradient was needed at this step.", "caption")


def replay_frames(result: Result) -> list[str]:
    """One frame an iteration; the page scrubs through them without asking the server."""
    peak = max(max(step.multipliers.values(), default=0) for step in result.steps) or 1
    frames = []
    for step in result.steps:
        bars = "".join(
            f'<span class="multiplier {escape(key[:-2])}" style="--fill:{value / peak:.2f}">'
            f"λ {escape(key[:-2])} {value:.2f}</span>"
            for key, value in step.multipliers.items()
        )
        sentence = f'<div class="diff">{diff(result.source, step.text)}</div>'
        frames.append(f'<div class="step">{sentence}<div>{bars}</div></div>{_pushes(step)}')
    return frames


def lone_frame(result: Result, candidate: Candidate) -> str:
    note = span("a candidate found in this iteration", "caption")
    sentence = diff(result.source, candidate.text)
    return f'<div class="step"><div class="diff">{sentence}</div>{note}</div>'


def _answer(result: Result) -> str:
    """A decoder that found nothing usable, or picks nothing, is shown by what it wrote last."""
    shown, note = result.best, ""
    fruitless = shown.text == result.source and not result.satisfied
    if fruitless or result.solver == "unconstrained":
        shown = next(each for each in result.candidates if each.text == result.steps[-1].text)
        note = span("no usable rewrite: this is its latest iterate", "caption") if fruitless else ""
    text = f'<div class="rewrite">{escape(shown.text)}</div>'
    return f'{text}<div class="chips">{chips(result, shown)}{note}</div>'


def table(kind: str, rows: list[Progress], status: str) -> str:
    """The rows of a comparison, or the cells of a grid."""
    cells = []
    for row in rows:
        result = row.result
        corner = ", ".join(f"{bound_label(b.key)} {b.threshold:g}" for b in _in_order(result)[:-1])
        title = span(SOLVER_TITLES[result.solver] if kind == "compare" else corner, "title")
        seconds = span(f"{row.seconds:.2f} s", "seconds")
        cells.append(
            f'<div class="cell"><div>{title}{seconds}</div><div>{_answer(result)}</div></div>'
        )
    source = f"“{rows[0].result.source}”  " if rows else ""
    heading = span(source, "source") + span(status, "status")
    return f'<div class="headline">{heading}</div><div class="{kind}">{"".join(cells)}</div>'
