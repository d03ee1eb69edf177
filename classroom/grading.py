"""Grade an assignment: collect the work, run what is new, and write the results."""

import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path, PurePosixPath

from nbformat.v4 import new_code_cell, new_markdown_cell

from classroom import ROOT, UsageError
from classroom.assignments import Assignment
from classroom.collecting.downloads import Delivery, collect
from classroom.collecting.roster import Person, read_roster
from classroom.collecting.students import TYPED_ID, Student, enroll_all, settle_ids
from classroom.collecting.submissions import Reader, is_notebook
from classroom.marking import judge
from classroom.reporting.by_hand import HandMarks, whose
from classroom.reporting.exports import write_gradebooks
from classroom.reporting.feedback import write_feedback
from classroom.reporting.reports import Report
from classroom.reporting.sheets import marks_table, mistakes_table
from classroom.results import Results, digest, safe_name
from classroom.running.course import LOG, Course, marked_cell
from classroom.running.kernel import ConfinedRun
from classroom.running.sandbox import CHECKS, LIBRARY, Limits, require_sandbox
from classroom.tables import write_rows

MOST_COPIES = 2  # A student has at most a blank and a finished copy, as a rule.


@dataclass(frozen=True)
class Rules:
    """What the instructor says of the class. What is left as None stays as it was last given."""

    roster: Path | None = None
    due: datetime | None = None
    late_penalty: float | None = None


def grade(
    assignment: Assignment,
    submissions: Path,
    folder: Path,
    limits: Limits,
    rules: Rules,
    regrade: list[str] | None = None,
) -> list[str]:
    """Bring a folder of results up to date, and return what the instructor should be told.

    Work that has run before runs again if it has changed, or `regrade` names it or is empty.
    """
    results = Results(folder, assignment.name)
    if limits.confined:
        require_sandbox(limits, [ROOT, submissions, folder, *assignment.sources])
    remember(rules, results)
    reader = Reader(assignment)
    told = take_in(submissions, reader, results, [folder, *filter(None, [rules.roster])])
    students = class_of(reader, results)
    HandMarks(folder / "by-hand.csv", students, assignment.tasks)  # Refuse it before a long run.
    with logging_to(folder / "grading.log"):
        course = Course(results.records / "nbgrader", assignment.tasks)
        run_all(course, assignment, students, results, limits, regrade)
        return told + write_results(course, assignment, students, results)


@contextmanager
def logging_to(path: Path) -> Iterator[None]:
    """Send nbgrader's warnings and errors to a file."""
    handler = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
    logging.root.addHandler(handler)
    logging.captureWarnings(True)
    try:
        with warnings.catch_warnings(action="default"):
            yield
    finally:
        logging.captureWarnings(False)
        logging.root.removeHandler(handler)
        handler.close()


def remember(rules: Rules, results: Results) -> None:
    """Keep the rules, so that a run without them changes no mark."""
    if rules.roster is not None:
        results.memory["roster"] = [asdict(person) for person in read_roster(rules.roster)]
    if rules.due is not None:
        results.memory["due"] = rules.due.timestamp()
    if rules.late_penalty is not None:
        results.memory["late penalty"] = rules.late_penalty


def take_in(submissions: Path, reader: Reader, results: Results, skipped: list[Path]) -> list[str]:
    """Copy a download into the records, and say what was passed over.

    One that is given again does not undo what has come since, unless that cannot be graded.
    """
    strays: list[str] = []
    delivery, told, source = None, [], submissions.resolve().name
    is_first = "taken" not in results.memory  # Later, a lone student is a latecomer.
    most_copies = MOST_COPIES * len(reader.assignment.sources)
    for delivery in collect(submissions, skipped, strays):
        if delivery.is_alone and is_first and len(reader.copies(delivery)[0]) > most_copies:
            raise UsageError(
                f"All the work in {submissions} is in {delivery.student}, which could be a class "
                "or one student. For a class, unzip it and give that folder itself. For one "
                "student, leave only the notebook that counts."
            )
        key = delivery.student = results.known_as(delivery)
        taken = results.memory.setdefault("taken", {}).setdefault(key, [])
        stamp = digest(repr([source, *(u.version for u in delivery.uploads)]), contents(delivery))
        if stamp in taken[:-1] and reader.read(later := results.delivery(digest(key))).cells:
            if contents(later) != contents(delivery):
                told.append(f"Kept the work of {key} that came after this download.")
            continue
        results.save()
        results.keep(delivery)
        if taken[-1:] != [stamp]:
            taken.append(stamp)
    if delivery is None:
        raise UsageError(f"{submissions} is not a folder or a zip with submissions in it.")
    results.save()
    return [*(f"Passed over {name}, which is no student's." for name in strays), *told]


