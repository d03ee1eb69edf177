"""What a student types finds the passage that teaches it, and gives no solution away."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.site.visiting import CHAPTER, DESKTOP, PAGES, PHONE, TYPESET, visit

# A query, and the heading of a section that must be first, or second to the glossary's entry.
QUERIES = {
    "inertia": "From the same start",
    "empty cluster": "Empty clusters and ties",
    "k-means++": "A better start: k-means++",
    "轮廓": "The silhouette",
    "kmeans ++": "A better start: k-means++",
    "肘部法则": "The elbow",
    "elbow method": "The elbow",
    "how to choose k": "9. Choosing k, and when not to",
    "why does k-means converge": "The loop",
    "local minimum": "Converged, and plainly wrong",
    "missing values": "Missing values",
    "categorical data": "Columns that are not amounts",
    "normalize": "Units choose for you",
    "outliers": "Outliers",
    "time complexity": "The price of a step",
    "mini batch": "A batch at a time",
    "EM algorithm": "The EM algorithm",
    "dendrogram": "The direction: Ward\N{RIGHT SINGLE QUOTATION MARK}s tree",
    "image compression": "Error against bits",
    "sklearn": "4. Comparison with scikit-learn",
    "initialisation": "The loop",
    "silouette": "The silhouette",
    "voron": "Given the centers, the nearest is the best label",
    "Mahalanobis": "Stretched groups",
    "Claim 2": "Given the labels, the mean is the best center",
    "figure 8.1": "Several centers at once",
    "chapter 6": "6. Split and merge",
    "corners rectangle": "Exercise 1.2: Four corners",
    "km.bisect": "km.bisect",
    "choose_k": "km.choose_k",
    "ModuleNotFoundError": "Installing and running",
}


@pytest.fixture(scope="module")
def search_page(browser, site):
    with browser.new_page(viewport=DESKTOP) as page:
        faults = visit(page, f"{site.as_uri()}/", "search.html")
        yield page
        assert faults == []


def results(page, query):
    """Type a query, and return the list of its results."""
    page.locator("#search-status").evaluate("status => status.textContent = ''")
    page.locator("article").get_by_role("searchbox").fill(query)
    page.wait_for_function("document.getElementById('search-status').textContent")
    return page.locator("#search-results li")


@pytest.mark.parametrize("query", QUERIES)
def test_a_query_finds_its_section_and_the_excerpts_are_clean(query, search_page):
    found = results(search_page, query)
    headings = found.get_by_role("link").all_inner_texts()
    assert next(heading for heading in headings if heading != "Glossary") == QUERIES[query]
    prose = "\n".join(found.locator("p:not(:has(code))").all_inner_texts())
    assert re.findall(r"\\[a-z(\[]|Skip to main|On this page|needs JavaScript", prose) == []


def test_a_formula_in_an_excerpt_is_typeset(search_page):
    expect(results(search_page, "Claim 4").first.locator("mjx-container").first).to_be_visible()


@pytest.mark.parametrize("query", ["zzzzqq", "the", "*:^~+", "<img/src=qqq>"])
def test_a_query_without_an_answer_says_so(query, search_page):
    found = results(search_page, query)
    expect(found).to_have_count(0)
    expect(search_page.get_by_role("status")).to_contain_text("Nothing in the book matches")


def test_no_folded_hint_or_solution_can_be_an_excerpt(search_page, site):
    indexed = search_page.evaluate("PASSAGES.map(({ address, text }) => [address, text])")
    for name in [name for name in PAGES if "exercises/" in name or "paper" in name]:
        article = BeautifulSoup((site / name).read_bytes(), "html.parser").article
        folds = [fold.extract() for fold in article.select("details")]
        in_view = "".join(article.get_text().split())
        texts = [text for address, text in indexed if address.startswith(name)]
        pieces = ["".join(piece.split()) for text in texts for piece in text.split(" · ")]
        assert folds and pieces
        assert [piece for piece in pieces if piece not in in_view] == []


def test_a_hit_scrolls_to_its_match(base, new_page):
    page = new_page(viewport=DESKTOP if base.startswith("http") else PHONE)
    faults = visit(page, base, CHAPTER)
    page.locator(".search-button__button:visible").first.click()
    page.keyboard.type("Mahalanobis")
    page.keyboard.press("Enter")
    hit = page.locator("#search-results li").first
    expect(hit.locator("p mark")).to_have_text("Mahalanobis", timeout=30_000)
    hit.get_by_role("link").click()
    page.wait_for_url("**/16-mixtures.html#*")
    page.evaluate(TYPESET)
    expect(page.get_by_text("Mahalanobis distance", exact=True)).to_be_in_viewport()
    page.go_back()
    expect(hit).to_contain_text("Mahalanobis", timeout=30_000)
    assert faults == []
