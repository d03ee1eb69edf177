"""Turn "Claim 2", "chapters 5 to 8" and `km.kmeans` into links. One with no target is a warning."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from tools.finding.places import NUMBERS, OWN_NAME, PLACE

Links = Iterator[tuple[int, int, addnodes.pending_xref]]  # each with its start and end in a text

MODULES = {"km": "kmeans_lib", "viz": "kmeans_lib.viz", "datasets": "kmeans_lib.datasets"}
LIBRARY_NAME = re.compile(rf"(?<![\w./])({'|'.join(MODULES)})\.(\w+)")
NOT_PROSE = (
    nodes.title, nodes.reference, nodes.FixedTextElement, nodes.math, nodes.raw,
    addnodes.pending_xref, addnodes.desc_signature,
)  # fmt: skip


def mention_pattern(kind: str, number: str) -> re.Pattern[str]:
    """Match "figure 1.2", "figure 1.2 or 1.3" and "figures 1.2, 1.4 to 1.6 and 2.1"."""
    number = rf"{number}(?!\w|\.\d)"
    run = rf"{number}(?:(?:\s+to\s+|\N{{EN DASH}}){number})?"
    several = rf"s\s+{run}(?:(?:,\s+{run})*,?\s+(?:and|or)\s+{run})?"
    return re.compile(rf"\b(?i:{kind})(?:{several}|\s+{number}(?:\s+or\s+{number})?)")


MENTIONS = {kind: mention_pattern(kind, number) for kind, number in NUMBERS.items()}


def link(domain: str, kind: str, target: str, **attributes: object) -> addnodes.pending_xref:
    """Return a link that Sphinx will resolve once it has read every page."""
    return addnodes.pending_xref(
        "", refdomain=domain, reftype=kind, reftarget=target, refwarn=True, **attributes
    )


def place_links(text: str) -> Links:
    """Link each number of a mention. The first takes the word before it along."""
    for kind, pattern in MENTIONS.items():
        for mention in pattern.finditer(text):
            numbers = re.compile(NUMBERS[kind]).finditer(text, *mention.span())
            for index, number in enumerate(numbers):
                name = f"{kind} {number[0]}".lower()
                start = number.start() if index else mention.start()
                yield start, number.end(), link("std", PLACE, name)


def library_links(code: str) -> Links:
    """Link each of the library's names to its entry in the reference."""
    for name in LIBRARY_NAME.finditer(code):
        yield *name.span(), link("py", "obj", f"{MODULES[name[1]]}.{name[2]}")


def prose_links(text: str) -> Links:
    """Link both the book's places and the library's names."""
    yield from place_links(text)
    yield from library_links(text)


def with_links(element: nodes.Element, find: Callable[[str], Links]) -> Iterator[nodes.Node]:
    """Yield an element's children, with links in its own text."""
    # Each line is a node of its own, and a mention may run over two.
    for is_text, run in groupby(element.children, lambda child: isinstance(child, nodes.Text)):
        if not is_text:
            yield from run
            continue
        text, done = "".join(map(str, run)), 0
        for start, end, reference in sorted(find(text), key=lambda found: found[0]):
            reference += nodes.inline("", text[start:end])
            yield from (nodes.Text(text[done:start]), reference)
            done = end
        yield nodes.Text(text[done:])


def is_prose(element: nodes.Element) -> bool:
    """Tell whether an element may hold links. A claim's or a figure's own name may not."""
    return not isinstance(element, NOT_PROSE) and not element.get(OWN_NAME)


def link_within(element: nodes.Element) -> None:
    """Link the mentions in an element and all below it."""
    for child in element.children:
        if isinstance(child, nodes.Element) and is_prose(child):
            link_within(child)
    if isinstance(element, nodes.TextElement):
        find = library_links if isinstance(element, nodes.literal) else prose_links
        element[:] = list(with_links(element, find))


def link_mentions(app: Sphinx, tree: nodes.document) -> None:
    """Link the mentions on a page."""
    link_within(tree)
