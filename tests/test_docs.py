import re
import shlex
from pathlib import Path

import pytest

from mucoco_core import Rewriter
from mucoco_core.cli import build_parser
from mucoco_core.pretrained import BASES

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)


@pytest.mark.parametrize(
    "page", [path for path in PAGES if "```python" in PAGES[path]], ids=lambda path: path.name
)
def test_the_python_examples_run(page, rewriter, parser, monkeypatch, tmp_path, capsys):
    load, names = Rewriter.load, {}
    monkeypatch.setattr(Rewriter, "load", lambda **own: load("cpu", **own) if own else rewriter)
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL):
        exec(example, names)
    assert capsys.readouterr().out


@each_page
def test_commands_parse_and_links_lead_somewhere(page):
    for command in re.findall(r"^mucoco (.*)", PAGES[page], re.MULTILINE):
        assert build_parser().parse_args(shlex.split(command, comments=True)).run
    for link in re.findall(r"\]\((?!http)([^)#]+)", PAGES[page]):
        assert (page.parent / link).exists(), link


def test_the_space_preloads_every_base_model():
    front_matter = PAGES[ROOT / "README.md"].split("---")[1]
    assert all(model in front_matter for model in BASES)
    assert len(re.search("short_description: (.*)", front_matter)[1]) <= 60
