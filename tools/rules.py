"""The rules that a stored notebook keeps. Each yields (cell index, what is wrong)."""

import re
from collections.abc import Iterator
from pathlib import Path

from sphinx_external_toc.parsing import parse_toc_yaml

from tools.notebooks import CAPTION, Node, book_notebooks, figures, holds_image, read
from tools.prose import unbacked_numbers
from tools.teaching.slides.outline import slide_faults

Faults = Iterator[tuple[int, str]]

CHAPTER = re.compile(r"(\d\d)-")
# A MyST directive, role or target.
MYST = re.compile(r"^\s*(?:```+|~~~+|:::+)\s*\{|\{[a-z][\w:-]*\}`|^\(\S+\)=$", re.MULTILINE)
ASSERTION = re.compile(r"^[^#\n]*(?:(?:^|[:;])\s*assert\b|\bassert_\w+\()", re.MULTILINE)
UNCHECKED = re.compile(r"nbval[-_]|pytest_validate|raises-exception|skip-execution", re.IGNORECASE)
SHORTEST_ALT_TEXT = 5  # words


def unchecked_cells(cells: list[Node]) -> Faults:
    """nbval passes a cell that was cleared or that opts out, so neither is allowed."""
    count = 0
    for index, cell in enumerate(cells):
        if cell.cell_type == "code" and cell.source.strip():
            count += 1
            if cell.execution_count != count:
                yield index, "not run in order from a fresh kernel; run python -m tools.store"
            if UNCHECKED.search(" ".join([cell.source, *cell.metadata.get("tags", [])])):
                yield index, "opts out of nbval's check"


def stored_images(cells: list[Node]) -> Faults:
    """Git holds no pictures: the build draws them."""
    for index, cell in enumerate(cells):
        if cell.get("attachments") or any(map(holds_image, cell.get("outputs", []))):
            yield index, "holds an image; run python -m tools.store"


def raw_directives(cells: list[Node]) -> Faults:
    """JupyterLab shows MyST syntax as raw text."""
    for index, cell in enumerate(cells):
        if cell.cell_type == "markdown" and MYST.search(cell.source):
            yield index, "uses a MyST directive or role"


def bare_figures(cells: list[Node]) -> Faults:
    """A figure has a cell to itself, alt text, and a caption in the next cell."""
    captions = {index for index, cell in enumerate(cells) if CAPTION.match(cell.source)}
    drawn = {index for index, cell in enumerate(cells) if figures(cell)}
    for index in drawn:
        alt = cells[index].metadata.get("mystnb", {}).get("image", {}).get("alt", "")
        if len(alt.split()) < SHORTEST_ALT_TEXT:
            yield index, "the figure needs a sentence of alt text in metadata at mystnb.image.alt"
        if figures(cells[index]) != cells[index].outputs[-1:]:
            yield index, "the figure must be the cell's only figure and its last output"
        if index + 1 not in captions:
            yield index, "the figure needs a caption in the next cell, like **Figure 3.2.** Text"
    for index in captions:
        if index - 1 not in drawn:
            yield index, "the caption follows no figure"
        if "\n\n" in cells[index].source.strip():
            yield index, "a caption is one paragraph, alone in its cell"


def misnumbered_figures(cells: list[Node], chapter: int) -> Faults:
    """The figures of chapter 3 are 3.1, 3.2 and so on."""
    count = 0
    for index, cell in enumerate(cells):
        if caption := CAPTION.match(cell.source):
            count += 1
            if caption[1] != f"{chapter}.{count}":
                yield index, f"this should be Figure {chapter}.{count}"


def hidden_checks(cells: list[Node]) -> Faults:
    """A reader who changes k gets a new result, not an error, and sees every cell."""
    for index, cell in enumerate(cells):
        if cell.cell_type == "code" and ASSERTION.search(cell.source):
            yield index, "a chapter prints a comparison and asserts nothing"
        if any(tag.startswith("remove") for tag in cell.metadata.get("tags", [])):
            yield index, "a chapter removes nothing from the page"


def bare_slides(cells: list[Node]) -> Faults:
    """Each claim, formula, list, table, figure and summary has a slide that stands alone."""
    for index, cell in enumerate(cells):
        for fault in slide_faults(cell):
            yield index, fault


def faults(path: Path) -> list[str]:
    """Return what is wrong with a stored notebook. Chapters have four more rules."""
    cells = read(path).cells
    found = [*unchecked_cells(cells), *stored_images(cells)]
    found += [*raw_directives(cells), *bare_figures(cells)]
    if path.resolve().parent.name == "book" and (chapter := CHAPTER.match(path.name)):
        found += [*misnumbered_figures(cells, int(chapter[1]))]
        found += [*hidden_checks(cells), *unbacked_numbers(cells), *bare_slides(cells)]
    return [f"cell {index + 1}: {fault}" for index, fault in sorted(found)]


def missing_from_toc(root: Path) -> list[str]:
    """Return the notebooks that the build would pass over."""
    listed = {name.removesuffix(".ipynb") for name in parse_toc_yaml(root / "_toc.yml")}
    names = (path.relative_to(root).with_suffix("").as_posix() for path in book_notebooks(root))
    return [name for name in names if name not in listed]
