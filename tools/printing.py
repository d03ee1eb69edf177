"""A Sphinx extension that rearranges the pages for the PDF. print.sty gives them their look."""

import os

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.texescape import escape

from tools import ROOT
from tools.layout import raw

LINE = 80  # About this many characters of a table fit across the page.
FIGURE_SCALE = 82  # percent, at which labels in a figure are a little smaller than the text


def unfold_details(tree: nodes.document) -> None:
    """Print what <details> folds away, indented under its summary."""
    for node in list(tree.findall(nodes.raw)):
        text = node.astext()
        if node["format"] == "html" and ("<details" in text or "</details>" in text):
            soup = BeautifulSoup(text, "html.parser")
            opening = ""
            if soup.summary:
                opening = rf"\begin{{details}}{{{escape(soup.summary.extract().get_text())}}}"
            closing = r"\end{details}" * text.count("</details>")
            node.replace_self(raw(f"{opening}{escape(soup.get_text())}{closing}", "latex"))


def label_passages(tree: nodes.document) -> None:
    """Let links reach a paragraph or a claim, whose anchors Sphinx leaves out of LaTeX."""
    for element in list(tree.findall(nodes.Element)):
        if isinstance(element, nodes.paragraph | nodes.block_quote) and element["ids"]:
            next(element.findall(nodes.paragraph)).insert(0, nodes.target(ids=element["ids"]))


def divide_into_parts(tree: nodes.document) -> None:
    """Print the front page as a preface, and the captions in _toc.yml as parts."""
    page = next(tree.findall(nodes.section))
    parts = [node for node in page.findall(nodes.compound) if "toctree-wrapper" in node["classes"]]
    for part in parts:
        part.parent.remove(part)
        caption = next(part.findall(addnodes.toctree))["caption"]
        part.insert(0, raw(rf"\part{{{escape(caption)}}}", "latex"))
    preface = nodes.section("", nodes.title("", "Preface"), *page[1:])
    page[1:] = [preface, *parts]
    tree.set_id(preface)


def printed_text(cell: nodes.Node) -> str:
    """The text of a table's cell, without the HTML that only the site uses."""
    pieces = cell.findall(nodes.Text)
    return "".join(piece for piece in pieces if not isinstance(piece.parent, nodes.raw))


def fit_table(table: nodes.table) -> None:
    """Share the page's width among the columns of a wide table, and let it run over pages."""
    rows = [[printed_text(cell) for cell in row.children] for row in table.findall(nodes.row)]
    columns = list(zip(*rows, strict=True))
    if sum(max(map(len, column)) + 3 for column in columns) > LINE:
        table["classes"] = ["longtable", "colwidths-given"]
        for spec, column in zip(table.findall(nodes.colspec), columns, strict=True):
            longest_word = max(map(len, " ".join(column).split()), default=0)
            typical_cell = sum(map(len, column)) // len(column)
            spec["colwidth"] = max(longest_word, min(typical_cell, LINE * 2 // 3)) + 3


def rearrange(app: Sphinx, tree: nodes.document) -> None:
    """Make one page ready for LaTeX."""
    unfold_details(tree)
    label_passages(tree)
    for table in tree.findall(nodes.table):
        fit_table(table)
    for image in tree.findall(nodes.image):
        image["scale"] = FIGURE_SCALE
    if app.env.docname == app.config.root_doc:
        divide_into_parts(tree)


def prepare(app: Sphinx) -> None:
    """If this build is for print, have the notebooks draw for it and rearrange their pages."""
    if app.builder.format == "latex":
        os.environ["PYTHONSTARTUP"] = str(ROOT / "tools" / "vector_figures.py")
        app.connect("doctree-read", rearrange, priority=450)


def setup(app: Sphinx) -> None:
    """Wait until the builder is known."""
    app.connect("builder-inited", prepare)
