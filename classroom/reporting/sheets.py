"""The tables of results: the marks, the files that gradebooks import, and the common mistakes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from classroom.assignments import Task
from classroom.marking import mistake
from classroom.reporting.reports import Report
from classroom.tables import write_rows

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


def one_each(reports: list[Report]) -> tuple[list[Report], list[str]]:
    """Return the report that counts for each student with a total, and what is left to decide."""
    totals: dict[object, list[Report]] = defaultdict(list)
    for report in reports:
        if report.total is not None:
            totals[report.student.entry or report.student.key].append(report)
    counted, told = [], []
    for theirs in totals.values():
        theirs = [report for report in theirs if report.given_total is not None] or theirs
        if len({report.total for report in theirs}) == 1:
            counted.append(theirs[0])
        else:
            names = " and ".join(report.student.key for report in theirs)
            told.append(f"{names} are one student. Give one of them a total in by-hand.csv.")
    return counted, told


def write_gradebooks(folder: Path, reports: list[Report], title: str, out_of: float) -> list[str]:
    """Write each system's file, if it could tell who anyone is, and say whose total it lacks."""
    reports, told = one_each(reports)
    done = [(r.student.key, r.student.person, r.total) for r in reports]
    # Moodle gives up the whole import at a student whom it cannot find.
    strangers = {r.student.key for r in reports if "not on the roster" in r.student.flags}
    known = [(key, person, total) for key, person, total in done if key not in strangers]
    emails, ids = (sum(bool(getattr(p, f)) for _, p, _ in known) for f in ("email", "id"))
    field = "email" if emails >= ids else "id"
    tables: dict[str, tuple[Rows, dict[str, Row]]] = {
        "canvas.csv": (
            [
                ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
                ["Points Possible", "", "", "", "", out_of],
            ],
            {
                key: [p.name or p.id, p.canvas, p.id, p.login, "", x]
                for key, p, x in done
                if p.canvas or p.id
            },
        ),
        "moodle.csv": (
            [["Email address" if field == "email" else "ID number", "Full name", title]],
            {key: [getattr(p, field), p.name, x] for key, p, x in known if getattr(p, field)},
        ),
        "moodle-worksheet.csv": (
            [["Identifier", "Full name", "Grade", "Last modified (grade)"]],
            {key: [f"Participant {p.moodle}", p.name, x, ""] for key, p, x in done if p.moodle},
        ),
    }
    for name, (header, rows) in tables.items():
        if not rows:
            (folder / name).unlink(missing_ok=True)
            continue
        write_rows(folder / name, [*header, *rows.values()])
        if lacking := [key for key, _, _ in done if key not in rows]:
            told.append(f"{name} lacks {', '.join(lacking)}: it cannot tell who that is.")
    return told
