"""The tables of results: the marks, and the common mistakes."""

from collections import Counter
from collections.abc import Sequence

from classroom.assignments import Task
from classroom.marking import mistake
from classroom.reporting.reports import Report

Row = Sequence[str | float | None]
Rows = list[Row]
MOST_MISTAKES = 15


def marks_table(reports: list[Report], tasks: list[Task]) -> Rows:
    """A row for each student."""
    names = [task.name for task in tasks]
    rows: Rows = [["student", "total", "out of", *names, "to read", "notes", "name", "ID"]]
    for report in reports:
        student, marks = report.student, [report.marks[name] for name in names]
        is_marked = report.total is not None or any(mark is not None for mark in marks)
        read = {  # An explanation beside a check has no points of its own, so a comment will do.
            name.replace("check", "answer", 1)
            for name, entry in report.by_hand.items()
            if entry.points is not None or (entry.comment and name.startswith("check"))
        }
        unread = [name for name in student.submission.written if name not in read]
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
