import pytest
import torch
from support import CHAT, unavailable

from mucoco_core import Rewriter
from mucoco_core.identity.syntax import load_parser


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")


@pytest.fixture(scope="session")
def rewriter():
    return Rewriter.load("cpu")


@pytest.fixture(scope="session")
def formal_run(rewriter):
    return rewriter.rewrite(CHAT, {"formality": 0.7})


@pytest.fixture(scope="session")
def parser():
    try:
        return load_parser()
    except OSError as error:
        unavailable(str(error))