def contents(delivery: Delivery) -> str:
    """Return a short name for what a student's files hold."""
    return digest(*sorted(upload.content for upload in delivery.uploads))


def class_of(reader: Reader, results: Results) -> list[Student]:
    """Return all who have handed in work, now or before, and all on the roster."""
    students = []
    for delivery in results.deliveries():
        submission = reader.read(delivery)
        data = (u.content for u in delivery.uploads if u in submission.graded or not is_notebook(u))
        students.append(Student(delivery.student, delivery.person, submission, digest(*data)))
    students.sort(key=lambda student: student.key)
    students = enroll_all(students, [Person(**known) for known in results.memory.get("roster", [])])
    if any(TYPED_ID.search(source) for source in reader.given_code):
        settle_ids(students)
    return students


def run_all(
    course: Course,
    assignment: Assignment,
    students: list[Student],
    results: Results,
    limits: Limits,
    regrade: list[str] | None,
) -> None:
    """Run each notebook whose marks could have changed. An interrupted run loses only the last."""
    again = {name: whose(name, students) for name in regrade or []}
    if unknown := [name for name, key in again.items() if key is None]:
        raise UsageError(f"There is no student {unknown[0]!r}. Name one as marks.csv does.")
    own = [path for source in assignment.sources for path in (source, source.with_suffix(".py"))]
    code = [*CHECKS.glob("*.py"), *Path(__file__).parent.rglob("*.py"), *own]
    edition = digest(*(path.read_bytes() for path in sorted(code) if path.exists()))
    runs, present = results.memory["runs"], [s for s in students if s.submission.cells]
    for done, student in enumerate(present, start=1):
        seat, stamp = student.seat, digest(edition, student.digest, str(student.data_id))
        is_asked = regrade == [] or student.key in again.values()
        if is_asked or runs.get(seat) != stamp or course.outputs(seat) is None:
            runs[seat] = None
            if run_one(course, student, results.delivery(seat), limits):
                runs[seat] = stamp
            results.save()
            print(f"Done {done} of {len(present)}", flush=True)


def run_one(course: Course, student: Student, delivery: Delivery, limits: Limits) -> bool:
    """Run one student's notebook among their other files. Tell whether it ran to its end."""
    cells, judges = [], {}
    for cell in student.submission.cells:
        if cell.task is None:
            cells.append(new_code_cell(cell.source) if cell.kind == "code" else new_markdown_cell())
        else:
            cells.append(marked_cell(cell.task))
            if cell.task.answers:
                judges[cell.task.name] = partial(judge, cell.task, student.data_id)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as files:
        lay_out(delivery, PurePosixPath(student.submission.graded[0].path).parent, Path(files))
        run = ConfinedRun(limits, Path(files), judges)
        run.log = LOG
        if course.autograde(student.seat, cells, run):
            return True
    is_greedy = run.exceeded.is_set()
    cause = "took too much memory or too many processes" if is_greedy else "crashed or hung"
    place = student.submission.cells[run.index].place
    student.submission.notes.append(f"not graded: Python {cause} at {place}; see grading.log")
    return False


def lay_out(delivery: Delivery, home: PurePosixPath, folder: Path) -> None:
    """Write out the files that lay beside a notebook, but for copies of the book's packages."""
    for upload in sorted(delivery.uploads, key=lambda upload: upload.version):
        path = PurePosixPath(upload.path)
        parts = path.relative_to(home).parts if path.is_relative_to(home) else path.parts
        if parts and not is_notebook(upload) and parts[0] not in (CHECKS.name, LIBRARY.name):
            target = folder.joinpath(*map(safe_name, parts))
            with suppress(OSError):  # A zip can give a file and a folder the same name.
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(upload.content)


