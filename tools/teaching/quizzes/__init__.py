"""A Sphinx extension that ends each chapter with its quiz, and exports the quizzes."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from tools.teaching.quizzes.exports import write_exports
from tools.teaching.quizzes.section import on_paper, on_screen
from tools.teaching.quizzes.source import read_quiz

SOURCES = "book/quizzes"  # A file there has the name of its chapter.


def add_quiz(app: Sphinx, tree: nodes.document) -> None:
    """Add a section to the page, if it is a chapter that has a quiz."""
    source = app.srcdir / SOURCES / f"{app.env.docname.removeprefix('book/')}.txt"
    if not source.exists():
        return
    app.env.note_dependency(str(source))
    lay_out = on_screen if app.builder.format == "html" else on_paper
    section = nodes.section("", nodes.title("", "Quiz"), *lay_out(read_quiz(source)), ids=["quiz"])
    section.source, section.line = str(source), 1  # so that a warning names the right file
    next(tree.findall(nodes.section)).append(section)
    tree.set_id(section)
    # Sphinx has already noted whether the page needs MathJax.
    app.env.get_domain("math").process_doc(app.env, app.env.docname, tree)


def export(app: Sphinx, error: Exception | None) -> None:
    """Fill the site's folder quizzes/."""
    if not error and app.builder.format == "html":
        sources = sorted(Path(app.srcdir, SOURCES).glob("*.txt"))
        write_exports(sources, app.outdir / "quizzes")


def setup(app: Sphinx) -> None:
    """Add a quiz before other steps link its mentions and list its page's sections."""
    app.connect("doctree-read", add_quiz, priority=410)
    app.connect("build-finished", export)
    app.add_css_file("quiz.css")
