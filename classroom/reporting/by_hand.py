"""by-hand.csv: the instructor's points and comments. The command adds rows, and drops none."""

import math
from dataclasses import dataclass
from pathlib import Path

from classroom import UsageError
from classroom.assignments import Task
from classroom.collecting.students import Student
from classroom.tables import read_grid, read_rows, write_rows

COLUMNS = ["student", "exercise", "points", "out of", "comment"]
TOTAL = "total"


@dataclass(frozen=True)
class Entry:
    """What the instructor gave one student for one task, or for the whole."""

    points: float | None = None
    comment: str = ""


class HandMarks:
    """The entries by student and by the name of the task, and the tasks that are `counted`."""

    def __init__(self, path: Path, students: list[Student], tasks: list[Task]) -> None:
        self.path, self.rows = path, read_rows(path) if path.exists() else []
        self.entries: dict[str, dict[str, Entry]] = {student.key: {} for student in students}
        if self.rows and (lost := set(COLUMNS) - {"out of"} - self.rows[0].keys()):
            raise UsageError(f"{path} has lost its column {min(lost)!r}. Put it back.")
        names, most = {TOTAL: TOTAL}, {TOTAL: sum(task.points for task in tasks)}
        for task in tasks:
            others = [task.number, task.name.replace("check", "answer", 1), task.name]
            names |= dict.fromkeys(map(str.casefold, others), task.name)
            most[task.name] = task.points
        for line, row in enumerate(self.rows, start=2):
            key, name = whose(row["student"], students), names.get(row["exercise"].casefold())
            try:
                if key and name:
                    self._enter(
                        key, name, Entry(points_in(row["points"], most[name]), row["comment"])
                    )
                elif row["points"] or row["comment"]:
                    lacking = "exercise" if key else "student"
                    raise ValueError(f"there is no {lacking} {row[lacking]!r}")
            except ValueError as error:
                raise UsageError(
                    f"Row {line} of {path}: {error}. Mend it, and run again."
                ) from None
        marked = {name for key in self.entries for name in self.points(key)}
        self.counted = [task for task in tasks if not task.optional or task.name in marked]
        out_of = sum(task.points for task in self.counted)
        if over := [key for key in self.entries if self.points(key).get(TOTAL, 0) > out_of]:
            raise UsageError(f"In {path}, the total of {over[0]} should be at most {out_of:g}.")

    def _enter(self, key: str, name: str, entry: Entry) -> None:
        earlier = self.entries[key].get(name, Entry())
        if Entry() not in (earlier, entry) and earlier != entry:
            raise ValueError(f"an earlier row marks {name} for {key} too")
        self.entries[key][name] = entry if earlier == Entry() else earlier

    def points(self, key: str) -> dict[str, float]:
        """Return the points that one student was given."""
        return {name: e.points for name, e in self.entries[key].items() if e.points is not None}

    def ask_for(self, wanted: list[tuple[str, Task]]) -> None:
        """Add an empty row for each student and task that has none."""
        new = [(key, task) for key, task in wanted if task.name not in self.entries[key]]
        if new or not self.path.exists():
            # It may have been edited since it was read, and it keeps the form that it was saved in.
            header, rows, separator = read_grid(self.path) if self.path.exists() else ([], [], ",")
            header += [name for name in COLUMNS if name not in map(str.casefold, header)]
            for key, task in new:
                most = f"{task.points:g}".replace(".", "," if separator == ";" else ".")
                cells = {"student": key, "exercise": task.name, "out of": most}
                rows.append([cells.get(name.casefold(), "") for name in header])
            write_rows(self.path, [header, *rows], separator)


def whose(text: str, students: list[Student]) -> str | None:
    """Return the key of the student that a cell names, though a spreadsheet drop its zeros."""
    if any(student.key == text for student in students):
        return text
    bare = text.casefold().lstrip("0")
    same = [
        student.key
        for student in students
        if bare
        in {name.casefold().strip().lstrip("0") for name in [student.key, *student.person.ids]}
    ]
    return same[0] if text and len(same) == 1 else None


def points_in(text: str, most: float) -> float | None:
    """Read a mark, which may have a decimal comma."""
    if not text:
        return None
    try:
        points = float(text.replace(",", "."))
    except ValueError:
        points = math.nan
    if not 0 <= points <= most:
        raise ValueError(f"the points should be a number from 0 to {most:g}, and not {text!r}")
    return points
