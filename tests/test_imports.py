"""Imports point one way: each part may import only itself and the parts listed before it."""

import ast
import re
from pathlib import Path

import pytest

CORE = Path(__file__).parents[1] / "mucoco_core"
ORDER = (
    "limits verbatim prose layout identity bounds archive request result files saved corpora "
    "pooling batching devices kernels packed pretrained lexicon spelling glossary french "
    "generators constraints arae models solvers planning running rewriter training evaluation "
    "commands cli __init__ __main__"
)
RANKS = {part: rank for rank, part in enumerate(ORDER.split())}


@pytest.mark.parametrize("part", RANKS)
def test_imports_point_one_way(part):
    for path in [*CORE.glob(f"{part}.py"), *CORE.glob(f"{part}/*.py")]:
        depth = len(path.relative_to(CORE).parts)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == depth:
                assert RANKS[node.module.split(".")[0]] < RANKS[part], f"{path}: {node.module}"
            elif isinstance(node, ast.Import | ast.ImportFrom):
                assert not {"gradio", "plotly", "demo", "mucoco_demo", "mucoco_core"} & set(
                    ast.unparse(node).replace(".", " ").split()
                )


def test_the_app_imports_no_recipe_or_judge():
    for path in (CORE.parent / "demo").glob("*.py"):
        assert not re.search(r"mucoco_core\.(training|evaluation)", path.read_text("utf-8")), path


def test_every_part_has_its_place():
    assert {
        path.relative_to(CORE).parts[0].removesuffix(".py") for path in CORE.rglob("*.py")
    } == set(RANKS)
