"""The paper activity, as a printer gets it."""

import re

import pytest

# How light each piece of visible text is, from 0 to 255.
INKS = """article => [...article.querySelectorAll("*")]
    .filter(node => node.checkVisibility() && [...node.childNodes].some(c => c.data?.trim()))
    .map(node => Math.min(...getComputedStyle(node).color.match(/\\d+/g).slice(0, 3)))"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_paper_activity_prints_dark_on_one_white_sheet(scheme, site, new_page):
    page = new_page(color_scheme=scheme)
    page.goto((site / "book" / "teaching" / "paper.html").as_uri())
    page.evaluate("MathJax.startup.promise")
    assert page.locator("html").get_attribute("data-theme") == scheme
    for paper in ("A4", "Letter"):
        pdf = page.pdf(
            format=paper, margin=dict.fromkeys(["top", "right", "bottom", "left"], "1cm")
        )
        assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == 1
    page.get_by_text("The key").click()
    page.emulate_media(media="print")
    assert max(page.locator("article.bd-article").evaluate(INKS)) < 80
    grounds = page.locator("html, body, article, article :is(td, pre)").evaluate_all(
        "all => all.map(node => getComputedStyle(node).backgroundColor)"
    )
    assert all(re.match(r"rgba?\(2[3-5]\d|rgba\(0, 0, 0, 0\)", ground) for ground in grounds)
