"""What is set: a whole worksheet, or exercises chosen from the book's and the instructor's own."""

import json
import math
import os
import re
import runpy
import tomllib
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import nbformat

from book.exercises.checks import checks_of
from book.exercises.checks.kinds import Check, Sheet
from classroom import UsageError
from classroom.handouts import handout_cells
from classroom.worksheets import Exercise, Node, answer_names, exercises, read, worksheets


@dataclass(frozen=True)
class Task:
    """An exercise that is set. One with no `answers` to check is marked by hand."""

    number: str
    name: str  # of its column in the tables
    points: float
    source: Path
    answers: list[str] = field(default_factory=list)
    hidden: Mapping[str, Check] | None = None  # the instructor's checks, which students never see
    optional: bool = False  # It counts only once somebody has a mark for it.

    @property
    def is_personal(self) -> bool:
        """Whether its key depends on the student's ID."""
        return self.number.startswith("P.") and bool(self.answers) and not self.hidden


@dataclass(frozen=True)
class Assignment:
    """The tasks, under the name by which gradebooks know them."""

    name: str
    tasks: list[Task]

    @property
    def sources(self) -> list[Path]:
        """The solved worksheets that it draws on."""
        return list(dict.fromkeys(task.source for task in self.tasks))

    def cells(self, whole: bool = False) -> list[Node]:
        """Return the handout's cells, or those of the whole worksheets that it draws on."""
        cells = []
        for source in self.sources:
            tasks = tasks_of(source) if whole else [t for t in self.tasks if t.source == source]
            hidden = {task.number for task in tasks if task.hidden}
            try:
                cells += handout_cells(read(source), {t.number: t.points for t in tasks}, hidden)
            except SyntaxError as error:
                line = (error.text or error.msg).strip()
                raise UsageError(f"A cell of {source.name} is not plain Python: {line}") from error
        return cells


def find_worksheet(name: str, folder: Path = Path()) -> Path:
    """Return one of the book's worksheets by its name, or the instructor's own by its path."""
    if path := worksheets().get(name):
        return path
    if name.endswith(".ipynb") and (folder / name).is_file():
        return (folder / name).resolve()
    known = ", ".join(worksheets())
    raise UsageError(
        f"There is no worksheet {name}. Give the path of your own, or one of: {known}."
    )


def tasks_of(path: Path) -> list[Task]:
    """Return a solved worksheet's exercises. Hidden checks are in the .py file of the same name."""
    try:
        found = exercises(read(path))
    except ValueError as error:
        raise UsageError(f"{path.name} is not a solved worksheet: {error}") from error
    if not found or len({exercise.number for exercise in found}) < len(found):
        example = "'## Exercise E.1: Title'"
        raise UsageError(
            f"Each exercise of {path.name} needs a heading of its own, like {example}."
        )
    hidden = hidden_checks(path.with_suffix(".py"))
    return [task_of(exercise, path, hidden) for exercise in found]


def hidden_checks(script: Path) -> Sheet:
    """Return the checks in an instructor's file, if there is one."""
    try:
        return dict(runpy.run_path(str(script)).get("CHECKS", {})) if script.exists() else {}
    except Exception as error:  # It is the instructor's code, and can fail in any way.
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(script)]
        place = f" at line {frames[-1].lineno}" if frames else ""
        raise UsageError(f"{script.name} fails{place}: {type(error).__name__}: {error}") from error


def task_of(exercise: Exercise, path: Path, hidden: Sheet) -> Task:
    """Describe one exercise, if it has all that is needed to hand it out and to mark it."""
    number, where = exercise.number, f"Exercise {exercise.number} of {path.name}"
    if exercise.solution is None:
        raise UsageError(f"{where} must end with a folded solution, as the book's do.")
    if exercise.check is None:
        return Task(number, exercise.cell_name("answer"), exercise.points, path)
    if exercise.answer is None:
        raise UsageError(f'{where} needs the tag "answer" on the cell that answers it.')
    names, checks = answer_names(exercise), hidden.get(number, {})
    with suppress(ImportError, KeyError):
        checks = checks or checks_of(number)
    if not names or set(names) != set(checks):
        script = path.with_suffix(".py").name
        raise UsageError(f'{where} needs CHECKS["{number}"] in {script}, with a check for {names}.')
    name = exercise.cell_name("check")
    return Task(number, name, exercise.points, path, names, hidden.get(number))


