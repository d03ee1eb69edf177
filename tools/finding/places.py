"""Give an address to all that a link may lead to."""

import re
from collections.abc import Iterator
from itertools import islice

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment

PLACE = "place"  # Sphinx's type for a thing with a name like "claim 2"
OWN_NAME = "own_name"  # marks the bold words with which a claim or a caption opens
STATEMENTS = ("claim", "lemma")
WHOLE, DOTTED = r"\d+", r"(?:\d+|[A-Z])\.\d+"
NUMBERS = {
    **dict.fromkeys(("chapter", "worksheet", *STATEMENTS), WHOLE),
    **dict.fromkeys(("figure", "exercise"), DOTTED),
}
# A chapter's title starts with its number alone.
OPENING = re.compile(rf"(?:({'|'.join(NUMBERS)}) )?({DOTTED}|{WHOLE})[.:](?!\S)", re.IGNORECASE)


def registry(env: BuildEnvironment) -> StandardDomain:
    """Return the part of Sphinx that keeps the places, and warns of one that is named twice."""
    domain = env.get_domain("std")
    assert isinstance(domain, StandardDomain)
    return domain


def openings(tree: nodes.document) -> Iterator[tuple[nodes.Element, nodes.Element]]:
    """Yield each element that may have a name, with the part that would open with that name."""
    yield from ((title.parent, title) for title in tree.findall(nodes.title))
    for element in tree.findall(nodes.Element):
        if isinstance(element, nodes.block_quote | nodes.figure):
            yield from ((element, bold) for bold in islice(element.findall(nodes.strong), 1))


def name_places(app: Sphinx, tree: nodes.document) -> None:
    """Register the page's chapter or worksheet, and its claims, figures and exercises."""
    for element, opening in openings(tree):
        found = OPENING.match(opening.astext())
        if found and (found[1] or element.parent is tree):
            name = f"{found[1] or 'chapter'} {found[2]}".lower()
            if not isinstance(element, nodes.section):
                element["ids"] = [nodes.make_id(name)]
                tree.ids[element["ids"][0]] = element
                opening[OWN_NAME] = True
            registry(app.env).note_object(PLACE, name, element["ids"][0], location=element)


def number_passages(app: Sphinx, tree: nodes.document) -> None:
    """Give an anchor to each paragraph, row and block of code, for the glossary and the search."""
    kinds = nodes.paragraph, nodes.row, nodes.literal_block
    passages = (node for node in tree.findall(nodes.Element) if isinstance(node, kinds))
    for number, passage in enumerate(passages, start=1):
        if not isinstance(passage.parent, nodes.entry) and not passage["ids"]:
            passage["ids"] = [f"passage-{number}"]