def write_results(
    course: Course, assignment: Assignment, students: list[Student], results: Results
) -> list[str]:
    """Write the tables and the feedback, and return a summary."""
    folder = results.folder
    hand = HandMarks(folder / "by-hand.csv", students, assignment.tasks)
    tasks = hand.counted
    reports, penalty = [], results.memory.get("late penalty", 0)
    for student in students:
        seat, entries = student.seat, hand.entries[student.key]
        has_run = student.submission.cells and results.memory["runs"].get(seat)
        outputs = course.outputs(seat) if has_run else None
        late = bool(student.digest) and is_late(student, results.memory.get("due"))
        reports.append(Report(student, tasks, outputs, entries, late, penalty))
        reports[-1].settle(course.enter(student, entries, penalty * late))
        flag_stale_marks(student, hand, results)
    wanted = [
        (report.student.key, task)
        for task in assignment.tasks
        for report in reports
        if task.name in report.student.submission.written
        or (report.outputs and report.marks.get(task.name, 0) is None)
    ]
    hand.ask_for(wanted)
    told = set_edits_aside(results)
    if "due" in results.memory:
        told += flag_unknown_times(students)
    write_rows(folder / "marks.csv", marks_table(reports, tasks))
    results.memory["marks.csv"] = digest((folder / "marks.csv").read_bytes())
    results.save()
    write_rows(folder / "mistakes.csv", mistakes_table(reports, tasks))
    told += write_gradebooks(folder, course, reports, assignment.name)
    write_feedback(folder / "feedback", reports, assignment.name)
    counts = {
        "With a total": sum(report.total is not None for report in reports),
        "Missing": sum(not student.digest for student in students),
        "With notes in marks.csv": sum(bool(r.notes or r.student.flags) for r in reports),
    }
    told += [f"{what}: {n} of {len(students)} students." for what, n in counts.items() if n]
    if waiting := sum(task.name not in hand.points(key) for key, task in wanted):
        told.append(f"Answers to mark in by-hand.csv: {waiting}. Then run this command again.")
    return told


def is_late(student: Student, due: float | None) -> bool:
    """Tell whether the course system calls the graded work late, or dates it after `due`."""
    is_overdue = due is not None and any(time > due for time in student.times)
    return student.person.late or is_overdue or any(u.late for u in student.submission.graded)


def flag_unknown_times(students: list[Student]) -> list[str]:
    """Flag the work that cannot be held against the deadline, or say that none can."""
    if not any(student.times for student in students):
        return ["--due changed nothing: neither the download nor the roster gives the times."]
    for student in students:
        if student.submission.cells and not student.times:
            student.flags.append("no time is known, so --due was not applied")
    return []


def flag_stale_marks(student: Student, hand: HandMarks, results: Results) -> None:
    """Flag marks given by hand to work that was then replaced, until their row is edited."""
    marked = results.memory["marked"].setdefault(student.key, {})
    for name in hand.points(student.key):
        entry = repr(hand.entries[student.key][name])
        if marked.get(name, [None])[0] != entry:
            # What the instructor read is what the last run wrote the feedback from. A student who
            # is new under this key was missing then.
            marked[name] = [entry, marked.get("", "")]
        if marked[name][1] != student.digest:
            event = "was replaced" if marked[name][1] else "came in"
            student.flags.append(f"{name} was marked by hand before the work {event}")
    marked[""] = student.digest


def set_edits_aside(results: Results) -> list[str]:
    """Keep a marks.csv that the instructor has edited, under another name."""
    path = results.folder / "marks.csv"
    if not path.exists() or digest(path.read_bytes()) == results.memory.get("marks.csv"):
        return []
    copy = next(p for n in count(1) if not (p := path.with_stem(f"marks-edited-{n}")).exists())
    copy.write_bytes(path.read_bytes())
    return [f"Your edited marks.csv is now {copy.name}. Only marks in by-hand.csv count."]
