"""The tables of results: the marks, the files that gradebooks import, and the common mistakes."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from classroom.assignments import Task
from classroom.marking import mistake
from classroom.reporting.reports import Report
from classroom.tables import write_rows

Rows = list[Sequence[str | float | None]]
MOST_MISTAKES = 15


def marks_table(reports: list[Report], tasks: list[Task]) -> Rows:
    """A row for each student."""
    names = [task.name for task in tasks]
    rows: Rows = [["student", "total", "out of", *names, "to read", "notes", "name", "ID"]]
    for report in reports:
        student, marks = report.student, [report.marks[name] for name in names]
        is_marked = report.total is not None or any(mark is not None for mark in marks)
        unread = [
            name
            for name in student.submission.written
            if name not in report.by_hand or report.by_hand[name].points is None
        ]
        notes = "; ".join([*student.flags, *report.notes])
        sums = [report.total, report.out_of if is_marked else None]
        about = [" ".join(unread), notes, student.person.name, student.person.id]
        rows.append([student.key, *sums, *marks, *about])
    return rows


def mistakes_table(reports: list[Report], tasks: list[Task]) -> Rows:
    """The mistakes that the checks named most often."""
    numbers = {task.name: task.number for task in tasks}
    counts = Counter((n, mistake(said)) for r in reports for n, said in r.faults.items())
    commonest = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:MOST_MISTAKES]
    rows: Rows = [[count, f"Exercise {numbers[name]}", text] for (name, text), count in commonest]
    return [["students", "exercise", "mistake"], *rows]


def write_gradebooks(folder: Path, reports: list[Report], title: str, out_of: float) -> None:
    """Write each system's file, if it could tell who anyone is. Only settled totals go in."""
    people = Counter(report.student.person for report in reports)
    done = [(r.student.person, r.total) for r in reports if r.total is not None]
    done = [(person, total) for person, total in done if people[person] == 1]
    # Moodle gives up the whole import at a student whom it cannot find.
    strangers = {r.student.person for r in reports if "not on the roster" in r.student.flags}
    known = [(person, total) for person, total in done if person not in strangers]
    field = "email" if known and all(person.email for person, _ in known) else "id"
    tables: dict[str, tuple[Rows, Rows]] = {
        "canvas.csv": (
            [
                ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
                ["Points Possible", "", "", "", "", out_of],
            ],
            [[p.name or p.id, p.canvas, p.id, p.login, "", x] for p, x in done if p.canvas or p.id],
        ),
        "moodle.csv": (
            [["Email address" if field == "email" else "ID number", "Full name", title]],
            [[getattr(p, field), p.name, x] for p, x in known if getattr(p, field)],
        ),
        "moodle-worksheet.csv": (
            [["Identifier", "Full name", "Grade", "Last modified (grade)"]],
            [[f"Participant {p.moodle}", p.name, x, ""] for p, x in done if p.moodle],
        ),
    }
    for name, (header, rows) in tables.items():
        if rows:
            write_rows(folder / name, header + rows)
        else:
            (folder / name).unlink(missing_ok=True)
