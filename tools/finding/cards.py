"""Copy each claim that a page links to onto a card, which layout.html puts outside the article."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from tools.finding.places import PLACE, STATEMENTS, registry


def statement(builder: StandaloneHTMLBuilder, page: str, anchor: str) -> str:
    """Return a claim as HTML, without its anchors and links."""
    claim = builder.env.get_doctree(page).ids[anchor]
    for mention in list(claim.findall(addnodes.pending_xref)):
        mention.replace_self(mention.children)
    for element in claim.findall(nodes.Element):
        element["ids"] = []
    return builder.render_partial(nodes.container("", *claim.children))["fragment"]


def add_cards(
    app: Sphinx, name: str, template: str, context: dict[str, Any], tree: nodes.document | None
) -> None:
    """Hand a page's cards to its template."""
    if tree is None or not isinstance(app.builder, StandaloneHTMLBuilder):
        return
    links = tree.findall(nodes.reference)
    linked = {link.get("refid") or link.get("refuri", "").partition("#")[2] for link in links}
    context["cards"] = [
        {
            "anchor": anchor,
            "statement": statement(app.builder, page, anchor),
            "address": f"{app.builder.get_relative_uri(name, page)}#{anchor}",
            "title": app.env.titles[page].astext(),
        }
        for (kind, place), (page, anchor) in registry(app.env).objects.items()
        if kind == PLACE and place.startswith(STATEMENTS) and anchor in linked
    ]
