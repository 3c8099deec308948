"""Formality and age rewrites under independent judges, on real sentences and on our own."""

from .bench import Bench, Report, Task, moderate
from .intervals import percent


def _real(bench: Bench, goal: str) -> list[Task]:
    """Answers and e-mail that the crowd rated on the far side. Even rows tune, odd rows test."""
    sign = 1 if goal == "formal" else -1
    rows = bench.table("formality_pt16/dev")[bench.split == "test" :: 2]
    return [
        (row["text"], moderate(goal))
        for row in rows
        if row["domain"] in ("answers", "email")
        and sign * float(row["score"]) <= -0.5
        and len(row["text"].split()) >= 3
    ]


def _judge(bench: Bench, name: str, requests: list[Task]) -> Report:
    runs, judges = bench.solve(bench.open_requests(requests), name), bench.judges
    (bound,) = requests[0][1]
    judge = judges.formality if bound.name == "formality" else judges.older
    moves = bound.sign * (judge(runs.texts) - judge(runs.sources))
    return runs.summary() | {
        "judge sees the move %": percent(moves > 0),
        "judge's mean move": round(float(moves.mean()), 2),
        "content lost %": percent(~judges.entails(runs.texts, runs.sources)),
        "content invented %": percent(~judges.entails(runs.sources, runs.texts)),
    }


def report(bench: Bench) -> Report:
    sets = {f"real-{goal}": _real(bench, goal) for goal in ("formal", "informal")}
    for goal in ("formal", "informal", "older", "younger"):
        sets[f"own-{goal}"] = [(each.text, moderate(goal)) for each in bench.examples(goal)]
    return {name: _judge(bench, name, requests) for name, requests in sets.items()}
