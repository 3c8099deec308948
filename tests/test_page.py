"""The page in a real browser, on the real models."""

import csv
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError, ValidationError
from playwright.sync_api import expect, sync_playwright
from support import CHAT, ORDINARY, SST2, unavailable

from demo.controls import Controls
from demo.dials import DIALS, add_classifier
from demo.engine import make_engine
from demo.launch import serve
from demo.presets import PRESETS, recording
from demo.runner import Runner
from mucoco_core import Rewriter
from mucoco_core.saved import load_run

expect.set_options(timeout=60_000)


class Studio:
    """A served page that records its jobs, and which of them are still running."""

    def __init__(self, rewriter):
        self.jobs, self.running, self.engine = [], [], make_engine(rewriter)
        self.page = serve(Runner(self.run, metered=False), prevent_thread_lock=True, quiet=True)

    def run(self, job):
        self.jobs.append(job)
        self.running.append(job)
        try:
            yield from self.engine(job)
        finally:
            self.running.remove(job)

    def falls_idle(self, seconds):
        deadline = time.time() + seconds
        while self.running and time.time() < deadline:
            time.sleep(0.1)
        return not self.running


@pytest.fixture(scope="module")
def studio(rewriter):
    studio = Studio(rewriter)
    yield studio
    studio.page.close()


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not path:
        unavailable("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, studio):
    """Opens pages, and fails on any script error or request to another host."""
    context, problems = browser.new_context(viewport={"width": 1280, "height": 720}), []
    home = studio.page.local_url
    context.on("weberror", lambda error: problems.append(error.error))
    context.on(
        "request", lambda r: r.url.startswith((home, "blob:", "data:")) or problems.append(r.url)
    )

    def visit(link=home):
        page = context.new_page()
        page.goto(link)
        expect(page.locator("#front .scatterlayer .point").first).to_be_visible()
        return page

    yield visit
    context.close()
    assert not problems


def rewrite_of(page):
    return page.locator("#card .rewrite")


def ask(page, text):
    page.locator("#text textarea").fill(text)
    page.get_by_role("button", name="Rewrite", exact=True).click()


def set_slider(page, name, value):
    page.locator(f"#slider-{name} input[type=number]").fill(str(value))


def finished(page):
    expect(page.locator("#card .status:not(.busy)")).to_contain_text(" candidates, ")


def reveal(page, opener, part):
    """A frame after a tab or accordion first opens, Gradio resets its inputs. Let that pass."""
    opener.click()
    expect(part).to_be_visible()
    for _ in range(20):
        page.evaluate("new Promise(requestAnimationFrame)")
    return part


def plotted(page, name):
    page.evaluate("new Promise(requestAnimationFrame)")
    expect(page.locator(f"#{name} .plot[aria-busy]")).to_have_count(0)
    return page.evaluate(
        f"(({{data, layout}}) => ({{data, layout}}))(document.querySelector('#{name} .plot'))"
    )


def slow_link(studio):
    controls = Controls(" ".join([CHAT] * 3), "at least", 0.99, solver="simplex", iterations=300)
    return f"{studio.page.local_url}?{controls.query()}"


def test_it_opens_on_a_labelled_recording_that_fits_the_screen(visit):
    page = visit()
    expect(rewrite_of(page)).to_have_text(recording(next(iter(PRESETS))).text)
    expect(page.locator("#card .badge")).to_have_text("Recording")
    for part in ("#text", "#slider-formality", "#slider-similarity", "#card", "#trace", "#front"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_a_rewrite_draws_the_real_search(visit, rewriter):
    page, controls = visit(), Controls.of(recording(next(iter(PRESETS))))
    ask(page, CHAT)
    finished(page)
    result = rewriter.rewrite(CHAT, *controls.request)
    expect(rewrite_of(page)).to_have_text(result.text)
    expect(page.locator("#card .badge")).to_have_count(0)
    expect(page.locator("#card .chip.missed")).to_have_count(len(result.missed))
    assert plotted(page, "trace")["data"][0]["y"] == [s.scores["formality"] for s in result.steps]
    assert sum(len(t["x"]) for t in plotted(page, "front")["data"][:2]) == len(result.candidates)


def test_a_slider_repicks_without_a_model_and_then_searches_on(visit, studio):
    page, opening, jobs = visit(), recording(next(iter(PRESETS))), len(studio.jobs)
    at_least, _ = Controls.of(opening).request
    set_slider(page, "formality", 0.3)
    expect(page.locator("#card .chip").first).to_contain_text("≥ 0.3")
    page.locator("#slider-formality input[type=range]").press("ArrowRight")
    expect(page.locator("#card .chip").first).to_contain_text("≥ 0.31")
    expect(rewrite_of(page)).to_have_text(opening.pick(at_least | {"formality": 0.31}).text)
    assert plotted(page, "front")["layout"]["shapes"][0]["y0"] == 0.31
    assert len(studio.jobs) == jobs

    set_slider(page, "sentiment", 4.6)
    expect(page.locator("#mode-sentiment .selected")).to_have_text("at least")
    finished(page)
    assert studio.jobs[jobs].resume.candidates == opening.candidates


def test_exploring_selecting_and_scrubbing(visit):
    page, opening = visit(), recording(next(iter(PRESETS)))
    at = next(at for at, step in enumerate(opening.steps) if step.pushes)
    page.get_by_label("Iteration", exact=True).fill(str(at))
    expect(page.locator("#replay output")).to_have_text(
        f"iteration {at} of {len(opening.steps) - 1}"
    )
    expect(page.locator("#replay ins").first).to_be_visible()
    expect(page.locator("#replay .pushes").first).to_contain_text(opening.steps[at].text)

    page.get_by_label("Vertical axis").click()
    page.get_by_role("option", name="Age").click()
    expect(page.locator("#front .ytitle")).to_have_text("Age")
    page.get_by_role("button", name="Explore the front").click()
    finished(page)
    assert sum(len(t["x"]) for t in plotted(page, "front")["data"][:2]) > len(opening.candidates)

    front = plotted(page, "front")["data"][2]
    assert front["x"] == sorted(front["x"]) and front["y"] == sorted(front["y"], reverse=True)

    box = page.locator("#front .trace").last.locator(".point").bounding_box()
    source = page.locator("#front .trace").nth(-2).locator(".point").bounding_box()
    assert box != source
    page.mouse.move(source["x"] + source["width"] / 2, source["y"] + source["height"] / 2, steps=3)
    expect(page.locator("#front .hovertext")).to_contain_text(opening.source[:12])
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#card .verdict")).to_have_text("Selected candidate")
    expect(rewrite_of(page)).to_have_text(opening.source)
    expect(page.locator("#replay .diff")).to_have_text(opening.source)


def test_presets_and_the_impossible_request(visit):
    page = visit()
    page.get_by_role("button", name=PRESETS["impossible"].title).click()
    expect(page.locator("#text textarea")).to_have_value(PRESETS["impossible"].text)
    expect(page.locator("#card .verdict")).to_contain_text("Not satisfied")
    page.wait_for_timeout(500)
    expect(page.locator("#card .badge")).to_have_text("Recording")


def test_compare_and_grid(visit):
    page = visit()
    page.locator("#text textarea").fill("the tea was gross")
    for tab, button, cells in (("Compare", "Compare decoders", 5), ("Grid", "Fill the grid", 8)):
        page.get_by_role("tab", name=tab).click()
        page.get_by_role("button", name=button).click()
        expect(page.locator(f"#{tab.lower()} .status")).to_have_text("Done.", timeout=180_000)
        expect(page.locator(f"#{tab.lower()} .cell .seconds")).to_have_count(cells)
    assert len(set(page.locator("#grid .rewrite").all_inner_texts())) >= 6


def test_save_open_export_and_link(visit, tmp_path):
    page, flip = visit(), recording("flip")
    page.get_by_role("button", name=PRESETS["flip"].title).click()
    expect(rewrite_of(page)).to_have_text(flip.text)
    for button, name in (("Save run", "run.json"), ("Export CSV", "run.csv")):
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        download.value.save_as(tmp_path / name)
    assert load_run((tmp_path / "run.json").read_bytes()) == flip
    rows = csv.DictReader((tmp_path / "run.csv").read_text("utf-8-sig").splitlines())
    assert [row["text"] for row in rows] == [each.text for each in flip.candidates]

    page.get_by_role("button", name="Copy link").click()
    linked = visit(page.get_by_label("Link", exact=True).input_value())
    expect(linked.locator("#text textarea")).to_have_value(flip.source)
    expect(linked.locator("#mode-sentiment .selected")).to_have_text("at least")
    finished(linked)

    linked.locator("#files input[type=file]").set_input_files(tmp_path / "run.json")
    expect(linked.locator("#card .badge")).to_have_text("Recording, from a file")
    expect(rewrite_of(linked)).to_have_text(flip.text)


def test_stop_replace_and_close(visit, studio):
    for leave in ("stop", "replace", "close"):
        page = visit(slow_link(studio))
        expect(page.locator("#card .status.busy")).to_contain_text("candidates")
        if leave == "stop":
            page.get_by_role("button", name="Stop").click()
            expect(page.locator("#card .status")).to_have_text("Stopped.")
        elif leave == "replace":
            page.get_by_role("button", name=PRESETS["flip"].title).click()
            expect(rewrite_of(page)).to_have_text(recording("flip").text)
        else:
            page.close()
        assert studio.falls_idle(seconds=20)
        if leave == "replace":
            expect(rewrite_of(page)).to_have_text(recording("flip").text)


def test_text_stays_text_and_stays_private(visit):
    page, text = visit(), "<img src=x onerror=boom()> ${1+1} <a href='/x'>{{hi}}</a>"
    ask(page, "")
    expect(page.get_by_text("The text is empty")).to_be_visible()
    ask(page, text)
    finished(page)
    page.get_by_label("Iteration", exact=True).fill("0")
    expect(page.locator("#replay .diff")).to_have_text(text)
    expect(page.locator(".view img, .view a")).to_have_count(0)
    assert "boom" not in visit().content()


def test_the_api_answers_visitors_at_once(studio, formal_run):
    def call(text):
        client = Client(studio.page.local_url, verbose=False, analytics_enabled=False)
        return client.predict(text, {"formality": 0.7}, api_name="/rewrite")

    texts = [formal_run.source] + [f"im in room {n} rn" for n in range(11, 20)]
    with ThreadPoolExecutor(len(texts)) as pool:
        answers = list(pool.map(call, texts))
    assert [answer["source"] for answer in answers] == texts
    assert answers[0]["text"] == formal_run.text
    assert list(studio.page.get_api_info()["named_endpoints"]) == ["/rewrite"]
    with pytest.raises(ValidationError, match="too long"):
        call("word " * 2001)
    with pytest.raises(AppError, match="not 201"):
        call("Go home. " * 201)


def test_the_queue_cannot_be_skipped(studio):
    body = json.dumps({"data": ["hi", None, None, "guided", 0, None, None, False]}).encode()
    address = f"{studio.page.local_url}gradio_api/run/rewrite"
    with pytest.raises(HTTPError, match="404"):
        urlopen(Request(address, body, {"Content-Type": "application/json"}))


def test_ordinary_text_keeps_what_it_must(visit):
    page = visit()
    ask(page, "\n".join(ORDINARY))
    finished(page)
    lines = rewrite_of(page).text_content().split("\n")
    for line, intact in zip(lines, ORDINARY.values(), strict=True):
        assert all(part in line for part in intact)


def test_an_oversized_file_is_refused(visit, tmp_path):
    (file := tmp_path / "run.json").write_text(" " * 6_000_000)
    page = visit()
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("maximum allowed size")).to_be_visible()


def test_dragging_ends_on_the_final_value_and_zoom_is_kept(visit):
    page = visit()

    def drag(selector, start, end):
        box = page.locator(selector).bounding_box()
        for (across, down), press in ((start, page.mouse.down), (end, page.mouse.up)):
            page.mouse.move(
                box["x"] + across * box["width"], box["y"] + down * box["height"], steps=12
            )
            press()

    whole = plotted(page, "front")["layout"]["xaxis"]["range"]
    drag("#front .nsewdrag", (0.2, 0.3), (0.7, 0.8))
    page.wait_for_function(
        f"document.querySelector('#front .plot').layout.xaxis.range[0] > {whole[0]}"
    )
    zoomed = plotted(page, "front")["layout"]["xaxis"]["range"]
    drag("#slider-age input[type=range]", (0.7, 0.5), (1.0, 0.5))
    expect(page.locator("#card .chips")).to_contain_text("missed ≥ 1")
    finished(page)
    assert plotted(page, "front")["layout"]["xaxis"]["range"] == zoomed
    page.locator("#front .nsewdrag").dblclick(position={"x": 15, "y": 200}, force=True)
    page.wait_for_function(
        f"document.querySelector('#front .plot').layout.xaxis.range[0] < {zoomed[0]}"
    )


def test_a_full_queue_gives_a_polite_answer(visit, studio, monkeypatch):
    page = visit()
    monkeypatch.setattr(studio.page._queue, "max_size", 0)
    ask(page, CHAT)
    expect(page.locator("#notice")).to_contain_text("busy with other visitors")
    monkeypatch.undo()
    ask(page, CHAT)
    finished(page)


def test_a_paragraph_keeps_its_layout_and_shows_any_sentence(visit):
    page = visit()
    ask(page, "thx for the pics!\n\n- cant wait to see u\n- merci pour le café, à demain")
    finished(page)
    expect(page.locator("#card .verdict")).to_have_text("1 of 3 sentences missed")
    assert rewrite_of(page).text_content().count("\n- ") == 2
    first = plotted(page, "trace")["data"][0]["y"]
    page.locator("#card .sentence.missed").click()
    expect(page.locator("#card .chips")).to_contain_text("does not read as English")
    expect(page.locator("#replay .diff")).to_have_text("merci pour le café, à demain")
    assert plotted(page, "trace")["data"][0]["y"] != first


def test_translation(visit):
    page = visit()
    page.get_by_label("Language of the text").click()
    page.get_by_role("option", name="From French").click()
    ask(page, "Je peux pas ouvrir la fenêtre.")
    finished(page)
    expect(rewrite_of(page)).to_contain_text("window")
    expect(page.locator("#card .verdict")).to_have_text("All thresholds met")


def test_a_checkbox_keeps_identity_and_the_two_papers_flip(visit, parser):
    page = visit()
    keeping = page.get_by_role("button", name="Keep from the source")
    reveal(page, keeping, page.get_by_label("Pronoun")).check()
    finished(page)
    expect(page.locator("#card .chips")).to_contain_text("Pronoun kept")
    flip = page.get_by_role("button", name="Flip it")
    reveal(page, page.get_by_role("tab", name="Two papers"), flip)
    page.locator("#duel-text").get_by_role("textbox").fill("The kumquatade was awful.")
    flip.click()
    expect(page.locator("#duel .status")).to_have_text("Done.")
    expect(page.locator("#duel .chip.met, #duel .chip.missed")).to_have_count(18)
    expect(page.locator("#duel .cell").first).to_contain_text("vocabulary: kumquatade")


def test_a_classifier_named_at_launch_gets_a_slider(browser, request):
    spec = f"{SST2}:POSITIVE"
    add_classifier("upbeat", spec)
    request.addfinalizer(lambda: DIALS.pop("upbeat"))
    studio = Studio(Rewriter.load("cpu", constraints={"upbeat": spec}))
    request.addfinalizer(studio.page.close)
    page = browser.new_page()
    page.goto(studio.page.local_url)
    expect(page.locator("#front .scatterlayer .point").first).to_be_visible()
    page.get_by_role("button", name=PRESETS["flip"].title).click()
    expect(rewrite_of(page)).to_have_text(recording("flip").text)
    set_slider(page, "upbeat", 0.9)
    finished(page)
    expect(page.locator("#card .chip.met", has_text="Upbeat")).to_contain_text("≥ 0.9")
    page.close()


def test_no_file_outside_the_static_ones_is_served(studio):
    home = studio.page.local_url
    assert home.startswith("http://127.0.0.1:")
    for path in (__file__, "README.md", "demo/page.py"):
        with pytest.raises(HTTPError, match="403"):
            urlopen(f"{home}gradio_api/file={path}")
