"""Cut slides from a chapter's page: its question, claims, formulas, figures and summary."""

import html
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag

STYLE = Path(__file__).with_name("slides.css")
# Formulas in a claim go with the claim, and those in a proof are left for the board.
EXHIBITS = "figure, section > blockquote, section > :is(div.math, ol), #summary table"
LEAD_IN = 3  # sentences
DECK = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="stylesheet" href="slides.css">
{mathjax}
</head>
<body><main>
{slides}
</main></body>
</html>
"""


def heading(element: Tag) -> str:
    """Return the heading, as HTML, of the section that holds an element."""
    return element.find_all_previous(["h1", "h2", "h3"], limit=1)[0].decode_contents()


def with_lead_in(exhibit: Tag) -> str:
    """Return an exhibit. A formula or a list cannot stand alone, so it brings its lead-in."""
    if exhibit.name not in ("div", "ol"):
        return str(exhibit)
    lead_in = sentences(exhibit.find_all_previous("p", limit=1)[0])[-LEAD_IN:]
    return f"<p>{' '.join(lead_in)}</p>{exhibit}"


def sentences(paragraph: Tag) -> list[str]:
    """Split a paragraph's HTML into sentences."""
    return re.split(r"(?<=[.?]) (?=[A-Z]|<code)", paragraph.decode_contents())


def in_a_proof(exhibit: Tag) -> bool:
    """Tell whether the last word on proofs before an exhibit opened one."""
    marks = exhibit.find_all_previous(string=re.compile(r"^Proof\.|∎"), limit=1)
    return any("∎" not in mark for mark in marks)


def slides(article: Tag) -> Iterator[str]:
    """Yield the contents of each slide."""
    question = article.select("h1 + p")[0]
    yield f"<h1>{heading(question)}</h1>{question}"
    for exhibit in article.select(EXHIBITS):
        if not in_a_proof(exhibit):
            yield f"<h2>{heading(exhibit)}</h2>{with_lead_in(exhibit)}"
    points = [point for p in article.select("#summary > p") for point in sentences(p)]
    yield f"<h2>Summary</h2><ul>{''.join(f'<li>{point}</li>' for point in points)}</ul>"


def deck(chapter: str) -> str:
    """Return the slides for a chapter's page, as one page that is as deep in the site."""
    page = BeautifulSoup(chapter, "html.parser")
    article = page.select("article.bd-article")[0]
    for anchor in article.select("a.headerlink"):
        anchor.decompose()
    for pointer in article.select('#summary > p:has(a[href^="exercises/"])'):
        pointer.decompose()
    for link in article.select("a"):
        link.unwrap()
    for image in article.select("img"):
        image.attrs = {"src": image["src"], "alt": image["alt"]}
    return DECK.format(
        title=html.escape(article.select("h1")[0].get_text()),
        mathjax="".join(str(s) for s in page.select("script") if "mathjax" in str(s).lower()),
        slides="\n".join(f"<section>{slide}</section>" for slide in slides(article)),
    )


def write_slides(site: Path) -> None:
    """Fill the site's folder slides/ with a deck for each chapter."""
    folder = site / "slides"
    folder.mkdir(exist_ok=True)
    shutil.copy(STYLE, folder)
    for page in (site / "book").glob("[0-9][0-9]-*.html"):
        (folder / page.name).write_text(deck(page.read_text(encoding="utf-8")), encoding="utf-8")
