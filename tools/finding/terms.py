"""Lead each entry of the glossary to the passage that introduces its term.

An entry links to a page. The passage is the first there that has the term in bold, or else in
italics, or else at all. If the page has other words for it, the link's title gives them. A link to
a section stays as it is.
"""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import make_refnode

from tools.finding.mentions import link

GLOSSARY = "book/reference/glossary"
TERM = "introduction"  # Sphinx's type for such a link


def ask_for_terms(app: Sphinx, tree: nodes.document) -> None:
    """Replace the glossary's links to whole pages by requests for a passage."""
    if app.env.docname != GLOSSARY:
        return
    for row in tree.findall(nodes.row):
        for old in list(row.findall(addnodes.pending_xref)):
            if old["refdomain"] == "doc" and not old["reftargetid"]:
                words = old.get("title") or re.split(r" \(|,", row[0].astext())[0]
                new = link("std", TERM, words, page=old["reftarget"])
                new += old.children
                old.replace_self(new)


def introduction(page: nodes.document, words: str) -> nodes.Element | None:
    """Return the paragraph that introduces some words, in the singular or the plural."""
    pattern = re.compile(rf"(?<![\w-]){re.escape(words)}s?(?![\w+-])", re.IGNORECASE)
    paragraphs = [paragraph for paragraph in page.findall(nodes.paragraph) if paragraph["ids"]]
    styles = (
        (nodes.strong, pattern.fullmatch),
        (nodes.emphasis, pattern.fullmatch),
        (nodes.paragraph, pattern.search),
    )
    for style, matches in styles:
        for paragraph in paragraphs:
            if any(matches(" ".join(part.astext().split())) for part in paragraph.findall(style)):
                return paragraph
    return None


def find_term(
    app: Sphinx, env: BuildEnvironment, request: addnodes.pending_xref, text: nodes.Element
) -> nodes.reference | None:
    """Answer a request for a passage. Sphinx warns if there is none."""
    if request["reftype"] != TERM:
        return None
    passage = introduction(env.get_doctree(request["page"]), request["reftarget"])
    if passage is None:
        return None
    return make_refnode(app.builder, GLOSSARY, request["page"], passage["ids"][0], text)
