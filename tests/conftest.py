import os

import pytest

from mucoco_core import Rewriter
from mucoco_core.identity.syntax import load_parser


@pytest.fixture(scope="session")
def rewriter():
    return Rewriter.load("cpu")


@pytest.fixture(scope="session")
def formal_run(rewriter):
    return rewriter.rewrite("hey can u send Maria the 3 invoices asap, thx", {"formality": 0.7})


@pytest.fixture(scope="session")
def parser():
    try:
        return load_parser()
    except OSError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
