"""`mucoco-demo`: load the models, warm them and serve the page."""

import argparse
import os
import sys
from typing import TYPE_CHECKING, Any

from mucoco_core.commands.models import add_models, load

from .limits import MAX_SESSIONS, MAX_UPLOAD

if TYPE_CHECKING:
    import gradio as gr

    from .runner import Runner

GPU_SECONDS = 30


def load_runner(args: argparse.Namespace) -> "Runner":
    metered = os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "true")
    if metered:
        import spaces  # before torch starts CUDA
    import torch

    from .controls import Controls
    from .dials import AT_LEAST, add_classifier
    from .engine import make_engine
    from .jobs import Job
    from .runner import Runner

    if cores := os.environ.get("CPU_CORES"):
        torch.set_num_threads(int(cores))
    rewriter = load(args, lazy=False)
    for name, spec in args.classifier:
        add_classifier(name, spec)
    if metered:
        rewriter.models.load_now("translator", "xsim")  # or each forked run would load them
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


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mucoco-demo", description="Serve MuCoCO Studio.")
    add_models(parser)
    parser.add_argument("--record", action="store_true", help="regenerate the presets' recordings")
    return parser


def main() -> None:
    args = build_parser().parse_args()
    try:
        if args.record:
            from .presets import record

            record(load(args))
        else:
            serve(load_runner(args))
    except (ValueError, OSError) as error:
        sys.exit(f"mucoco-demo: {error}")
