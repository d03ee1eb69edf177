"""Read a solved worksheet, and derive from it the versions that students see.

An exercise runs from its heading to its folded solution. Between them, the cell tagged "answer"
holds the solution's code, a cell that calls `check` names the answers, and a cell tagged "spoiler"
runs what the student was asked to predict. Its points go by its level, unless the heading's cell
has "points" in its metadata.
"""

import ast
import copy
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_markdown_cell

from classroom import EXERCISES

Node = Any  # nbformat's notebooks and cells are untyped dictionaries.

POINTS = {"easy": 1, "medium": 2, "hard": 3}
RUBRIC_POINTS = 4  # for each exercise of a worksheet that has no checks
HEADING = re.compile(
    r"## Exercise (?P<number>\w+\.\d+): .+\n\n"
    rf"\*(?P<kind>[\w ]+), (?P<level>{'|'.join(POINTS)})\.\*"
)
SOLUTION = "<details><summary>Solution</summary>\n\n"
RULES = (
    "Two decimals are always enough. Write functions with NumPy alone unless the exercise allows "
    "more, and leave the arrays that they are given unchanged. Where an exercise also asks why, "
    "add a cell for your answer."
)
WRITE_HERE = "*Write your answer here.*"


@dataclass
class Exercise:
    """The cells that play a part in one exercise. Only a written one has no `answer`."""

    number: str
    kind: str
    points: float
    solution: Node = None
    answer: Node = None
    check: Node = None
    spoilers: list[Node] = field(default_factory=list)
    cells: list[Node] = field(default_factory=list)  # all, from its heading to the next

    def cell_name(self, part: str) -> str:
        """The name by which nbgrader knows the "answer" or the "check" of this exercise."""
        return f"{part}-{self.number.replace('.', '-')}"


def worksheets() -> dict[str, Path]:
    """Return the solved worksheets by name."""
    return {path.stem: path for path in sorted(EXERCISES.glob("*.ipynb"))}


def read(path: Path) -> Node:
    """Return the notebook in a file."""
    return nbformat.read(path, as_version=4)


def exercises(notebook: Node) -> list[Exercise]:
    """Find the exercises of a solved worksheet."""
    found: list[Exercise] = []
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if cell.source.startswith("## Exercise"):
            if not (heading := HEADING.match(cell.source)):
                raise ValueError(f"{cell.source[:70]!r} should match {HEADING.pattern}")
            found.append(Exercise(heading["number"], heading["kind"], POINTS[heading["level"]]))
        elif not found:
            if "answer" in tags or cell.source.startswith(SOLUTION):
                raise ValueError("an answer stands above the first heading of an exercise")
            continue
        elif cell.source.startswith(SOLUTION):
            if found[-1].solution is not None:
                raise ValueError(f"exercise {found[-1].number} has two solutions")
            found[-1].solution = cell
        elif cell.source.startswith("check("):
            found[-1].check = cell
        elif "answer" in tags:
            if found[-1].answer is not None:
                raise ValueError(f"exercise {found[-1].number} has two cells tagged as its answer")
            found[-1].answer = cell
        elif "spoiler" in tags:
            found[-1].spoilers.append(cell)
        found[-1].cells.append(cell)
    has_checks = any(exercise.check for exercise in found)
    for exercise in found:
        usual = exercise.points if has_checks else RUBRIC_POINTS
        exercise.points = exercise.cells[0].metadata.get("points", usual)
    return found


def answer_names(exercise: Exercise) -> list[str]:
    """Return the names that an exercise's check is given."""
    return re.findall(r"(\w+)=", exercise.check.source)


def blank(exercise: Exercise) -> str:
    """Reduce the answer to the names that are checked, and the heads of those that are functions.

    nbgrader's own blank raises an error, which would stop Run All.
    """
    if exercise.check is None:
        return "# Your work here."
    source = exercise.answer.source
    heads = {
        node.name: "\n".join(source.splitlines()[node.lineno - 1 : node.body[0].end_lineno])
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node)
    }
    return "\n".join(
        f"{heads[name]}\n    return ..." if name in heads else f"{name} = ..."
        for name in answer_names(exercise)
    )


def practice_version(solved: Node) -> Node:
    """The worksheet for a reader alone: blanks to fill, and each solution whole in its fold."""
    notebook = copy.deepcopy(solved)
    if exercises(solved)[0].number[0].isdigit():  # The capstone and personal sheet have their own.
        notebook.cells[0].source += f"\n\n{RULES}"
    for exercise in exercises(notebook):
        if answer := exercise.answer:
            cells = [answer, *exercise.spoilers]
            printed = "".join(output.get("text", "") for cell in cells for output in cell.outputs)
            code = f"```python\n{answer.source}\n```\n\n"
            code += f"```text\n{printed}```\n\n" if printed else ""
            exercise.solution.source = exercise.solution.source.replace(SOLUTION, SOLUTION + code)
            answer.source, answer.metadata = blank(exercise), {"tags": ["answer"]}
    return without_outputs(notebook)


def student_version(solved: Node) -> Node:
    """The worksheet to hand out: blanks, hints, no solutions, and nbgrader's marks on the cells."""
    notebook = practice_version(solved)
    for exercise in exercises(notebook):
        place = notebook.cells.index(exercise.solution)
        if exercise.answer is None:
            exercise.answer = new_markdown_cell(
                WRITE_HERE, id=exercise.solution.get("id", "answer")
            )
            notebook.cells[place] = exercise.answer
        else:
            del notebook.cells[place]
        # nbgrader insists that a written answer have marks of its own.
        marks = {"grade": True, "points": 0} if exercise.answer.cell_type == "markdown" else {}
        enroll(exercise.answer, exercise.cell_name("answer"), solution=True, **marks)
        if exercise.check is not None:
            name, points = exercise.cell_name("check"), exercise.points
            enroll(exercise.check, name, grade=True, locked=True, points=points)
            exercise.check.metadata.editable = False
    return notebook


def enroll(cell: Node, name: str, **role: float) -> None:
    """Make a cell known to nbgrader."""
    plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
    cell.metadata.update(deletable=False, nbgrader={**plain, "grade_id": name, **role})


def without_outputs(notebook: Node) -> Node:
    """Clear every cell's outputs, in place."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook
