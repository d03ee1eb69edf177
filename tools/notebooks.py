"""Where the book's notebooks are, and how a figure looks in one that is stored."""

import os
import re
from pathlib import Path
from typing import Any

import nbformat
from sphinx_external_toc.parsing import parse_toc_yaml

from tools import ROOT

TIMINGS = ROOT / "tools" / "timings.cfg"
# The metadata of an output whose picture was left out when the notebook was stored.
FIGURE_MARK = {"figure": "drawn when the cell runs"}
CAPTION = re.compile(r"\*\*Figure(?: (\S+))?\.\*\* \S")

Node = Any  # nbformat's notebooks, cells and outputs are untyped dictionaries.

# Each tool that runs notebooks imports this module, and its kernels inherit the setting. On a
# slow machine, the library's lines of progress would otherwise get into their outputs.
os.environ["KMEANS_PROGRESS"] = "0"


def book_notebooks(root: Path = ROOT) -> list[Path]:
    """Return every notebook under book/."""
    paths = (root / "book").rglob("*.ipynb")
    return sorted(path for path in paths if path.parent.name != ".ipynb_checkpoints")


def published(pattern: str, root: Path = ROOT) -> list[Path]:
    """Return the matching files of book/ that _toc.yml lists. Others may be an instructor's."""
    listed = parse_toc_yaml(root / "_toc.yml")
    paths = {path: path.relative_to(root) for path in sorted((root / "book").glob(pattern))}
    return [
        path
        for path, name in paths.items()
        if name.as_posix() in listed or name.with_suffix("").as_posix() in listed
    ]


def read(path: Path) -> Node:
    """Return the notebook in a file."""
    return nbformat.read(path, as_version=4)


def holds_image(output: Node) -> bool:
    """Tell whether an output carries a picture."""
    return any(mime.startswith("image/") for mime in output.get("data", {}))


def figures(cell: Node) -> list[Node]:
    """Return the outputs of a stored cell that stand for figures."""
    return [output for output in cell.get("outputs", []) if output.get("metadata") == FIGURE_MARK]
