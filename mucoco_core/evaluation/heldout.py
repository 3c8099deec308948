"""The held-out inputs, each with one moderate threshold."""

from .bench import GOALS, Bench, Report, Runs, moderate


def report(bench: Bench) -> Report:
    runs = {}
    for goal in GOALS:
        requests = bench.open_requests(
            [(each.text, moderate(goal)) for each in bench.examples(goal)]
        )
        runs[goal] = bench.solve(requests, f"heldout-{goal}")
    results = [result for each in runs.values() for result in each.results]
    seconds = sum(each.seconds * len(each.results) for each in runs.values()) / len(results)
    return {goal: each.summary() for goal, each in (runs | {"all": Runs(results, seconds)}).items()}
