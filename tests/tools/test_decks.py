"""From a chapter's cells to its deck. tests/site/test_slides.py shows the decks in a browser."""

from base64 import b64encode
from io import BytesIO

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image

from tools.teaching.slides.deck import deck
from tools.teaching.slides.outline import letters

OPENING = new_markdown_cell("# 1. Title\n\n*Why?*\n\nBecause.")
IDEA = """The cost is

$$
a < b ,
$$

> A claim.

*Proof.* Expand

$$board$$

and it is done. ∎

<details><summary>More</summary>

$$folded$$

</details>

$$c$$

## Summary

First point. `second` point.

Turn to the worksheet."""


def slides_of(site, *cells):
    return BeautifulSoup(deck([OPENING, *cells], site), "html.parser").select("section")


def test_slides_come_in_the_order_of_the_metadata_and_leave_proofs_for_the_board(tmp_path):
    entries = [
        {"headline": "Claimed", "show": "claim"},
        {"headline": "One", "show": "formula", "lines": ["$a$ is less.", "Much."]},
        {"headline": "Two", "show": "formula"},
        {"headline": "Words & more", "lines": ["Alone."]},
        {"headline": "Last", "show": "summary"},
    ]
    slides = slides_of(tmp_path, new_markdown_cell(IDEA, metadata={"slides": entries}))
    assert [slide.get_text("|", strip=True) for slide in slides] == [
        "1. Title|Why?",
        "Claimed|A claim.|1. Title|2",
        r"One|\[a < b\]|\(a\)|is less.|Much.|1. Title|3",
        r"Two|\[c\]|1. Title|4",
        "Words & more|Alone.|1. Title|5",
        "Last|First point.|second|point.|1. Title|6",
    ]


def test_code_and_what_it_prints_stay_text(tmp_path):
    entries = [{"show": "code"}, {"show": "output"}]
    printed = [new_output("stream", text="<b>\n")]
    cell = new_code_cell('print("<b>")', outputs=printed, metadata={"slides": entries})
    assert [slide.pre.text for slide in slides_of(tmp_path, cell)[1:]] == [
        'print("<b>")\n',
        "<b>\n",
    ]


@pytest.mark.parametrize(
    ("width", "page", "layout"),
    [(30, {}, "wide"), (10, {}, "tall"), (30, {"text/html": "<p>frames</p>"}, "player")],
)
def test_a_figure_has_its_picture_its_alt_text_and_its_number(width, page, layout, tmp_path):
    Image.new("L", (width, 10)).save(file := BytesIO(), "png")
    drawn = new_output("display_data", page | {"image/png": b64encode(file.getvalue()).decode()})
    code = new_code_cell(outputs=[drawn], metadata={"mystnb": {"image": {"alt": 'A "dot"'}}})
    caption = new_markdown_cell("**Figure 1.4.** It is.", metadata={"slides": [{"show": "figure"}]})
    (tmp_path / "_images").mkdir()
    _, slide = slides_of(tmp_path, code, caption)
    assert (tmp_path / slide.img["src"].removeprefix("../")).read_bytes() == file.getvalue()
    assert (slide["class"], slide.img["alt"]) == ([layout], 'A "dot"')
    assert "Figure 1.4" in slide.footer.text


def test_the_letters_of_a_formula_are_its_variables():
    formula = r"$$\begin{aligned} \text{a} &= \pi \Sigma e^{-\beta x_{\ell}} \ln K \end{aligned}$$"
    assert letters(f"A word, {formula}") == {r"\Sigma", r"\beta", "x", r"\ell", "K"}
