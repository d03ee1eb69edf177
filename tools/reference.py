"""A Sphinx extension for the library's reference, so that docstrings can stay plain for `help`."""

import re
from dataclasses import is_dataclass
from typing import Any

from sphinx.application import Sphinx

import kmeans_lib as km

NAMES = "|".join(km.__all__)
MENTION = re.compile(rf"(?<![`:])`((?:{NAMES})(?:\.\w+)?)`(?!`)")
CLASS = re.compile(rf"(?<!`)\b(?=[A-Z])({NAMES})\b")


def link_names(app: Sphinx, what: str, name: str, obj: Any, options: Any, lines: list[str]) -> None:
    """Link each public name in backquotes, and each class that is given as a result's type."""
    for row, line in enumerate(lines):
        if row >= 2 and lines[row - 2] in ("Returns", "Yields"):
            line = CLASS.sub(r"`\1`", line)
        lines[row] = MENTION.sub(r":py:obj:`\1 <kmeans_lib.\1>`", line)


def shorten_inherited(
    app: Sphinx, what: str, name: str, obj: Any, options: Any, lines: list[str]
) -> None:
    """A method that its parent has described already gets the first line of that, and no more."""
    if what == "method" and (obj.__doc__ is None or not name.endswith(obj.__qualname__)):
        lines[1:] = [""]


def plain_signature(
    app: Sphinx, what: str, name: str, obj: Any, options: Any, signature: str | None, result: Any
) -> tuple[str, None] | None:
    """Name a default function as one would type it. A result is read, not made: it shows none."""
    is_record = what == "class" and (is_dataclass(obj) or issubclass(obj, tuple))
    if is_record and not issubclass(obj, km.Metric):
        return "", None
    return (re.sub(r"<function (\w+)[^>]*>", r"\1", signature), None) if signature else None


def skip_bare_fields(
    app: Sphinx, what: str, name: str, obj: Any, skip: bool, options: Any
) -> bool | None:
    """Leave out the fields of a named tuple, which the docstring of its class describes."""
    return True if str(obj.__doc__).startswith("Alias for field number") else None


def setup(app: Sphinx) -> None:
    """Connect the steps, ahead of Napoleon's own reading of a docstring (priority 500)."""
    app.setup_extension("sphinx.ext.autodoc")
    for step in (shorten_inherited, link_names):
        app.connect("autodoc-process-docstring", step, priority=400)
    app.connect("autodoc-process-signature", plain_signature)
    app.connect("autodoc-skip-member", skip_bare_fields)
