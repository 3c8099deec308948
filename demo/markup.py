"""HTML for the rewrite and the replay. All user text is escaped here."""

from difflib import SequenceMatcher
from html import escape

from mucoco_core import Candidate, Paragraph, Sentence, Step
from mucoco_core.bounds import IDENTITY, Bound
from mucoco_core.layout import interleave_spans
from mucoco_core.result import DOUBT_NOTE

from .dials import DIALS, title
from .visitor import Visitor


def span(text: str, classes: str) -> str:
    return f'<span class="{classes}">{escape(text)}</span>'


def bound_label(key: str) -> str:
    return title(key[:-2]) + (" ≥" if key.endswith(">=") else " ≤")


def kept_chip(name: str, kept: bool) -> str:
    text = f"✓ {title(name)} kept" if kept else f"✗ {title(name)} broken"
    return span(text, "chip met" if kept else "chip missed")


def _chip(bound: Bound, candidate: Candidate) -> str:
    score, missed = candidate.scores[bound.name], bound.shortfall(candidate.scores)
    if bound.kind == IDENTITY:
        return kept_chip(bound.name, not missed)
    # A miss gets as many digits as it takes to look like one.
    digits = next((n for n in range(2, 9) if not missed or round(score, n) != bound.threshold), 9)
    limit = f"{bound_label(bound.key)[-1]} {bound.threshold:g}"
    text = f"{title(bound.name)} {score:.{digits}f}"
    verdict = f"✗ {text}, missed {limit}" if missed else f"✓ {text} {limit}"
    return span(verdict, "chip missed" if missed else "chip met")


def in_order(result: Sentence) -> list[Bound]:
    return sorted(result.bounds, key=lambda bound: [*DIALS, bound.name].index(bound.name))


def chips(result: Sentence, candidate: Candidate) -> str:
    guards = [span(f"✗ guard: {name}", "chip missed") for name in result.archive.faults(candidate)]
    if not guards and result.archive.doubtful(candidate):
        guards = [span(f"? {DOUBT_NOTE.capitalize()}", "chip doubtful")]
    return "".join([_chip(bound, candidate) for bound in in_order(result)] + guards)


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
    result, sentence = visitor.result, visitor.sentence
    if visitor.shown is not sentence.best:
        return "Selected candidate"
    if visitor.unscored and not visitor.retyped:
        return "Not yet measured against the new constraint"
    if result.satisfied:
        return "The source already fits" if result.text == result.source else "All thresholds met"
    if len(result.sentences) > 1:
        missed = sum(not each.satisfied for each in result.sentences)
        state = "to go" if visitor.job else "missed"
        return f"{missed} of {len(result.sentences)} sentences {state}"
    if sentence.reason:
        return "Left unchanged"
    return "Closest so far" if visitor.job else "Not satisfied: the closest found"


def _source_marks(result: Sentence) -> str:
    """Style rules that put the source's mark on each slider."""
    scores = result.candidates[0].scores
    shares = {n: (scores[n] - d.low) / (d.high - d.low) for n, d in DIALS.items() if n in scores}
    rules = (f"#slider-{name}{{--source:{share:.3f}}}" for name, share in shares.items())
    return f"<style>{''.join(rules)}</style>"


def _rewrite(visitor: Visitor) -> str:
    """In a paragraph, each sentence is a button that shows its plots."""
    result = visitor.result
    if not isinstance(result, Paragraph):
        return f'<div class="rewrite">{escape(visitor.shown.text)}</div>'
    texts = [each.text for each in result.sentences]
    texts[visitor.focus] = visitor.shown.text
    parts = []
    for index, (gap, text) in enumerate(interleave_spans(result.source, result.spans, texts)):
        parts.append(escape(gap))
        if text:
            each = result.sentences[index]
            mark = " doubtful" * each.doubtful if each.satisfied else " missed"
            state = " focus" * (index == visitor.focus) + mark
            button = f'role="button" tabindex="0" data-sentence="{index}"'
            parts.append(f'<span class="sentence{state}" {button}>{escape(text)}</span>')
    return f'<div class="rewrite paragraph">{"".join(parts)}</div>'


def card(visitor: Visitor) -> str:
    sentence, count = visitor.sentence, len(visitor.result.sentences)
    badge = span(visitor.recorded, "badge") if visitor.recorded else ""
    status = span(visitor.status or visitor.point, "status busy" if visitor.job else "status")
    which = span(f"Sentence {visitor.focus + 1} (click another):", "caption") * (count > 1)
    reason = span(sentence.reason, "caption")
    return (
        f'<div class="headline">{span(_verdict(visitor), "verdict")}{badge}{status}</div>'
        f'{_rewrite(visitor)}<div class="chips">{which}{chips(sentence, visitor.shown)}{reason}'
        f"</div>{_source_marks(sentence)}"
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


def replay_frames(result: Sentence) -> list[str]:
    """One frame an iteration; the page scrubs through them without asking the server."""
    peak = max(max(step.multipliers.values(), default=0) for step in result.steps) or 1
    frames = []
    for step in result.steps:
        bars = "".join(
            f'<span class="multiplier {escape(key[:-2])}" style="--fill:{value / peak:.2f}">'
            f"λ {escape(key[:-2])} {value:.2f}</span>"
            for key, value in step.multipliers.items()
        )
        sentence = f'<div class="diff">{diff(result.candidates[0].text, step.text)}</div>'
        frames.append(f'<div class="step">{sentence}<div>{bars}</div></div>{_pushes(step)}')
    return frames


def lone_frame(result: Sentence, candidate: Candidate) -> str:
    note = span("a candidate found in this iteration", "caption")
    sentence = diff(result.candidates[0].text, candidate.text)
    return f'<div class="step"><div class="diff">{sentence}</div>{note}</div>'
