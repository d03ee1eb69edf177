"""nbgrader's export plugins for the gradebooks of Canvas and Moodle.

Its own plugin gives 0 to work that is missing or not yet marked, and quotes no name with a comma.
"""

from collections import defaultdict
from functools import cached_property
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from classroom.collecting.roster import Person
from classroom.collecting.students import Student
from classroom.reporting.reports import Report
from classroom.reporting.sheets import Row, Rows
from classroom.running.course import Course, total_in
from classroom.tables import write_rows


class Export(ExportPlugin):  # type: ignore[misc]
    """Writes the totals of those students whom a system can identify, or no file if none."""

    name: str

    def __init__(self, folder: Path, students: list[Student], title: str, out_of: float) -> None:
        super().__init__(to=str(folder / self.name))
        self.students, self.title, self.out_of = students, title, out_of

    def export(self, gradebook: Gradebook) -> None:
        known = filter(self.knows, self.students)
        if rows := [self.row(s.person, total_in(gradebook, s.seat)) for s in known]:
            write_rows(Path(self.to), [*self.header(), *rows])
        else:
            Path(self.to).unlink(missing_ok=True)

    def knows(self, student: Student) -> bool:
        """Tell whether the system could find this student."""
        raise NotImplementedError

    def header(self) -> Rows:
        """Return the rows above the students'."""
        raise NotImplementedError

    def row(self, person: Person, total: float) -> Row:
        """Return one student's row."""
        raise NotImplementedError


class Canvas(Export):
    """For the import in Canvas's gradebook."""

    name = "canvas.csv"

    def knows(self, student: Student) -> bool:
        return bool(student.person.canvas or student.person.id)

    def header(self) -> Rows:
        columns = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", self.title]
        return [columns, ["Points Possible", "", "", "", "", self.out_of]]

    def row(self, person: Person, total: float) -> Row:
        return [person.name or person.id, person.canvas, person.id, person.login, "", total]


class Moodle(Export):
    """For the import in Moodle's gradebook, which gives up at a student whom it cannot find."""

    name = "moodle.csv"

    @cached_property
    def by_email(self) -> bool:
        """Whether addresses identify as many students as IDs do."""
        people = [student.person for student in self.students if not student.is_stranger]
        return sum(bool(p.email) for p in people) >= sum(bool(p.id) for p in people)

    def knows(self, student: Student) -> bool:
        return bool(self._sign(student.person)) and not student.is_stranger

    def header(self) -> Rows:
        return [["Email address" if self.by_email else "ID number", "Full name", self.title]]

    def row(self, person: Person, total: float) -> Row:
        return [self._sign(person), person.name, total]

    def _sign(self, person: Person) -> str:
        return person.email if self.by_email else person.id


class MoodleWorksheet(Export):
    """For the upload of a grading worksheet in a Moodle assignment."""

    name = "moodle-worksheet.csv"

    def knows(self, student: Student) -> bool:
        return bool(student.person.moodle)

    def header(self) -> Rows:
        return [["Identifier", "Full name", "Grade", "Last modified (grade)"]]

    def row(self, person: Person, total: float) -> Row:
        return [f"Participant {person.moodle}", person.name, total, ""]


def write_gradebooks(folder: Path, course: Course, reports: list[Report], title: str) -> list[str]:
    """Write each system's file, if it could tell who anyone is, and say whose total it lacks."""
    students, told = one_each(reports)
    with course.gradebook() as gradebook:
        for kind in (Canvas, Moodle, MoodleWorksheet):
            plugin = kind(folder, students, title, reports[0].out_of)
            plugin.export(gradebook)
            lacking = [student.key for student in students if not plugin.knows(student)]
            if 0 < len(lacking) < len(students):
                told.append(f"{kind.name} lacks {', '.join(lacking)}: it cannot tell who that is.")
    return told


def one_each(reports: list[Report]) -> tuple[list[Student], list[str]]:
    """Return each student with a total once, and say where two totals are one student's."""
    totals: dict[object, list[Report]] = defaultdict(list)
    for report in reports:
        if report.total is not None:
            totals[report.student.entry or report.student.key].append(report)
    counted, told = [], []
    for theirs in totals.values():
        theirs = [report for report in theirs if report.given_total is not None] or theirs
        if len({report.total for report in theirs}) == 1:
            counted.append(theirs[0].student)
        else:
            names = " and ".join(report.student.key for report in theirs)
            told.append(f"{names} are one student. Give one of them a total in by-hand.csv.")
    return counted, told
