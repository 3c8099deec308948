"""`mucoco-demo`: load the models, warm them and serve the page."""

import argparse
import os
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import gradio as gr

    from .runner import Runner

GPU_SECONDS = 30
MAX_SESSIONS = 300
MAX_UPLOAD = "5mb"


def load_runner(device: str) -> "Runner":
    metered = os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "true")
    if metered:
        import spaces  # before torch starts CUDA
    import torch

    from mucoco_core import Rewriter

    from .controls import AT_LEAST, Controls
    from .engine import Job, make_engine
    from .runner import Runner

    if cores := os.environ.get("CPU_CORES"):
        torch.set_num_threads(int(cores))
    rewriter = Rewriter.load(device)
    if metered:
        return Runner(make_engine(rewriter, spaces.GPU(duration=GPU_SECONDS)), metered)
    engine = make_engine(rewriter)
    list(engine(Job("rewrite", Controls("ok so just a warm-up", AT_LEAST, 0.99, iterations=3))))
    return Runner(engine, metered)


def serve(runner: "Runner", **options: Any) -> "gr.Blocks":
    import gradio as gr

    from .page import PLOTLY, STATIC
    from .wiring import build

    gr.set_static_paths([PLOTLY])
    fonts: dict[str, Any] = {"font": ["system-ui", "sans-serif"], "font_mono": ["monospace"]}
    page = build(runner)
    page.launch(
        theme=gr.themes.Base(primary_hue="sky", neutral_hue="slate", **fonts),
        css_paths=STATIC / "style.css",
        ssr_mode=False,
        max_file_size=MAX_UPLOAD,
        state_session_capacity=MAX_SESSIONS,
        footer_links=["api"],
        **options,
    )
    return page


def main() -> None:
    parser = argparse.ArgumentParser(prog="mucoco-demo", description="Serve MuCoCO Studio.")
    parser.add_argument("--device", default="auto", help="auto, cpu, mps, cuda or cuda:N")
    parser.add_argument("--record", action="store_true", help="regenerate the presets' recordings")
    args = parser.parse_args()
    try:
        if args.record:
            from mucoco_core import Rewriter

            from .presets import record

            record(Rewriter.load(args.device))
        else:
            serve(load_runner(args.device))
    except (ValueError, OSError) as error:
        sys.exit(f"mucoco-demo: {error}")
