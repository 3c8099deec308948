"""The app's one HTTP endpoint."""

from collections import deque
from typing import Any

import gradio as gr

from mucoco_core.limits import check_text

from .controls import Controls
from .engine import Engine
from .jobs import Job, Progress


def _refuse_early(text: object, *others: object) -> tuple[Any, ...]:
    """An oversized text does not wait in the queue to be refused."""
    try:
        verdict = gr.validate(bool(check_text(text)), "")
    except ValueError as error:
        verdict = gr.validate(False, str(error))
    return verdict, *(gr.validate(True, "") for _ in others)


def publish(page: gr.Blocks, engine: Engine) -> None:
    def rewrite(
        text: str,
        at_least: dict[str, float] | None = None,
        at_most: dict[str, float] | None = None,
        solver: str = "guided",
        seed: int = 0,
        keep: list[str] | None = None,
        keep_words: list[str] | None = None,
        translate: bool = False,
    ) -> dict[str, Any]:
        """Rewrite text to meet thresholds. Returns what `mucoco rewrite --json` prints."""
        arguments: dict[str, Any] = {"at_least": at_least, "at_most": at_most}
        arguments |= {"keep": keep, "keep_words": keep_words, "translate": translate}
        try:
            controls = Controls(check_text(text), solver=solver, seed=seed)
            (last,) = deque(engine(Job("rewrite", controls, arguments=arguments)), maxlen=1)
            assert isinstance(last, Progress)
            return last.result.to_dict()
        except (ValueError, OSError) as error:
            raise gr.Error(str(error), print_exception=False) from None

    endpoint = gr.api(rewrite, api_name="rewrite", concurrency_id="models")
    page.fns[endpoint["id"]].validator = _refuse_early
