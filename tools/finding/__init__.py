"""A Sphinx extension that helps a reader find things: links, claims on cards, and search."""

from sphinx.application import Sphinx

from tools.finding import cards, mentions, places, search, terms


def setup(app: Sphinx) -> None:
    """Connect the steps. Pages are read after layout.py (400) and before printing.py (450)."""
    app.add_crossref_type(places.PLACE, places.PLACE)
    steps = places.name_places, places.number_passages, terms.ask_for_terms, mentions.link_mentions
    for step in steps:
        app.connect("doctree-read", step, priority=420)
    app.connect("missing-reference", terms.find_term)
    app.connect("html-page-context", cards.add_cards)
    app.connect("builder-inited", search.replace_search)
    app.connect("build-finished", search.write_passages)
    # Cards and excerpts bring formulas to pages that have none of their own.
    app.set_html_assets_policy("always")
