"""The pages in Chromium, on a desk and on a phone. Screenshots go to $BATTLESIM_SCREENSHOTS."""

import os
import re
import shutil
from pathlib import Path

import pytest

import simcli

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs chromium")]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND"
        yield (chromium := playwright.chromium.launch(executable_path=CHROMIUM, args=[offline]))
        chromium.close()


@pytest.fixture(params=[1100, 360], ids=["desk", "phone"])
def opened(request, browser):
    """Opens a page that lies alone in its folder. It must fit, fetch nothing and cause no error."""
    tab, events = browser.new_page(viewport={"width": request.param, "height": 740}), []
    tab.on("request", lambda sent: sent.url.startswith("data:") or events.append(sent.url))
    for event in ("console", "pageerror", "dialog"):
        tab.on(event, events.append)
    alone = Path("alone.html").absolute()

    def open_page(path):
        shutil.copy(path, alone)
        tab.goto(alone.as_uri())
        return tab

    yield open_page
    if folder := os.environ.get("BATTLESIM_SCREENSHOTS"):
        tab.screenshot(path=Path(folder, f"{request.node.name}.png"), full_page=True)
    assert tab.evaluate("document.documentElement.scrollWidth") <= request.param
    assert tab.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    for image in tab.locator("img").all():  # it fits, and not by shrinking its type
        natural = image.evaluate("image => image.naturalWidth")
        assert 0.85 * natural < image.bounding_box()["width"] <= request.param
    assert events == [alone.as_uri()]
    tab.close()


def test_the_standings_lead_and_a_duel_steps_on_two_seas(marked, opened):
    tab = opened(simcli.report(marked))
    assert tab.locator("h1").inner_text().endswith("<b>term & co")
    assert tab.locator("h2").first.inner_text() == "Standings"
    assert tab.locator("tr").nth(1).bounding_box()["y"] < 740
    left, right = (sea.bounding_box() for sea in tab.locator(".seas svg").all())
    assert left["y"] == pytest.approx(right["y"], abs=1)
    assert 150 < left["width"] <= right["x"] - left["x"]

    told, marks = tab.locator("output"), tab.locator("[data-answer]:visible")
    names = [
        text.removeprefix("Shots of ") for text in tab.locator(".seas figcaption").all_inner_texts()
    ]
    which = dict(zip(("strategy", "vs"), names, strict=True))
    key, about = (
        "game" if marked.kind == "run" else "duel",
        tab.locator("h2:has-text('A duel') + p"),
    )
    which[key] = int(re.search(rf"{key}s? (\d+)", about.inner_text(), re.IGNORECASE)[1])
    shots = simcli.replay(marked, **which)
    assert marks.count() == 0
    for number, shot in enumerate(shots.head(3).itertuples(), 1):
        tab.get_by_role("button", name="Next").click()
        assert f"{shot.strategy}: {shot.cell} {shot.answer}" in told.inner_text()
        assert marks.count() == number
    tab.keyboard.press("ArrowLeft")
    assert marks.count() == 2
    tab.get_by_role("button", name="End").click()
    assert marks.count() == len(shots)
    assert " wins" in told.inner_text()
    tab.get_by_role("slider").fill("39")
    assert marks.count() == 39


def test_a_bots_page_shows_its_fault_as_text_and_its_games_step(marked, opened):
    tab = opened(simcli.report(marked).parent / "bots/rash.html")
    assert tab.locator(".code").inner_text().startswith('return {}["</script><img src=x')
    faulted, worst = tab.locator(".stepper").all()
    assert faulted.locator("[data-answer]:visible").count() == 20
    shots = worst.locator("[data-answer]:visible").count()
    worst.get_by_role("button", name="Back").click()
    assert worst.locator("[data-answer]:visible").count() == shots - 1
    assert faulted.locator("[data-answer]:visible").count() == 20
