"""An nbgrader course with one assignment: its gradebook, and the notebooks as they ran."""

import logging
import os
import sysconfig
from collections.abc import Mapping
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, BaseConverter, GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import LimitOutput, SaveAutoGrades
from nbgrader.utils import rmtree
from traitlets.config import Config

from classroom.assignments import Task
from classroom.collecting.students import Student
from classroom.reporting.by_hand import TOTAL, Entry
from classroom.running.kernel import ConfinedRun
from classroom.worksheets import Node, enroll, read

NAME = "work"  # of the assignment and of its notebook
KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
LOG = logging.getLogger("classroom")

Scores = dict[str, float]  # by the name of the task, and the total


def marked_cell(task: Task) -> Node:
    """Return the cell to which nbgrader attaches a task's marks."""
    if task.answers:
        cell = new_code_cell(f"# Exercise {task.number}")
        enroll(cell, task.name, grade=True, locked=True, points=task.points)
    else:
        cell = new_markdown_cell(f"Exercise {task.number}")
        enroll(cell, task.name, task=True, locked=True, points=task.points)
    return cell


class OneNotebook(BaseConverter):  # type: ignore[misc]
    """Takes the notebook's path as it is. nbgrader would read a folder "[2027]" as a pattern."""

    def init_notebooks(self) -> None:
        folder = self._format_source(NAME, self.coursedir.student_id)
        self.assignments = {folder: [f"{folder}{os.sep}{NAME}.ipynb"]}
        self.notebooks: list[str] = []


class Generate(OneNotebook, GenerateAssignment):  # type: ignore[misc]
    """Enters the tasks in the gradebook."""


class Grade(OneNotebook, Autograde):  # type: ignore[misc]
    """Runs one student's notebook."""


class Course:
    """It knows students by seat, since their IDs can be any text."""

    def __init__(self, root: Path, tasks: list[Task]) -> None:
        """Open the course, or begin it afresh if the tasks are not those that it was made for."""
        self.root = root.resolve()
        summary, stamp = repr([(task.name, task.points) for task in tasks]), root / "tasks.txt"
        if not stamp.exists() or stamp.read_text(encoding="utf-8") != summary:
            if root.exists():
                rmtree(str(root))
            find_programs()
            self._put([marked_cell(task) for task in tasks], "source")
            self._stage(Generate).start()
            stamp.write_text(summary, encoding="utf-8")

    def autograde(self, seat: str, cells: list[Node], run: ConfinedRun) -> bool:
        """Run a student's cells and store the marks. Tell whether the run came to its end."""
        self._put(cells, "submitted", seat)
        stage = self._stage(Grade, seat)
        stage.autograde_preprocessors = [run, LimitOutput, SaveAutoGrades]
        try:
            stage.start()
        except NbGraderException:
            return False
        return True

    def outputs(self, seat: str) -> list[list[Node]] | None:
        """Return the outputs of each cell, if the student's notebook has run."""
        path = self._file("autograded", seat)
        return [cell.get("outputs", []) for cell in read(path).cells] if path.exists() else None

    def gradebook(self) -> Gradebook:
        """Open the gradebook, for a `with` statement."""
        return Gradebook(CourseDirectory(root=str(self.root)).db_url)

    def enter(self, student: Student, by_hand: Mapping[str, Entry], penalty: float) -> Scores:
        """Enter what the instructor gave, and the percentage that lateness costs this student."""
        seat, person = student.seat, student.person
        with self.gradebook() as gradebook:
            about = {"last_name": person.name, "email": person.email, "lms_user_id": student.key}
            gradebook.update_or_create_student(seat, **about)
            [notebook] = gradebook.update_or_create_submission(NAME, seat).notebooks
            for grade in notebook.grades:
                grade.manual_score = by_hand.get(grade.name, Entry()).points
            for comment in notebook.comments:
                comment.manual_comment = by_hand.get(comment.name, Entry()).comment or None
            gradebook.db.commit()
            # nbgrader has no place for a total given by hand, but for the deduction that leaves it.
            given, earned = by_hand.get(TOTAL, Entry()).points, notebook.score
            deduction = earned * penalty / 100 if given is None else earned - given
            notebook.late_submission_penalty = deduction
            gradebook.db.commit()
            scores = {grade.name: grade.score for grade in notebook.grades}
            return scores | {TOTAL: total_in(gradebook, seat)}

    def _stage(self, converter: type, seat: str = "*") -> Node:
        config = Config(CourseDirectory={"root": str(self.root), "assignment_id": NAME})
        directory = CourseDirectory(config=config, student_id=seat)
        return converter(directory, config=config, log=LOG, force=True)

    def _file(self, stage: str, seat: str = ".") -> Path:
        return self.root / stage / seat / NAME / f"{NAME}.ipynb"

    def _put(self, cells: list[Node], stage: str, seat: str = ".") -> None:
        self._file(stage, seat).parent.mkdir(parents=True, exist_ok=True)
        notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
        nbformat.write(notebook, self._file(stage, seat))


def total_in(gradebook: Gradebook, seat: str) -> float:
    """Return a student's total. Work that has no mark yet counts as 0 in it."""
    submission = gradebook.find_submission(NAME, seat)
    return round(float(submission.score - submission.late_submission_penalty), 2)


def find_programs() -> None:
    """Let nbgrader find its programs, though no venv is active."""
    schemes = sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")
    programs = [sysconfig.get_path("scripts", scheme) for scheme in schemes]
    os.environ["PATH"] = os.pathsep.join(dict.fromkeys([*programs, *os.get_exec_path()]))
