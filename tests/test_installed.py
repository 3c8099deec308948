"""The installed package, run from another folder."""

import os
import socket
import subprocess
import sysconfig
from importlib.metadata import distributions
from pathlib import Path
from urllib.request import urlopen

import pytest
from support import unavailable

SCRIPTS = Path(sysconfig.get_path("scripts"))
ELSEWHERE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


@pytest.fixture(scope="module", autouse=True)
def installed():
    found = list(distributions(name="mucoco-studio", path=[sysconfig.get_path("purelib")]))
    if not found or "mucoco_core" not in (folders := {file.parts[0] for file in found[0].files}):
        unavailable("the package is not installed, or only as editable")
    return folders


def mucoco(folder, *arguments, **environment):
    command = [SCRIPTS / "mucoco", *arguments]
    return subprocess.run(
        command, cwd=folder, env=ELSEWHERE | environment, capture_output=True, text=True
    )


def test_only_the_two_packages_are_installed(installed):
    packages = {name for name in installed if "." not in name}
    assert packages == {"mucoco_core", "mucoco_demo"}


def test_the_command_finds_its_weights(tmp_path):
    done = mucoco(tmp_path, "rewrite", "thx for ur help", "--at-least", "formality=0.7")
    assert done.returncode == 0 and done.stderr.splitlines()[1:] == ["satisfied"]


def test_a_failed_download_names_the_model_and_the_remedy(tmp_path):
    empty = {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1", "MUCOCO_BASES": ""}
    done = mucoco(tmp_path, "score", "hello", **empty)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "MiniLM" in done.stderr and "mucoco download" in done.stderr


def test_the_app_serves_its_page_without_a_warning(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = ELSEWHERE | {"GRADIO_SERVER_PORT": str(port), "PYTHONUNBUFFERED": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(SCRIPTS / "mucoco-demo", cwd=tmp_path, env=environment, **pipes) as app:
        try:
            assert f"http://127.0.0.1:{port}" in app.stdout.readline()
            assert "MuCoCO Studio" in urlopen(f"http://127.0.0.1:{port}").read().decode()
        finally:
            app.kill()
        assert app.stderr.read() == ""
