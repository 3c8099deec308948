"""French to English on DiaBLa: beam search, FUDGE and each set of constraints."""

from sacrebleu.metrics import BLEU, CHRF

from ..bounds import Bound
from ..layout import replace_spans
from ..result import Paragraph, Result
from ..solvers.guided import guided
from ..solvers.sampling import fudge
from .bench import Bench, Report
from .intervals import interval, percent

FORMAL = Bound("formality", 1, 0.5)
CLOSE = Bound("similarity", 1, 0.85)
SYSTEMS = {
    "FUDGE": (fudge, [FORMAL]),
    "XSIM": (guided, [CLOSE]),
    "formality": (guided, [FORMAL]),  # with the default floor on XSIM
    "formality and XSIM": (guided, [FORMAL, CLOSE]),
}


def _beam_search(result: Result) -> str:
    plain = [each.candidates[0].text for each in result.sentences]
    if isinstance(result, Paragraph):
        return replace_spans(result.source, result.spans, plain)
    return plain[0]


def report(bench: Bench) -> Report:
    """DiaBLa has no dev set, so settings are tuned on Tatoeba's."""
    rows = bench.cut(
        bench.table("diabla_fr_en/test" if bench.split == "test" else "tatoeba_fr_en/dev")
    )
    references = [row["en"].replace("’", "'") for row in rows]

    def judge(texts: list[str]) -> Report:
        def corpus(metric: BLEU | CHRF) -> str:
            counts = metric._extract_corpus_statistics(texts, [references])
            return interval(
                lambda at: metric._aggregate_and_compute([counts[i] for i in at]).score, len(texts)
            )

        return {
            "BLEU": corpus(BLEU()),
            "chrF": corpus(CHRF()),
            "formal %": percent(not FORMAL.shortfall(bench.rewriter.score(t)) for t in texts),
            "formal by the judge %": percent(bench.judges.formality(texts) > 0),
        }

    report = {}
    for name, (solver, bounds) in SYSTEMS.items():
        requests = [(row["fr"], bounds) for row in rows]
        runs = bench.solve(requests, f"translation-{name}", solver, translate=True)
        report[name] = runs.summary() | judge(runs.texts)
    return {"beam search": judge([_beam_search(each) for each in runs.results])} | report
