"""Players, formulas and slides in Firefox, by Selenium: Playwright needs a build of its own."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

import kmeans_lib as km
from kmeans_lib import datasets

SLIDE_FAULTS = Path(__file__).with_name("slide_faults.js").read_text(encoding="utf-8")
# geckodriver turns off updates and telemetry. The pages are files, so no name needs looking up.
QUIET = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "dom.push.connection.enabled": False,
    "ui.prefersReducedMotion": 1,
}
UNSET_FORMULAS = """
    const faulty = ".math:not(:has(mjx-container)), mjx-merror, mjx-mtext[style*=red]";
    const texts = () => [...document.querySelectorAll(faulty)].map(node => node.textContent);
    return MathJax.startup.promise.then(texts);
"""


@pytest.fixture(scope="module")
def driver():
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    gecko = shutil.which("geckodriver")
    assert program, "These tests need a browser named firefox or firefox-esr on PATH."
    assert gecko, "These tests need geckodriver on PATH. It comes from Mozilla or conda-forge."
    options = FirefoxOptions()
    # Given both paths, Selenium looks for no program and downloads none.
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("-headless")
    for name, value in QUIET.items():
        options.set_preference(name, value)
    with Firefox(options, FirefoxService(gecko)) as firefox:
        firefox.set_window_size(1280, 860)
        firefox.set_script_timeout(120)
        yield firefox


@pytest.fixture
def firefox(driver):
    """An error in a page's scripts fails the test."""
    errors = []
    listener = driver.script.add_javascript_error_handler(lambda error: errors.append(error.text))
    yield driver
    driver.script.remove_javascript_error_handler(listener)
    assert errors == []


def pages_with(text, site):
    pages = [path for path in site.glob("book/**/*.html") if text in path.read_text("utf-8")]
    assert pages
    return sorted(pages)


def part(player, selector):
    return player.shadow_root.find_element(By.CSS_SELECTOR, selector)


def said(player):
    return part(player, "[role=status]").get_property("textContent")


def press(firefox, *keys):
    ActionChains(firefox).send_keys(*keys).perform()


def number(firefox):
    return firefox.execute_script("return Reveal.getIndices().h")


def open_at_player(firefox, deck):
    firefox.get(deck.as_uri())
    WebDriverWait(firefox, 30).until(lambda _: firefox.execute_script("return Reveal.isReady()"))
    for _ in firefox.find_elements(By.TAG_NAME, "section"):
        for player in firefox.find_elements(By.CSS_SELECTOR, ".present .kmeans-player"):
            return player
        press(firefox, Keys.ARROW_RIGHT)
    raise AssertionError("The arrow key led to no player.")


def test_an_error_in_a_script_is_noticed(driver, tmp_path):
    errors, page = [], tmp_path / "faulty.html"
    page.write_text("<script>missing()</script>", encoding="utf-8")
    listener = driver.script.add_javascript_error_handler(errors.append)
    driver.get(page.as_uri())
    WebDriverWait(driver, 30).until(lambda _: errors)
    driver.script.remove_javascript_error_handler(listener)
    assert "missing" in errors[0].text


def test_every_formula_in_the_book_is_typeset(firefox, site):
    for page in pages_with('class="math', site):
        firefox.get(page.as_uri())
        assert firefox.execute_script(UNSET_FORMULAS) == [], page.name


def test_every_slide_is_typeset_and_fits(firefox, site):
    for chapter in sorted(site.glob("book/[0-9][0-9]-*.html")):
        firefox.get((site / "slides" / chapter.name).as_uri())
        assert firefox.execute_script(f"return (\n{SLIDE_FAULTS})()") == [], chapter.name


def test_every_player_in_the_book_answers_to_mouse_and_keyboard(firefox, site):
    for page in pages_with('class="kmeans-player"', site):
        firefox.get(page.as_uri())
        firefox.execute_script("return window.MathJax?.startup.promise.then(() => null)")
        for player in firefox.find_elements(By.CLASS_NAME, "kmeans-player"):
            firefox.execute_script("arguments[0].scrollIntoView({behavior: 'instant'})", player)
            sentences = [said(player)]
            part(player, "button.main + button").click()
            sentences.append(said(player))
            press(firefox, Keys.ENTER)
            assert len({*sentences, said(player)}) == 3, page.name
            assert part(player, ".centers path").rect["width"] > 5, page.name


def test_the_playground_runs_the_librarys_loop_and_can_be_trapped(firefox, site):
    player = open_at_player(firefox, site / "slides" / "05-local-minima.html")
    handle, shift = part(player, ".handle:nth-child(2)"), np.array([-190, 60])
    goal = shift + [handle.rect[axis] for axis in "xy"]
    ActionChains(firefox).drag_and_drop_by_offset(handle, *shift.tolist()).perform()
    np.testing.assert_allclose([handle.rect[axis] for axis in "xy"], goal, atol=2)
    part(player, "button.main").click()
    WebDriverWait(firefox, 30).until(lambda _: said(player).startswith("Trapped."))
    Select(part(player, "select")).select_by_visible_text("The sixty cities, k = 10")
    cities = datasets.sixty_cities()
    for state in km.lloyd_steps(cities, cities[:10]):
        press(firefox, Keys.PAGE_DOWN)
        assert f"{state.cost:,.0f}" in said(player)
        press(firefox, Keys.SPACE)


def test_a_clicker_steps_and_turns_whatever_was_touched(firefox, site):
    player = open_at_player(firefox, site / "slides" / "07-bisecting.html")
    slide, slider = number(firefox), part(player, "input")
    moves = {Keys.PAGE_DOWN: 1, Keys.ARROW_RIGHT: 1, Keys.SPACE: 1, Keys.PAGE_UP: -1, Keys.LEFT: -1}
    for key, move in moves.items():
        slider.click()  # in the middle, at frame 5
        press(firefox, key)
        assert int(slider.get_property("value")) == 5 + move
    part(player, "button.main").click()
    WebDriverWait(firefox, 30).until(lambda _: said(player).startswith("Done."))
    press(firefox, Keys.SPACE)
    assert (number(firefox), said(player)[:5]) == (slide + 1, "Done.")
    press(firefox, Keys.ARROW_LEFT, Keys.ARROW_UP)
    assert number(firefox) == slide - 1
