"""Mentions are links to the right place, and a claim shows itself without being visited."""

import re
from functools import cache
from posixpath import dirname, join, normpath

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.site.visiting import DESKTOP, PAGES, PHONE, TYPESET, visit

MENTION = re.compile(
    r"\b(claim|lemma|figure|chapter|exercise|worksheet)s?\s+([A-Z]?[\d.]*\d)", re.I
)
NOT_MENTIONS = (
    "a, h1, h2, h3, pre, script, summary, dt,"
    ":is(blockquote > div > p, figcaption .caption-text) > strong:first-child"
)
GLOSSARY, SUMMARY = "book/reference/glossary.html", "book/reference/summary.html"
MERGING = "book/06-split-merge.html"


@pytest.fixture(scope="module")
def article(site):
    """Return a page's article by the page's name."""
    return cache(lambda name: BeautifulSoup((site / name).read_bytes(), "html.parser").article)


@pytest.fixture(scope="module")
def target(article):
    """Return the element to which a link on a page leads."""

    def follow(name, link):
        path, _, anchor = link["href"].partition("#")
        there = article(normpath(join(dirname(name), path)) if path else name)
        return there.find(id=anchor) if anchor else there

    return follow


def text(element):
    return " ".join(element.get_text().split())


@pytest.mark.parametrize("name", PAGES)
def test_no_mention_is_left_without_a_link(name, article):
    skipped = {id(piece) for part in article(name).select(NOT_MENTIONS) for piece in part.strings}
    prose = "".join("|" if id(piece) in skipped else piece for piece in article(name).strings)
    assert MENTION.findall(prose) + re.findall(r"\b(?:km|viz)\.\w+", prose) == []


def test_each_link_leads_to_what_it_names(article, target):
    kinds = set()
    for name in PAGES:
        for link in article(name).select("a.internal"):
            if library_name := re.fullmatch(r"km\.(\w+)", text(link)):
                assert target(name, link)["id"] == f"kmeans_lib.{library_name[1]}"
                kinds.add("km")
            elif mention := MENTION.fullmatch(text(link)):
                kind, number = mention[1].capitalize(), mention[2]
                there = target(name, link)
                if kind in ("Chapter", "Worksheet"):
                    there = there.find_parent("article") or there
                opening = text(there.select_one("h1, h2, strong")).replace(":", ".")
                assert opening.startswith(f"{kind} {number}.".removeprefix("Chapter ")), name
                kinds.add(kind)
    assert kinds == {"km", "Claim", "Lemma", "Figure", "Chapter", "Worksheet", "Exercise"}


@pytest.mark.parametrize("name", [GLOSSARY, SUMMARY])
def test_each_row_leads_past_the_top_of_its_chapter(name, article, target):
    rows = article(name).select("tbody tr")
    assert len(rows) > 20
    assert [text(row.td) for row in rows if target(name, row.select("a")[-1]).h1] == []


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("medoid", "serves its cluster at the least cost"),
        ("centroid", "most books call them centroids"),
        ("inertia", "Its name for the SSE is inertia_"),
        ("seed", "fixes the random numbers"),
    ],
)
def test_a_term_leads_to_its_definition(term, words, article, target):
    [row] = [row for row in article(GLOSSARY).select("tbody tr") if text(row.td) == term]
    passage = target(GLOSSARY, row.select("a")[-1])
    assert passage.name == "p" and words in text(passage)


def claim_2(page):
    """Return the first mention of Claim 2, and its card."""
    card = page.get_by_role("complementary").filter(has_text="So the mean is the best center")
    return page.locator("article").get_by_role("link", name="Claim 2").first, card


def expect_arrival(page):
    page.wait_for_url("**/01-theory.html#claim-2")
    page.evaluate(TYPESET)
    expect(page.locator("blockquote", has_text="Claim 2.")).to_be_in_viewport(ratio=1)


def test_a_claim_shows_on_hover_and_a_click_leads_to_it(base, new_page):
    page = new_page(viewport=DESKTOP)
    faults = visit(page, base, MERGING)
    mention, card = claim_2(page)
    assert "So the mean is the best center" not in page.locator("article").text_content()
    expect(card).to_be_hidden()
    mention.hover()
    expect(card).to_be_in_viewport(ratio=1)
    expect(card.locator("div.math mjx-container")).to_be_visible()
    card.hover()
    page.wait_for_timeout(400)
    expect(card).to_be_visible()
    page.mouse.move(0, 0)
    expect(card).to_be_hidden()
    mention.click()
    expect_arrival(page)
    assert faults == []


def test_a_claim_shows_on_focus_and_escape_hides_it(served, new_page):
    page = new_page(viewport=DESKTOP)
    visit(page, served, MERGING)
    mention, card = claim_2(page)
    mention.focus()
    expect(card).to_be_in_viewport(ratio=1)
    expect(mention).to_have_accessible_description(re.compile("the mean is the best center"))
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()
    page.keyboard.press("Enter")
    expect_arrival(page)


@pytest.mark.parametrize("second_tap", ["on the mention", "on the card's link"])
def test_a_first_tap_shows_a_claim_and_a_second_leads_to_it(second_tap, served, new_page):
    page = new_page(viewport=PHONE, has_touch=True, is_mobile=True)
    visit(page, served, MERGING)
    mention, card = claim_2(page)
    mention.tap()
    expect(card).to_be_in_viewport(ratio=1)
    expect(card.locator(".scrolls")).to_have_count(0)
    page.touchscreen.tap(2, 400)
    expect(card).to_be_hidden()
    mention.tap()
    expect(page).to_have_url(served + MERGING)
    (mention if second_tap == "on the mention" else card.get_by_role("link")).tap()
    expect_arrival(page)
