"""A file's throughput against a loop over `rewrite`, and its time and memory as it grows."""

import resource
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from .bench import Bench, Report

REQUEST = {"formality": 0.7}


def _time_file(bench: Bench, texts: list[str]) -> Report:
    with TemporaryDirectory() as folder:
        file, output = Path(folder, "in.txt"), Path(folder, "out.jsonl")
        file.write_text("\n".join(texts), "utf-8")
        began = time.perf_counter()
        summary = bench.rewriter.rewrite_file(file, output, REQUEST)
    return {
        "seconds": round(time.perf_counter() - began, 1),
        "satisfied": summary.satisfied,
        "peak memory, MB on Linux": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }


def report(bench: Bench) -> Report:
    """100 informal held-out sentences; the large file repeats them, and nothing is cached."""
    informal = [each.text for each in bench.examples("formal", "older", "positive")]
    small, large = (list(islice(cycle(informal), count)) for count in (100, bench.limit or 1000))
    bench.rewriter.rewrite("ok so this is just a quick warm-up", REQUEST)
    began = time.perf_counter()
    satisfied = sum(bench.rewriter.rewrite(text, REQUEST).satisfied for text in small)
    loop = time.perf_counter() - began
    batched = _time_file(bench, small)
    return {
        "loop, 100 rows": {"seconds": round(loop, 1), "satisfied": satisfied},
        "file, 100 rows": batched
        | {"times the loop's throughput": round(loop / batched["seconds"], 2)},
        f"large file, {len(large)} rows": _time_file(bench, large),
    }
