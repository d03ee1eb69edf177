"""The quiz at the end of each chapter, as a reader takes it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.quiz_bank import QUIZZES

CHAPTER = "02-distances"  # Its quiz has formulas, and its choices are both short and long.
CHOICES = QUIZZES[CHAPTER].questions_and_delims[0].choices
PHONE = {"width": 320, "height": 640}


def open_quiz(page, site):
    """Open the chapter from files, and return its first question's choices."""
    page.goto(f"{(site / 'book' / CHAPTER).as_uri()}.html#quiz")
    return page.locator(".quiz-question").first.locator("details")


@pytest.mark.parametrize("name", QUIZZES)
def test_a_chapter_ends_with_its_quiz(name, site):
    page = BeautifulSoup((site / "book" / f"{name}.html").read_bytes(), "html.parser")
    quiz = page.select("article > section > section")[-1]
    assert quiz["id"] == "quiz"
    assert page.select("nav a[href='#quiz']")
    verdicts = [
        [verdict.get_text() for verdict in question.select("details > .quiz-explanation > strong")]
        for question in quiz.select(".quiz-question")
    ]
    assert verdicts == [
        ["Right." if choice.correct else "Not so." for choice in question.choices]
        for question in QUIZZES[name].questions_and_delims
    ]
    # A link in a choice would take the click that is meant to open it.
    assert quiz.select("summary a, details[open]") == []
    assert (site / "quizzes" / f"canvas-{name}.zip").is_file()


def test_a_worksheet_has_no_quiz(site):
    pages = [path for path in site.glob("book/**/*.html") if b'id="quiz"' in path.read_bytes()]
    assert sorted(pages) == [site / "book" / f"{name}.html" for name in QUIZZES]


def test_a_choice_shows_its_own_explanation_without_scripts_or_network(site, new_page):
    page = new_page(java_script_enabled=False, offline=True)
    choices, shown = open_quiz(page, site), page.locator(".quiz-explanation:visible")
    expect(shown).to_have_count(0)
    choices.nth(1).locator("summary").click()
    expect(shown).to_have_text([f"Not so. {CHOICES[1].feedback_raw}"])


def test_the_keyboard_passes_over_choices_without_opening_them(site, page):
    choices = open_quiz(page, site)
    choices.first.locator("summary").focus()
    for key in ["Tab", "Tab", "Enter", "Shift+Tab", "Shift+Tab", "Space"]:
        page.keyboard.press(key)
    assert choices.evaluate_all("all => all.map(one => one.open)") == [True, False, True, False]
    expect(choices.first.locator("summary")).not_to_have_css("outline-style", "none")


def test_closed_choices_look_alike(site, page):
    looks = open_quiz(page, site).evaluate_all(
        """all => all.map(choice => [choice, ...choice.querySelectorAll("summary, summary > b")]
            .map(part => getComputedStyle(part))
            .map(style => [style.color, style.background, style.border, style.font]).join())"""
    )
    assert len(looks) == 4
    assert len(set(looks)) == 1


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_finger_opens_each_choice_and_all_is_legible_on_a_phone(scheme, site, new_page):
    page = new_page(viewport=PHONE, has_touch=True, color_scheme=scheme, reduced_motion="reduce")
    open_quiz(page, site)
    page.evaluate("MathJax.startup.promise")
    for choice in page.locator("#quiz summary").all():
        assert choice.bounding_box()["height"] >= 44
        choice.tap()
    expect(page.locator("#quiz details:not([open])")).to_have_count(0)
    expect(page.locator(".quiz-explanation mjx-container").first).to_be_visible()
    assert page.eval_on_selector("#quiz", "quiz => quiz.scrollWidth - quiz.clientWidth") == 0
    assert Axe().run(page, context="#quiz").response["violations"] == []
