"""The folder that a reader runs the book from: notebooks, the pages they link to, the library."""

import os
import re
import shutil
from pathlib import Path

import nbformat
from hatchling.builders.wheel import WheelBuilder

from classroom import EXERCISES
from classroom.worksheets import student_version, worksheets
from tools import ROOT
from tools.notebooks import Node, read

BOOK = ROOT / "book"
BUNDLE, SOLUTIONS = "kmeans-notebooks", "solutions"
PAGES = [BOOK / "run.md", *(path for path in BOOK.glob("reference/*.md") if path.stem != "api")]
LINK = re.compile(
    r"\[(?P<text>[^\[\]]+)\]\((?P<path>[\w./-]+\.(?:md|ipynb))(?P<rest>#[^)]*)?\)"
    r'|<a href="(?!https?:|#)[^>]+>(?P<label>.*?)</a>',
    re.DOTALL,
)


def place(source: Path) -> Path:
    """Return where a file of the book lies in the bundle. A worksheet gets a name of its own."""
    path = source.relative_to(BOOK)
    return path.with_name(f"worksheet-{path.name}") if source.parent == EXERCISES else path


def with_live_links(text: str, source: Path, copy: Path) -> str:
    """Point a file's links at the bundle's copies. One to the site alone becomes plain text."""

    def mend(link: re.Match[str]) -> str:
        target = link["path"] and (source.parent / link["path"]).resolve()
        if not target or (target.suffix == ".md" and target not in PAGES):
            return link["text"] or link["label"]
        path = Path(os.path.relpath(place(target), copy.parent)).as_posix()
        return f"[{link['text']}]({path}{link['rest'] or ''})"

    return LINK.sub(mend, text)


def fill_bundle(folder: Path, executed: Path) -> None:
    """Fill a new folder. Chapters are taken from `executed`, so that they show their figures."""

    def put(notebook: Node, source: Path, copy: Path) -> None:
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = with_live_links(cell.source, source, copy)
        nbformat.write(notebook, folder / copy)

    for name in (EXERCISES.name, SOLUTIONS, "reference"):
        (folder / name).mkdir(parents=True)
    for source in BOOK.glob("*.ipynb"):
        put(read(executed / source.name), source, place(source))
    for source in worksheets().values():
        put(student_version(read(source)), source, place(source))
        put(read(source), source, Path(SOLUTIONS, f"solved-{source.name}"))
    for source in PAGES:
        text = with_live_links(source.read_text(encoding="utf-8"), source, place(source))
        (folder / place(source)).write_text(text, encoding="utf-8")

    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    shutil.copy(ROOT / "LICENSE", folder)
    shutil.copy(ROOT / "requirements.txt", folder / "versions.txt")
    requirements = f"--constraint versions.txt\n./{Path(wheel).name}[notebooks]\n"
    (folder / "requirements.txt").write_text(requirements, encoding="utf-8")
