"""Write the decks, from the chapters as they are stored and as the build has just run them."""

import hashlib
import html
import shutil
from base64 import b64decode
from collections.abc import Iterator
from importlib.resources import files
from io import BytesIO
from pathlib import Path

from PIL import Image
from sphinx.highlighting import PygmentsBridge

from tools import ROOT
from tools.notebooks import Node, read
from tools.teaching.markup import MARKDOWN
from tools.teaching.slides.outline import Slide, outline

HERE = Path(__file__).parent
REVEAL = {"reveal.js": "dist/reveal.js", "reveal.css": "dist/reveal.css", "reveal.txt": "LICENSE"}
WIDE = 1.9  # A picture this much wider than high has its lines below it, and others beside it.


def typeset(markdown: str) -> str:
    """Return Markdown as HTML, with its formulas marked for MathJax."""
    return str(MARKDOWN.render(markdown))


def picture(cell: Node, site: Path) -> tuple[str, str]:
    """Return the layout and the HTML for the figure that a cell drew."""
    forms = cell.outputs[-1].data
    png = b64decode(forms["image/png"])
    # MyST-NB names pictures in this way too, so a slide shares its file with the chapter's page.
    address = f"_images/{hashlib.sha256(png).hexdigest()}.png"
    (site / address).write_bytes(png)
    alt = html.escape(cell.metadata.mystnb.image.alt)
    image = f'<img src="../{address}" alt="{alt}">'
    if "text/html" in forms:
        return "player", f'<div role="group" aria-label="{alt}">{forms["text/html"]}</div>{image}'
    width, height = Image.open(BytesIO(png)).size
    return "wide" if width > WIDE * height else "tall", image


def body(slide: Slide, before: Node, site: Path) -> tuple[str, str]:
    """Return a slide's layout and HTML. `before` is the cell above its own."""
    layout, exhibit = slide.show or "words", typeset(slide.exhibit)
    if slide.show == "figure":
        layout, exhibit = picture(before, site)
    elif slide.show in ("code", "output"):
        language = "python" if slide.show == "code" else "text"
        code = PygmentsBridge().highlight_block(slide.exhibit, language)
        columns = max(map(len, slide.exhibit.splitlines()))
        exhibit = f'<div style="--columns: {columns}">{code}</div>'
    lines = typeset("\n".join(f"- {line}" for line in slide.lines))
    parts = {"exhibit": exhibit, "lines": lines}
    content = "".join(f'<div class="{name}">{part}</div>' for name, part in parts.items() if part)
    return layout, f'{typeset(f"## {slide.headline}")}<div class="body">{content}</div>'


def sections(cells: list[Node], title: str, site: Path) -> Iterator[str]:
    """Yield the HTML of the slides that follow the first."""
    slides = [(index, slide) for index, cell in enumerate(cells) for slide in outline(cell)[0]]
    for number, (index, slide) in enumerate(slides, start=2):
        layout, content = body(slide, cells[index - 1], site)
        figure = f"Figure {slide.exhibit}" if slide.show == "figure" else ""
        footer = f"<span>{title}</span><span>{figure}</span><span>{number}</span>"
        yield f'<section class="{layout}">{content}<footer>{footer}</footer></section>'


def deck(cells: list[Node], site: Path) -> str:
    """Return the page of slides for a chapter, and add its pictures to the site."""
    heading, question, *_ = cells[0].source.split("\n\n")
    title = html.escape(heading.removeprefix("# "))
    first = f'<section class="title"><h1>{title}</h1>{typeset(question)}</section>'
    page = (HERE / "deck.html").read_text(encoding="utf-8")
    return page.format(title=title, slides="\n".join([first, *sections(cells, title, site)]))


def with_fresh_outputs(stored: Path, executed: Path) -> list[Node]:
    """Return a stored notebook's cells, with the pictures and players that git does not hold."""
    cells = read(stored).cells
    ours, theirs = ([c for c in some if "outputs" in c] for some in (cells, read(executed).cells))
    for cell, run in zip(ours, theirs, strict=True):
        cell.outputs = run.outputs
    return list(cells)


def write_slides(site: Path) -> None:
    """Fill the site's folder slides/ with a deck for each chapter."""
    folder, reveal = site / "slides", files("sphinx_revealjs") / "_static" / "revealjs"
    folder.mkdir(exist_ok=True)
    for name, source in REVEAL.items():
        (folder / name).write_bytes((reveal / source).read_bytes())
    for name in ("slides.css", "slides.js"):
        shutil.copy(HERE / name, folder)
    for chapter in ROOT.glob("book/[0-9][0-9]-*.ipynb"):
        cells = with_fresh_outputs(chapter, site.parent / "jupyter_execute" / "book" / chapter.name)
        (folder / f"{chapter.stem}.html").write_text(deck(cells, site), encoding="utf-8")
