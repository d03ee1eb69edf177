"""The decks: read from the back row, driven by a clicker, and printed."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from tools import ROOT

DECKS = sorted(path.stem for path in ROOT.glob("book/[0-9][0-9]-*.ipynb"))
SLIDE_FAULTS = Path(__file__).with_name("slide_faults.js").read_text(encoding="utf-8")
HALL, OLD_PROJECTOR = {"width": 1920, "height": 1080}, {"width": 1024, "height": 768}


@pytest.fixture
def open_deck(site, new_page):
    """Open a deck from its file. An error, or a request beyond the site, fails the test."""
    faults = []

    def open_it(name, folder=site, viewport=HALL):
        page = new_page(viewport=viewport, reduced_motion="reduce", offline=True)
        base = folder.as_uri()
        page.on("request", lambda asked: asked.url.startswith(base) or faults.append(asked.url))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: faults.append(line.text))
        page.goto(f"{base}/slides/{name}.html")
        page.evaluate("MathJax.startup.promise")
        page.locator(".reveal.ready").wait_for()
        return page

    yield open_it
    assert faults == []


def number(page):
    return int(page.locator(".present footer :last-child").inner_text())


def go_to_player(page):
    """Turn to the first slide with a player, and return its number."""
    for _ in range(page.locator("section").count()):
        if not page.locator(".present .kmeans-player").count():
            page.keyboard.press("PageDown")
    return number(page)


def status(page):
    return page.locator(".present").get_by_role("status")


@pytest.mark.parametrize("name", DECKS)
def test_every_slide_fits_and_can_be_read(name, open_deck):
    page = open_deck(name)
    assert page.evaluate(SLIDE_FAULTS) == []
    page.set_viewport_size(OLD_PROJECTOR)
    page.wait_for_function("Reveal.getScale() < 1.1")
    assert page.evaluate(SLIDE_FAULTS) == []


def test_a_spoiled_slide_is_noticed(open_deck):
    page = open_deck("02-distances")
    spoils = {
        "overflows": "td { height: 200px }",
        "small text": "li { font-size: 15px }",
        "small formula": ".math.block svg { width: 100px }",
        "small or missing picture": "img { scale: 0.5 }",
        "small plot": ".kmeans-player { max-width: 450px }",
    }
    page.add_style_tag(content="".join(spoils.values()))
    assert {fault.split(": ")[1] for fault in page.evaluate(SLIDE_FAULTS)} >= set(spoils)


def test_a_deck_works_under_any_path_and_keeps_its_place(open_deck, site, tmp_path):
    folder = tmp_path / "week 1" / "größe"
    for part in ("slides", "_images", "_static"):
        shutil.copytree(site / part, folder / part)
    page = open_deck("01-theory", folder)
    page.keyboard.press("End")
    last = number(page)
    expect(page).to_have_url(re.compile(f"#/{last}$"))
    page.reload()
    assert number(page) == last


@pytest.mark.parametrize(
    ("on", "back"), [("ArrowRight", "ArrowLeft"), ("PageDown", "PageUp"), ("Space", "Shift+Space")]
)
def test_a_clicker_steps_a_player_and_then_turns_the_slide(on, back, open_deck):
    page = open_deck("07-bisecting")
    slide = go_to_player(page)
    for k in range(1, 11):
        expect(status(page)).to_contain_text(f"k = {k}.")
        page.keyboard.press(on)
    expect(status(page)).to_contain_text("Done.")
    page.keyboard.press(on)
    assert number(page) == slide + 1
    page.keyboard.press(back)
    page.keyboard.press(back)
    expect(status(page)).to_contain_text("k = 10.")
    for _ in range(10):
        page.keyboard.press(back)
    assert number(page) == slide - 1


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("02-distances", "p = 1.", "p = ∞."),
        ("03-loop", "Start.", "Done."),
        ("05-local-minima", "Your start.", "Best known."),
        ("06-split-merge", "Start.", "Done."),
        ("16-mixtures", "β = 0.1.", "β = 100."),
    ],
)
def test_a_clicker_takes_each_player_from_end_to_end(name, first, last, open_deck):
    page = open_deck(name, viewport=OLD_PROJECTOR)
    slide, titles = go_to_player(page), []
    while number(page) == slide and len(titles) < 30:
        titles.append(status(page).locator("b").inner_text())
        page.keyboard.press("PageDown")
    assert (titles[0], titles[-1], number(page)) == (first, last, slide + 1)


def test_the_clicker_still_works_after_a_slider_is_touched(open_deck):
    page = open_deck("07-bisecting")
    slide, slider = go_to_player(page), page.get_by_role("slider")
    for key, frame in [("PageDown", "6"), ("PageUp", "4"), ("ArrowRight", "6"), ("Space", "6")]:
        slider.click()  # in the middle, at frame 5
        page.keyboard.press(key)
        expect(slider).to_have_value(frame)
    slider.click()
    page.keyboard.press("ArrowDown")
    assert number(page) == slide + 1


def test_the_clicker_still_works_after_a_menu_or_a_button_is_touched(open_deck):
    page = open_deck("05-local-minima")
    page.clock.install()
    slide, menu = go_to_player(page), page.get_by_role("combobox")
    menu.click()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.keyboard.press("PageDown")
    expect(status(page)).to_contain_text("Each point joins")
    expect(menu).to_have_value("The sixty cities, k = 10")
    page.get_by_role("button", name="Run").click()
    page.clock.run_for(60_000)
    expect(status(page)).to_contain_text("Trapped.")
    page.keyboard.press("Space")
    assert number(page) == slide + 1
    page.keyboard.press("ArrowUp")
    expect(status(page)).to_contain_text("Trapped.")


def test_the_keys_for_a_black_screen_and_for_all_the_slides(open_deck):
    page = open_deck("07-bisecting")
    slide = go_to_player(page)
    for key, state in [("b", "isPaused"), ("Escape", "isOverview")]:
        page.keyboard.press(key)
        assert page.evaluate(f"Reveal.{state}()")
        page.keyboard.press("PageDown")
        page.keyboard.press(key)
    assert number(page) == slide + 1
    page.keyboard.press("ArrowUp")
    expect(status(page)).to_contain_text("k = 1.")


def test_a_control_that_is_reached_by_tab_keeps_its_keys(open_deck):
    page = open_deck("05-local-minima")
    slide, handle = go_to_player(page), page.get_by_role("button", name="Center 1")
    before = handle.bounding_box()
    for key in ("Tab", "Tab", "ArrowRight", "ArrowUp"):
        page.keyboard.press(key)
    after = handle.bounding_box()
    assert (after["x"] > before["x"], after["y"] < before["y"], number(page)) == (True, True, slide)
    page.keyboard.press("PageDown")
    expect(status(page)).to_contain_text("Each point joins")


@pytest.mark.parametrize("viewport", [HALL, OLD_PROJECTOR], ids=["hall", "old projector"])
def test_a_center_follows_the_mouse_on_a_scaled_slide(viewport, open_deck):
    page = open_deck("05-local-minima", viewport=viewport)
    go_to_player(page)
    handle = page.get_by_role("button", name="Center 2")
    handle.hover()
    x, y, width, height = handle.bounding_box().values()
    page.mouse.down()
    page.mouse.move(x + width / 2 - 120, y + height / 2 + 60, steps=3)
    page.mouse.up()
    np.testing.assert_allclose([*handle.bounding_box().values()][:2], [x - 120, y + 60], atol=2)


def test_a_printed_deck_has_a_page_for_each_slide_and_stills_for_players(open_deck):
    page = open_deck("05-local-minima")
    go_to_player(page)
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == page.locator("section").count()
    page.emulate_media(media="print")
    expect(page.locator("section:visible")).to_have_count(page.locator("section").count())
    expect(page.locator("section.player img:visible")).to_have_count(2)
    expect(page.locator(".kmeans-player:visible, button:visible")).to_have_count(0)
