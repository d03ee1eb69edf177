"""Read a student's notebook, however an editor has treated it, and find its exercises."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from classroom.assignments import Task
from classroom.tables import legible

HEADING = re.compile(r"\s*#+\s*Exercise (\w+\.\d+)")
CELL_NAME = re.compile(r"(?:answer|check)-(\w+)-(\d+)")
CHECK = re.compile(r"""^check\(\s*["'](\w+\.\d+)["']|^# Exercise (\w+\.\d+) is marked""", re.M)
PASSED = re.compile(r"^Exercise \S+: right\.$", re.M)


@dataclass(eq=False)
class Cell:
    """A cell with no metadata, by which a student could make nbgrader skip a check or stop."""

    kind: str
    source: str
    name: str = ""  # nbgrader's, if the cell still has it
    place: str = ""  # what a note calls it
    exercise: str = ""  # the number of the one under which it stands
    pictures: dict[str, Any] = field(default_factory=dict)
    saved: list[Any] = field(default_factory=list)  # its outputs as they were handed in
    task: Task | None = None  # The grader adds a cell for the marks of each.

    @property
    def checks(self) -> str:
        """The number of the exercise that it checks, if any."""
        found = CHECK.search(self.source) if self.kind == "code" else None
        return found[1] or found[2] if found else ""

    @property
    def passed(self) -> bool:
        """Whether a check in it had said "right" when the notebook was saved."""
        return any(PASSED.search(stored(output, "text")) for output in self.saved)


def joined(text: object) -> str:
    """Return text that a notebook stores whole or as a list of lines."""
    return legible("".join(map(str, text)) if isinstance(text, list) else str(text))


def part(data: Any, key: str, kind: type) -> Any:
    """Return an entry of some JSON, or an empty one if it is absent or is of another kind."""
    value = data.get(key) if isinstance(data, dict) else None
    return value if isinstance(value, kind) else kind()


def stored(data: object, key: str) -> str:
    """Return an entry of some JSON that should be text."""
    return joined(part(data, key, list) or part(data, key, str))


def read_cells(content: bytes) -> list[Cell]:
    """Return a notebook's cells. Editors break its schema in harmless ways, so none is applied."""
    try:
        listed = part(json.loads(content), "cells", list)
    except (ValueError, RecursionError):
        raise ValueError("not a notebook, or a damaged one") from None
    cells, current, seen = [], "", set()
    for position, data in enumerate(listed, start=1):
        kind = "code" if part(data, "cell_type", str) == "code" else "markdown"
        cell = Cell(kind, stored(data, "source"))
        name = part(part(part(data, "metadata", dict), "nbgrader", dict), "grade_id", str)
        named = CELL_NAME.fullmatch(name)
        number = ".".join(named.groups()) if named else cell.checks
        if kind == "markdown" and (heading := HEADING.match(cell.source)):
            current = heading[1]
        elif number and number not in seen:  # Its heading is gone. A copied cell moves nothing.
            current = number
        seen.add(current)
        cell.name, cell.exercise = name if named else "", current
        cell.place = cell.name or f"cell {position}"
        cell.pictures, cell.saved = part(data, "attachments", dict), part(data, "outputs", list)
        cells.append(cell)
    return cells
