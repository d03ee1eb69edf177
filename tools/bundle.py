"""The folder that a reader runs the book from: notebooks, the pages they link to, the library."""

import glob
import os
import re
import shutil
import tomllib
from pathlib import Path

import nbformat
from hatchling.builders.wheel import WheelBuilder

from classroom import EXERCISES
from classroom.worksheets import exercises, student_version
from tools import ROOT
from tools.notebooks import Node, published, read

BOOK = ROOT / "book"
BUNDLE, SOLUTIONS = "kmeans-notebooks", "solutions"
PAGES = [BOOK / "run.md", *(path for path in published("reference/*.md") if path.stem != "api")]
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


def unpublished_checks() -> list[Path]:
    """Return the files among the checks that no published worksheet uses."""
    unused = {path.stem: path for path in (EXERCISES / "checks").glob("*.py")}
    wanted = ["__init__"]
    for notebook in map(read, published(f"{EXERCISES.name}/*.ipynb")):
        wanted += [f"chapter{e.number.partition('.')[0]:0>2}" for e in exercises(notebook)]
        wanted += [name for cell in notebook.cells for name in imported_checks(cell.source)]
    for name in wanted:
        if path := unused.pop(name, None):
            wanted += imported_checks(path.read_text(encoding="utf-8"))
    others = (path for path in (EXERCISES / "checks").iterdir() if path.suffix != ".py")
    return [*unused.values(), *others]


def imported_checks(code: str) -> list[str]:
    """Return the words of each statement that imports from the checks, its modules among them."""
    statements = re.findall(r"(?m)^\s*(?:from|import) (?:checks|\.)[^(\n]*(?:\([^)]*)?", code)
    return re.findall(r"\w+", " ".join(statements))


def build_wheel(folder: Path) -> Path:
    """Build the library with the checks of the published worksheets."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    target = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    private = [f"/{glob.escape(p.relative_to(ROOT).as_posix())}" for p in unpublished_checks()]
    target["exclude"] = [*target.get("exclude", []), *private]
    [wheel] = WheelBuilder(str(ROOT), config=project).build(
        directory=str(folder), versions=["standard"]
    )
    return Path(wheel)


def fill_bundle(folder: Path, executed: Path) -> None:
    """Fill a new folder. Chapters are taken from `executed`, so that they show their figures."""

    def put(notebook: Node, source: Path, copy: Path) -> None:
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = with_live_links(cell.source, source, copy)
        nbformat.write(notebook, folder / copy)

    for name in (EXERCISES.name, SOLUTIONS, "reference"):
        (folder / name).mkdir(parents=True)
    for source in published("*.ipynb"):
        put(read(executed / source.name), source, place(source))
    for source in published(f"{EXERCISES.name}/*.ipynb"):
        put(student_version(read(source)), source, place(source))
        put(read(source), source, Path(SOLUTIONS, f"solved-{source.name}"))
    for source in PAGES:
        text = with_live_links(source.read_text(encoding="utf-8"), source, place(source))
        (folder / place(source)).write_text(text, encoding="utf-8")

    wheel = build_wheel(folder)
    shutil.copy(ROOT / "LICENSE", folder)
    shutil.copy(ROOT / "requirements.txt", folder / "versions.txt")
    requirements = f"--constraint versions.txt\n./{wheel.name}[notebooks]\n"
    (folder / "requirements.txt").write_text(requirements, encoding="utf-8")
