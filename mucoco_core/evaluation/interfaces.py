"""Stopwatches for each interface. The page and its endpoint need a clone and Chromium."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from gradio_client import Client
from playwright.sync_api import sync_playwright

TIMEOUT_MS, POLL_MS = 300_000, 20
SHOWS = """([part, text]) => [...document.querySelectorAll(part)].some(
    (each) => each.checkVisibility() && each.textContent.includes(text))"""


def seconds(run: Callable[..., object], *arguments: Any, **options: Any) -> float:
    began = time.perf_counter()
    run(*arguments, **options)
    return round(time.perf_counter() - began, 2)


def command_seconds(arguments: list[str], text: str) -> float:
    """Start-up included."""
    command = [sys.executable, "-m", "mucoco_core", *arguments, "--", text]
    return seconds(subprocess.run, command, check=True, capture_output=True)


class Studio:
    def __init__(self, page: Any, address: str) -> None:
        self.page, self.address = page, address
        page.set_default_timeout(TIMEOUT_MS)

    def open(self, text: str, settings: dict[str, Any]) -> None:
        """Open a link, whose run warms up the models that the settings need."""
        self.page.goto(f"{self.address}?{urlencode(settings | {'text': text})}")
        self.page.locator("#card .status:not(.busy)", has_text=" candidates, ").wait_for()

    def rewrite_seconds(self, text: str) -> float:
        self.page.locator("#text textarea").fill(text)
        return self.button_seconds("Rewrite")

    def endpoint_seconds(self, text: str, at_least: dict[str, float]) -> float:
        client = Client(self.address, verbose=False)
        return seconds(client.predict, text, at_least, api_name="/rewrite")

    def button_seconds(self, button: str) -> float:
        """From the click until the card shows the finished search."""
        return seconds(self._press, button, ["#card .busy", ""], ["#card .status:not(.busy)", ""])

    def table_seconds(self, tab: str, button: str) -> float:
        self.page.get_by_role("tab", name=tab).click()
        self.page.get_by_role("button", name=button).wait_for()
        return seconds(self._press, button, [".status", "Done."])

    def _press(self, button: str, *states: list[str]) -> None:
        self.page.get_by_role("button", name=button, exact=True).click()
        for state in states:  # a locator would look only every half second
            self.page.wait_for_function(SHOWS, arg=state, polling=POLL_MS)


@contextmanager
def open_studio(*arguments: str) -> Iterator[Studio]:
    command = [sys.executable, "-u", "app.py", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
        try:
            address = next(line for line in app.stdout or () if "http://" in line).split()[-1]
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                yield Studio(browser.new_page(viewport={"width": 1280, "height": 720}), address)
        finally:
            app.terminate()
