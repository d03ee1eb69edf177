"""A Sphinx extension that publishes what a reader needs in order to run the book."""

import json
import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from tools.browser.app import build_app
from tools.bundle import BOOK, BUNDLE, fill_bundle, place
from tools.notebooks import published


def name_notebook(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any
) -> None:
    """Tell a notebook's page under which name it is run and downloaded."""
    if context.get("page_source_suffix") == ".ipynb":
        context["notebook"] = place(Path(app.env.doc2path(page))).as_posix()
        app.add_js_file("download.js", loading_method="defer")


def write_scripts(bundle: Path, folder: Path) -> None:
    """Wrap each notebook in a script, the only kind of file that a page from file:// can load."""
    for path in map(place, published("**/*.ipynb")):
        script = folder / path.with_suffix(".js")
        script.parent.mkdir(parents=True, exist_ok=True)
        text = (bundle / path).read_text(encoding="utf-8")
        script.write_text(f"saveNotebook({json.dumps(text)});\n", encoding="utf-8")


def publish(app: Sphinx, error: Exception | None) -> None:
    """Fill downloads/ with the bundle, both as files and as one zip, and lite/ with the app."""
    if error or app.builder.format != "html":
        return
    bundle = app.outdir / "downloads" / BUNDLE
    shutil.rmtree(bundle.parent, ignore_errors=True)
    fill_bundle(bundle, executed=app.outdir.parent / "jupyter_execute" / BOOK.name)
    shutil.make_archive(str(bundle), "zip", bundle.parent, BUNDLE)
    write_scripts(bundle, bundle.parent / "scripts")
    build_app(bundle, app.outdir / "lite")


def setup(app: Sphinx) -> None:
    """Link from each notebook's page, and publish once the pages are written."""
    app.connect("html-page-context", name_notebook)
    app.connect("build-finished", publish)
