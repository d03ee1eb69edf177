"""A Sphinx extension that shows each worksheet unsolved, and adds slides to the site."""

from pathlib import Path

import nbformat
from sphinx.application import Sphinx

from classroom.worksheets import exercises, practice_version, worksheets
from tools.teaching.slides import write_slides

HOW_TO_RUN = (
    "To have your answers checked, choose **Run in browser** at the top of this page, or "
    "[run the notebook on your own computer](../run.md)."
)


def unsolve(app: Sphinx, docname: str, source: list[str]) -> None:
    """Put the practice version in place of a solved worksheet, for its page."""
    if Path(app.env.doc2path(docname)) not in worksheets().values():
        return
    notebook = practice_version(nbformat.reads(source[0], as_version=4))
    for exercise in exercises(notebook):
        if exercise.check is not None:  # It is of use only where it can run.
            exercise.check.metadata.tags = ["remove-cell", "skip-execution"]
        for cell in exercise.spoilers:
            cell.metadata.tags.append("skip-execution")
    if any(exercise.check for exercise in exercises(notebook)):
        notebook.cells[0].source += f"\n\n{HOW_TO_RUN}"
    source[0] = nbformat.writes(notebook)


def add_slides(app: Sphinx, error: Exception | None) -> None:
    """Make a deck from each chapter's finished page."""
    if not error and app.builder.format == "html":
        write_slides(app.outdir)


def setup(app: Sphinx) -> None:
    """Connect both steps."""
    app.connect("source-read", unsolve)
    app.connect("build-finished", add_slides)
