"""Every page of the built site, as a browser shows it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.site.visiting import CHAPTER, DESKTOP, PAGES, PHONE, hidden_parts, unfold, visit

HEAVIEST_PAGE = 1_500_000  # bytes, beyond the shared files in _static


def serious_findings(page):
    """Return what axe-core holds serious or critical in the book's own content."""
    report = Axe().run(page, context="article.bd-article").response
    return [
        (finding["id"], node["html"][:200], node["failureSummary"])
        for finding in report["violations"]
        for node in finding["nodes"]
        if node["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("name", PAGES)
def test_page_on_a_desktop_from_a_server(name, served, new_page):
    page = new_page(viewport=DESKTOP, color_scheme="light")
    assert visit(page, served, name) == []
    files = page.evaluate("performance.getEntries().map(e => [e.name, e.decodedBodySize ?? 0])")
    assert 0 < sum(size for url, size in files if "/_static/" not in url) < HEAVIEST_PAGE
    unfold(page)
    assert page.locator(".math:not(:has(mjx-container))").all_text_contents() == []
    # MathJax prints a command that it does not know in red.
    assert page.locator("mjx-merror, mjx-mtext[style*=red]").all_text_contents() == []
    assert hidden_parts(page) == []
    assert serious_findings(page) == []


@pytest.mark.parametrize("name", PAGES)
def test_page_on_a_phone_in_the_dark_from_files(name, site, new_page):
    page = new_page(viewport=PHONE, color_scheme="dark")
    assert visit(page, f"{site.as_uri()}/", name) == []
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    unfold(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    # The theme scrolls the article by itself when something in it is too wide.
    assert page.eval_on_selector(".bd-article-container", "e => e.scrollWidth - e.clientWidth") == 0
    assert hidden_parts(page) == []
    assert serious_findings(page) == []


def test_the_checks_notice_a_faulty_page(page, served, tmp_path):
    (tmp_path / "faulty.html").write_text(
        f'<article class="bd-article"><img src="{served}_static/icon.svg"></article>',
        encoding="utf-8",
    )
    faults = visit(page, f"{tmp_path.as_uri()}/", "faulty.html")
    assert f"outside request: {served}_static/icon.svg" in faults
    assert [finding[0] for finding in serious_findings(page)] == ["image-alt"]


def test_the_root_leads_to_the_front_page(base, page):
    page.goto(f"{base}index.html")
    expect(page).to_have_url(base + PAGES[0])


def test_the_menu_opens_on_a_phone(base, new_page):
    page = new_page(viewport=PHONE, has_touch=True)
    visit(page, base, CHAPTER)
    link = page.locator(".bd-docs-nav").get_by_role("link", name="Run it yourself")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").tap()
    link.tap()
    expect(page).to_have_url(f"{base}book/run.html")


def test_the_list_of_sections_opens_on_a_phone(served, new_page):
    page = new_page(viewport=PHONE, has_touch=True)
    visit(page, served, "book/run.html")
    page.locator(".secondary-toggle:visible").tap()
    page.locator("nav.page-toc").get_by_role("link", name="In your own programs").tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#in-your-own-programs h2")).to_be_in_viewport()


def test_the_menu_folds_away_on_a_desktop(served, new_page):
    page = new_page(viewport=DESKTOP)
    visit(page, served, CHAPTER)
    expect(page.locator(".bd-docs-nav")).to_be_in_viewport()
    page.locator(".primary-toggle:visible").click()
    expect(page.locator(".bd-docs-nav")).not_to_be_in_viewport()
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_the_menu_names_no_title_twice_and_is_short(served, new_page):
    page = new_page(viewport=DESKTOP)
    visit(page, served, CHAPTER)
    menu = page.locator(".bd-docs-nav")
    titles = [text.split(". ")[-1] for text in menu.get_by_role("link").all_inner_texts()]
    assert len(set(titles)) == len(titles) == len(PAGES) - 1
    assert menu.bounding_box()["height"] < 1.4 * DESKTOP["height"]
    menu.get_by_role("link", name="12", exact=True).click()
    expect(page.locator("article h1")).to_contain_text("Worksheet 12.")


def test_the_theme_button_turns_the_page_dark(served, new_page):
    page = new_page(color_scheme="light")
    visit(page, served, CHAPTER)
    page.locator(".theme-switch-button:visible").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
