"""The pages in Chromium, on a desk and on a phone. Screenshots go to $BATTLESIM_SCREENSHOTS."""

import os
import re
import shutil
from pathlib import Path

import pytest

import simcli

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# In pixels on the screen: in the page, in its boards and in the charts that are images.
SMALLEST_TEXT = """Math.min(
  ...[...document.querySelectorAll("body :not(script)")].map(each =>
    parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1)
  ),
  ...[...document.images].flatMap(image => {
    const svg = atob(image.currentSrc.split(",")[1]);
    const scale = image.getBoundingClientRect().width / svg.match(/viewBox="0 0 (\\S+)/)[1];
    return [...svg.matchAll(/font-size="(.*?)"/g)].map(size => size[1] * scale + 0.05);
  }),
)"""

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs chromium")]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND"
        yield (chromium := playwright.chromium.launch(executable_path=CHROMIUM, args=[offline]))
        chromium.close()


@pytest.fixture(params=[1280, 390, 320], ids=["desk", "phone", "small phone"])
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
    for image in tab.locator("img").all():
        assert image.bounding_box()["width"] <= request.param
    assert request.param > 400 or tab.evaluate(SMALLEST_TEXT) >= 12
    assert set(events) == {alone.as_uri()}
    tab.close()


def test_the_standings_lead_and_a_duel_steps_on_two_seas(marked, opened):
    tab = opened(simcli.report(marked))
    assert tab.locator("h1").inner_text().endswith("<b>term & co")
    assert tab.locator("h2").first.inner_text() == "Standings"
    assert tab.locator("tr").nth(1).bounding_box()["y"] < 740
    for heading in ("Strategy" if marked.kind == "run" else "Player", "Win rate"):
        box = tab.get_by_role("columnheader", name=heading).bounding_box()
        assert box["x"] + box["width"] <= tab.viewport_size["width"]
    explained = tab.locator(".columns dt").all_text_contents()
    assert set(tab.locator("th:not(.pinned)").all_text_contents()) == set(explained)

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
    for pressed, count in (("ArrowRight", 1), ("Alt+ArrowRight", 1), ("ArrowLeft", 0)):
        tab.keyboard.press(pressed)  # nothing has the focus yet
        assert marks.count() == count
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
    tab.keyboard.press("ArrowRight")
    assert marks.count() == 40
    tab.goto("about:blank")
    tab.go_back()
    tab.wait_for_timeout(100)  # a browser restores a form after it has loaded
    assert marks.count() == int(tab.get_by_role("slider").input_value())


def test_a_salvo_is_one_step(opened):
    run = simcli.contest(strategy=["hard", "hunt"], firing="salvo", series=1, duels=1)
    tab = opened(simcli.report(run, "page.html"))
    tab.keyboard.press("ArrowRight")
    assert tab.locator("[data-answer].latest:visible").count() == 5
    assert tab.locator("output").inner_text().count(",") == 5


def test_a_long_name_stays_in_view_among_all_the_columns(opened):
    name = "Wolfgang_Amadeus_Mozart.second-attempt.mended"
    tab = opened(simcli.report(simcli.run(strategy=[f"{name}=hard", "hunt"], games=4), "page.html"))
    width, table = tab.viewport_size["width"], tab.locator(".table").first
    assert table.evaluate("table => table.scrollWidth == table.clientWidth")
    assert table.get_by_text("Median").is_visible() == (width > 400)
    if width < 400:
        tab.get_by_label("Show all columns").first.check()
        table.evaluate("table => table.scrollLeft = 1000")
    assert table.get_by_text("Median").is_visible()
    for text in (name, "Win rate"):
        box = table.get_by_text(text).bounding_box()
        assert 0 <= box["x"] <= width - box["width"]


def test_a_bots_page_shows_its_fault_as_text_and_its_games_step(marked, opened):
    tab = opened(simcli.report(marked).parent / "bots/rash.html")
    assert tab.locator(".code").inner_text().startswith('return {}["</script><img src=x')
    faulted, worst = tab.locator(".stepper").all()
    assert faulted.locator("[data-answer]:visible").count() == 20
    shots = worst.locator("[data-answer]:visible").count()
    worst.get_by_role("button", name="Back").click()
    assert worst.locator("[data-answer]:visible").count() == shots - 1
    assert faulted.locator("[data-answer]:visible").count() == 20
    faulted.evaluate("game => game.scrollIntoView({block: 'end'})")
    tab.keyboard.press("ArrowLeft")
    assert faulted.locator("[data-answer]:visible").count() == 19