def choose(points: Mapping[str, object], first: list[Path]) -> list[Task]:
    """Find exercises by number, in the `first` worksheets and then in the book's."""
    found: dict[str, Task] = {}
    for path in [*first, *worksheets().values()]:
        text = path.read_text(encoding="utf-8")
        if any(f"## Exercise {number}:" in text for number in points.keys() - found.keys()):
            found = {task.number: task for task in tasks_of(path)} | found
    tasks = []
    for number, value in points.items():
        if number not in found:
            raise UsageError(f"There is no exercise {number}. If it is your own, add --from FILE.")
        value = found[number].points if value is None else value
        if not isinstance(value, int | float) or not 0 <= value < math.inf:
            raise UsageError(f"The points for {number} must be 0 or more, and not {value!r}.")
        tasks.append(replace(found[number], points=value))
    if not tasks:
        raise UsageError("An assignment needs at least one exercise.")
    return tasks


def load(name: str) -> Assignment:
    """Return the assignment in a file that `set_assignment` wrote, or else a whole worksheet."""
    path = Path(name)
    if path.suffix != ".toml":
        tasks = tasks_of(find_worksheet(name))
        is_checked = any(task.answers for task in tasks)
        tasks = [replace(task, optional=is_checked and not task.answers) for task in tasks]
        return Assignment(path.stem, tasks)
    try:
        listed = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        first = [find_worksheet(sheet, path.parent) for sheet in listed["worksheets"]]
        return Assignment(path.stem, choose(dict(listed["points"]), first))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{name} is not an assignment ({error}). Make one with `set`.") from error


def set_assignment(name: Path, items: list[str], own: list[str]) -> tuple[Path, Path]:
    """Write an assignment's file and its handout. An item is a worksheet, 3.1, or 3.1=POINTS."""
    record = name.with_name(f"{name.name.removesuffix('.toml')}.toml")
    handout = name.with_name(f"worksheet-{record.stem}.ipynb")
    for path in (record, handout):
        if path.exists():
            raise UsageError(f"{path} exists. Delete it, or choose another name.")
    first = [find_worksheet(sheet) for sheet in own]
    points: dict[str, float | None] = {}
    for item in items:
        if chosen := re.fullmatch(r"(\w+\.\d+)(?:=(\d+\.?\d*))?", item):
            points[chosen[1]] = float(chosen[2]) if chosen[2] else None
        else:
            first.append(find_worksheet(item))
            points = dict.fromkeys(task.number for task in tasks_of(first[-1])) | points
    assignment = Assignment(record.stem, choose(points, first))
    cells = assignment.cells()
    listed = ", ".join(f"{task.number} ({task.points:g})" for task in assignment.tasks)
    title = (
        f"# {assignment.name}\n\nHand in this notebook. Its exercises, with their points: {listed}."
    )
    cells.insert(0, nbformat.v4.new_markdown_cell(title))
    for i, cell in enumerate(cells):
        cell.id = f"cell-{i + 1}"
    metadata = {"kernelspec": read(worksheets()["01-theory"]).metadata.kernelspec}
    record.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), handout)
    names = {path: name for name, path in worksheets().items()}
    sheets = [names.get(p) or Path(os.path.relpath(p, record.parent)).as_posix() for p in first]
    lines = [f"worksheets = {json.dumps(sheets, ensure_ascii=False)}", "", "[points]"]
    lines += [f'"{task.number}" = {task.points:g}' for task in assignment.tasks]
    record.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return record, handout
