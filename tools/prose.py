"""Find the numbers that a chapter's prose quotes and its outputs do not show."""

import io
import re
import tokenize
from collections.abc import Iterator

from bs4 import BeautifulSoup
from nbval.plugin import get_sanitize_patterns

from tools.notebooks import TIMINGS, Node, figures
from tools.teaching.slides.outline import slide_text

NUMBER = re.compile(r"(?<![\w.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]?\d+)?%?")
CODE = re.compile(r"(`+).+?\1", re.DOTALL)
LABEL = r"\d+(?:\.\d+)?"
EXEMPT = re.compile(
    rf"""
      \b(?:chapter|figure|section|exercise|worksheet)\s+{LABEL}
    | \b(?:chapter|figure|section|exercise|worksheet)s\s+{LABEL}
      (?:(?:,\s+|,?\s+(?:and|or|to)\s+|\N{{EN DASH}}){LABEL})*
    | ^\#+\ \d+\.\s                        # the number in a title
    | \]\([^)]*\) | https?://\S+           # link targets
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def numbers(text: str) -> list[str]:
    """Return the numbers in a text, without signs and thousands commas."""
    return [number.replace(",", "") for number in NUMBER.findall(text)]


def quoted(markdown: str) -> list[str]:
    """Return the numbers in prose that could be results: all but the single digits."""
    text = EXEMPT.sub(" ", CODE.sub(" ", markdown))
    text = text.replace("{,}", ",").replace(r"\%", "%")
    return [number for number in numbers(text) if len(number) > 1]


def output_text(cell: Node) -> Iterator[str]:
    """Yield the text that a reader sees under a cell."""
    for output in cell.outputs:
        if output not in figures(cell):
            data = output.get("data", {})
            yield output.get("text", "")
            yield data.get("text/plain", "")
            yield BeautifulSoup(data.get("text/html", ""), "html.parser").get_text(" ")


def shown(cell: Node) -> set[str]:
    """Return the numbers in a cell's outputs that nbval checks, which timings are not."""
    text = "\n".join(output_text(cell))
    for timing, _ in get_sanitize_patterns(TIMINGS.read_text(encoding="utf-8")):
        text = re.sub(timing, " ", text)
    return {*numbers(text), *numbers(text.replace("%", " "))}


def inputs(cell: Node) -> set[str]:
    """Return the whole numbers that stand as literals in a cell's code."""
    tokens = tokenize.generate_tokens(io.StringIO(cell.source).readline)
    literals = (token.string for token in tokens if token.type == tokenize.NUMBER)
    plain = (literal.replace("_", "").removesuffix(".0") for literal in literals)
    return set(filter(str.isdigit, plain))


def unbacked_numbers(cells: list[Node]) -> Iterator[tuple[int, str]]:
    """Prose and slides quote only numbers that are outputs, inputs, or listed as given."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    backed = {number for cell in code for number in shown(cell) | inputs(cell)}
    for index, cell in enumerate(cells):
        prose = cell.source if cell.cell_type == "markdown" else ""
        given = numbers(" ".join(cell.metadata.get("given", [])))
        for number in quoted(f"{prose}\n\n{slide_text(cell)}"):
            if number not in backed and number not in given:
                yield index, f'{number} is in no output (if it is no result, list it as "given")'
