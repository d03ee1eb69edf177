"""Write the book's passages as a script, for Lunr to index in the reader's browser.

A page that was opened from a file may load scripts but fetch nothing, which rules out Pagefind,
and leaves Sphinx's own search without excerpts. That one also ranks only whole pages.
"""

import json
import re
import shutil
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from posixpath import dirname, join, normpath
from typing import TypedDict

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from tools.finding.mentions import MODULES
from tools.finding.terms import GLOSSARY

LUNR = "mkdocs/contrib/search/templates/search/lunr.js"  # Lunr itself is not on PyPI.
SPOILER = re.compile(r"\b(?:hint|solution|answer|key)\b", re.IGNORECASE)
UNSEARCHED = (
    "#quiz, .headerlink, script, style, thead, div.math, .cell_output, figure > :not(figcaption)"
)
PASSAGES = "[id^=passage-]:not(tr *), figure"
SHORT_NAMES = {module: short for short, module in MODULES.items()}


class Passage(TypedDict):
    """A paragraph, caption, row or block of code. Formulas stay TeX, for MathJax to set."""

    address: str
    page: str
    heading: str
    bold: str
    terms: str  # of the glossary's entries that lead here
    text: str
    code: bool


def replace_search(app: Sphinx) -> None:
    """Turn Sphinx's index off, and keep its page."""
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = False
        app.connect("html-collect-pages", lambda app: [("search", {}, "search.html")])


def searchable(path: Path) -> Tag:
    """Return a page's article, without the parts that no excerpt should show."""
    article = BeautifulSoup(path.read_bytes(), "html.parser").select("article.bd-article")[0]
    spoilers = [fold for fold in article.select("details") if SPOILER.search(words(fold.summary))]
    for part in [*spoilers, *article.select(UNSEARCHED)]:
        part.extract()
    return article


def words(*elements: Tag | None) -> str:
    """Return the text of some elements, on one line."""
    return " ".join(" ".join(element.get_text() for element in elements if element).split())


def heading(element: Tag) -> str:
    """Return the title of the section or the library's entry that holds an element."""
    holder = element.find_parents(lambda tag: tag.name == "section" or "py" in classes(tag))[0]
    title = holder.select("h1, h2, h3, h4, dt")[0]
    if title.name != "dt":
        return words(title)
    name = str(title.get("id", words(title)))
    module = max((m for m in SHORT_NAMES if name.startswith(f"{m}.")), key=len, default="")
    return name.replace(module, SHORT_NAMES.get(module, ""), 1)


def classes(element: Tag) -> list[str]:
    """Return an element's classes."""
    return element.get_attribute_list("class")


def passages(page: str, article: Tag) -> Iterator[Passage]:
    """Yield the passages of a page."""
    for element in article.select(PASSAGES):
        code, cells = element.select_one("pre"), element.select("td")
        text = " · ".join(filter(None, map(words, cells or [element])))
        yield Passage(
            address=f"{page}.html#{element['id']}",
            page=words(article.h1),
            heading=heading(element),
            bold=words(*element.select("strong")),
            terms=str(element.get("data-terms", "")),
            text=code.get_text().strip() if code else text,
            code=code is not None,
        )


def note_glossary_terms(articles: dict[str, Tag]) -> None:
    """Let an entry, and the passage that it leads to, be found by its English and Chinese names."""
    for row in articles[GLOSSARY].select("tr"):
        path, anchor = str(row.select("a")[-1]["href"]).split(".html#")
        [target] = articles[normpath(join(dirname(GLOSSARY), path))].select(f'[id="{anchor}"]')
        names = words(*row.select("td")[:2])
        for passage in (row, target.select_one(PASSAGES) or target):
            passage["data-terms"] = f"{passage.get('data-terms', '')} {names}"


def write_passages(app: Sphinx, error: Exception | None) -> None:
    """Put the passages and Lunr among the site's scripts."""
    if error or app.builder.format != "html":
        return
    articles = {page: searchable(app.outdir / f"{page}.html") for page in sorted(app.env.all_docs)}
    if GLOSSARY in articles:
        note_glossary_terms(articles)
    found = [passage for page in articles for passage in passages(page, articles[page])]
    script = f"const PASSAGES = {json.dumps(found, separators=(',', ':'))};\n"
    (app.outdir / "_static" / "passages.js").write_text(script, encoding="utf-8")
    shutil.copy(str(distribution("mkdocs").locate_file(LUNR)), app.outdir / "_static")
