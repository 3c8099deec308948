import pytest

from mucoco_core import Rewriter


@pytest.fixture(scope="session")
def rewriter():
    return Rewriter.load("cpu")


@pytest.fixture(scope="session")
def formal_run(rewriter):
    return rewriter.rewrite("hey can u send Maria the 3 invoices asap, thx", {"formality": 0.7})
