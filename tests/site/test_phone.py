"""Formulas, tables and figures at 390 pixels. test_pages.py holds every page to hidden_parts."""

import pytest
from playwright.sync_api import expect

from tests.site.visiting import CHAPTER, DESKTOP, PHONE, hidden_parts, visit

SMALLEST_TEXT = 10  # pixels
LABEL = 9.5 / 72 * 140  # a figure's smallest labels, in its own pixels
FONT_SIZE = "part => parseFloat(getComputedStyle(part).fontSize)"
SPARE_WIDTH = "box => box.clientWidth - box.scrollWidth"


@pytest.fixture
def phone(new_page, served):
    def open_page(name):
        page = new_page(viewport=PHONE, has_touch=True)
        visit(page, served, name)
        return page

    return open_page


def is_whole(part):
    """Tell whether all of a part's text lies within the window's width."""
    return part.evaluate("""part => {
      const text = new Range();
      text.selectNodeContents(part);
      const { left, right } = text.getBoundingClientRect();
      return left >= 0 && right <= innerWidth;
    }""")


def test_a_wide_formula_breaks_at_its_relation_and_is_one_line_again_when_there_is_room(phone):
    page = phone(CHAPTER)
    formula = page.locator("#claim-2 div.math")
    assert formula.evaluate(SPARE_WIDTH) == 0 and is_whole(formula.locator("mjx-math"))
    assert formula.evaluate(FONT_SIZE) >= 15
    narrow = formula.bounding_box()["height"]
    page.set_viewport_size(DESKTOP)
    assert formula.bounding_box()["height"] < 0.8 * narrow


def test_a_printed_table_shrinks_to_show_its_last_column(phone):
    page = phone("book/09-choosing-k.html")
    table = page.locator(".output pre", has_text="Suggested k = 5").first
    assert is_whole(table) and table.evaluate(FONT_SIZE) >= SMALLEST_TEXT
    # No row has wrapped: only the closing sentence may take a second line.
    lines = table.bounding_box()["height"] / (1.5 * table.evaluate(FONT_SIZE))
    assert lines < len(table.inner_text().splitlines()) + 2
    page.set_viewport_size(DESKTOP)
    expect(table).to_have_css("font-size", "12.4px")


def test_printed_sentences_wrap_on_a_phone_and_on_a_laptop(phone):
    page = phone("book/11-your-data.html")
    report = page.locator(".output", has_text="Left out (text)").first
    for viewport in (PHONE, DESKTOP):
        page.set_viewport_size(viewport)
        assert report.evaluate(SPARE_WIDTH) == 0 and is_whole(report.locator("pre"))


def test_what_cannot_fit_says_so_and_the_keyboard_scrolls_it(phone):
    page = phone("book/template.html")
    table = page.locator(".output", has_text="Sample Number").first
    assert table.evaluate(SPARE_WIDTH) < 0 and hidden_parts(page) == []
    assert table.locator("pre").evaluate(FONT_SIZE) >= SMALLEST_TEXT
    table.press("ArrowRight")
    page.wait_for_function("box => box.scrollLeft > 0", arg=table.element_handle())


def test_the_check_notices_a_missing_sign_and_a_missing_button(phone):
    page = phone("book/template.html")
    page.add_style_tag(
        content="*::before { content: none !important } button { display: none !important }"
    )
    faults = hidden_parts(page)
    assert any("penguins_raw.csv: 344 rows" in fault for fault in faults)
    assert page.locator("article img").first.get_attribute("alt") in faults


def test_a_table_of_sentences_shows_every_cell_under_its_name(phone):
    row = phone("book/reference/troubleshooting.html").locator("tbody tr").first
    assert is_whole(row)
    last = row.locator("td").last
    assert last.bounding_box()["width"] > 300
    assert "Fix" in last.evaluate("cell => getComputedStyle(cell, '::before').content")


def label_size(image):
    return LABEL * image.bounding_box()["width"] / image.evaluate("image => image.naturalWidth")


@pytest.mark.parametrize(
    ("name", "figures"),
    [("01-theory", ["1-6"]), ("08-search", ["8-1", "8-3"]), ("11-your-data", ["11-4"])],
)
def test_a_tap_enlarges_a_figure_where_it_was_tapped(name, figures, phone):
    page = phone(f"book/{name}.html")
    for figure in figures:
        image = page.locator(f"#figure-{figure} img")
        image.tap(position={"x": 340, "y": 40})
        assert label_size(image) > 13
        box = image.bounding_box()
        assert box["x"] + box["width"] <= PHONE["width"]
        assert hidden_parts(page) == []
        page.locator(f"#figure-{figure}").get_by_role("button", name="Shrink").tap()
        assert image.bounding_box()["width"] < PHONE["width"]


def test_the_keyboard_enlarges_a_figure_and_moves_across_it(phone):
    page = phone(CHAPTER)
    figure = page.locator("#figure-1-6")
    figure.get_by_role("button", name="Enlarge").press("Enter")
    assert label_size(figure.locator("img")) > 13
    page.keyboard.press("ArrowRight")
    page.wait_for_function("document.querySelector('#figure-1-6 img').x < 0")
    page.set_viewport_size(DESKTOP)
    expect(figure.get_by_role("button")).to_be_hidden()


def test_the_header_is_one_line_with_all_of_it_in_view(phone):
    parts = phone(CHAPTER).locator(".bd-header-article :is(a, button):visible").all()
    boxes = sorted((part.bounding_box() for part in parts), key=lambda box: box["x"])
    assert len(boxes) >= 5 and max(box["y"] + box["height"] for box in boxes) < 60
    edges = [edge for box in boxes for edge in (box["x"], box["x"] + box["width"] - 1)]
    assert [0, *edges, PHONE["width"]] == sorted([0, *edges, PHONE["width"]])
