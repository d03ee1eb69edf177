"""The instructor's loop: set, grade, mark by hand, grade again, and export."""

import csv

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from nbgrader.api import Gradebook

from classroom import EXERCISES, UsageError
from classroom.assignments import Assignment, choose, load, tasks_of
from classroom.collecting.roster import Person
from classroom.collecting.students import Student, enroll_all
from classroom.collecting.submissions import Reader, Submission
from classroom.grading import class_of, flag_stale_marks, logging_to, take_in
from classroom.reporting.by_hand import Entry, HandMarks
from classroom.reporting.exports import write_gradebooks
from classroom.reporting.feedback import write_feedback
from classroom.reporting.reports import Report
from classroom.reporting.sheets import marks_table
from classroom.results import Results
from classroom.running.course import Course
from classroom.tables import read_rows, write_rows
from classroom.worksheets import SOLUTION, exercises, read
from tests.classroom.work import blank, filled, grade, named_cells, put, rows, run, zipped

EXAM = [
    new_markdown_cell("# Exam"),
    new_code_cell("from checks import check"),
    new_markdown_cell("## Exercise E.1: Spread\n\n*Implement, hard.* Write `spread`."),
    new_code_cell(
        'def spread(x):\n    """The SSE."""\n    return x.var() * len(x)',
        metadata={"tags": ["answer"]},
    ),
    new_code_cell('check("E.1", spread=spread)'),
    new_markdown_cell(f"{SOLUTION}The variance, times the count.\n\n</details>"),
]
EXAM_CHECKS = """from book.exercises.checks.kinds import Case, Function

cases = [Case({"x": [0, 6]}, 18, {"that is the variance.": 9})]
CHECKS = {"E.1": {"spread": Function(cases)}}
"""
ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section
    Points Possible,,,,
"Doe, Jane",11,001,jd,A
"Roe, Bo",22,002,br,A
"Poe, Cy",33,003,cp,A
"""


def test_a_week_from_the_handout_to_the_gradebook(tmp_path, capsys):
    put(tmp_path, {"exam.ipynb": new_notebook(cells=EXAM), "exam.py": EXAM_CHECKS, "r.csv": ROSTER})
    run("set", tmp_path / "week", "1.1", "1.5=4", "E.1", "--from", tmp_path / "exam.ipynb")
    out, week = tmp_path / "out", tmp_path / "week.toml"

    def work(result):
        notebook = read(tmp_path / "worksheet-week.ipynb")
        nbformat.validate(notebook)
        assert "var()" not in str(notebook) and "variance" not in str(notebook)
        cells = named_cells(notebook)
        cells["answer-1-1"].source = named_cells(filled())["answer-1-1"].source
        cells["answer-1-5"].source = "A proof."
        cells["answer-E-1"].source = cells["answer-E-1"].source.replace("...", result)
        return notebook

    files = {
        "doejane_11_501_worksheet-week.ipynb": work("((x - x.mean()) ** 2).sum()"),
        "roebo_LATE_22_502_worksheet-week.ipynb": work("x.var()"),
    }
    marks = grade(tmp_path, week, files, "--roster", tmp_path / "r.csv", "--late-penalty", 10)
    assert [
        (row["name"], row["total"], row["check-E-1"], row["notes"]) for row in marks.values()
    ] == [
        ("Doe, Jane", "", "3", ""),
        ("Roe, Bo", "", "0", "late: 10% off"),
        ("Poe, Cy", "", "", "missing"),
    ]
    assert [row["student"] for row in rows(out / "by-hand.csv")] == ["doejane_11", "roebo_22"]
    assert rows(out / "mistakes.csv")[0]["mistake"] == "that is the variance."
    assert not (out / "canvas.csv").exists()

    # As a German spreadsheet saves it. Nothing has to run again for this.
    by_hand = "student;exercise;points;out of;comment\ndoejane_11;answer-1-5;3,5;4;Schön <b>\n"
    by_hand += "roebo_22;answer-1-5;2;4;\n2;E.1;1;;Close.\n"
    put(out, {"by-hand.csv": by_hand.encode("cp1252"), "marks.csv": "my notes"})
    capsys.readouterr()
    marks = grade(tmp_path, week, {})
    assert "Done" not in capsys.readouterr().out
    assert [row["total"] for row in marks.values()] == ["7.5", "3.6", ""]
    assert "Schön &lt;b&gt;" in (out / "feedback/doejane_11.html").read_text(encoding="utf-8")
    assert (out / "marks-edited-1.csv").read_text() == "my notes"
    assert (out / "canvas.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,week",
        "Points Possible,,,,,8",
        '"Doe, Jane",11,001,jd,,7.5',
        '"Roe, Bo",22,002,br,,3.6',
    ]
    assert rows(out / "moodle.csv")[0] == {
        "ID number": "001",
        "Full name": "Doe, Jane",
        "week": "7.5",
    }

    with Gradebook(f"sqlite:///{out}/records/nbgrader/gradebook.db") as gradebook:
        jane = next(s for s in gradebook.students if s.last_name == "Doe, Jane")
        [notebook] = jane.submissions[0].notebooks
        assert jane.score == 7.5 and "Schön <b>" in [c.comment for c in notebook.comments]

    # A later download holds one resubmission alone.
    for name in files:
        (tmp_path / "in" / name).unlink()
    marks = grade(tmp_path, week, {"doejane_11_503_week.ipynb": work("0")}, "--regrade", "002")
    assert capsys.readouterr().out.count("Done") == 2
    assert [row["total"] for row in marks.values()] == ["4.5", "3.6", ""]
    assert "answer-1-5 was marked by hand before" in marks["doejane_11"]["notes"]


def test_the_capstone_is_marked_by_hand_and_goes_back_to_moodle(tmp_path):
    notebook = blank("capstone")
    notebook.cells[1].source = "open('kept-at-home.csv')"
    notebook.cells[1].outputs = [new_output("stream", text="412 towns")]
    named_cells(notebook)["answer-C-1"].source = "X = 1"
    files = {"Jane Doe_77_assignsubmission_file_/worksheet-capstone.ipynb": notebook}
    [row] = grade(tmp_path, "capstone", files).values()
    assert (row["total"], row["to read"], row["answer-C-2"]) == ("", "answer-C-1", "0")
    assert "found no answer under C.2" in row["notes"]
    page = (tmp_path / "out/feedback/Jane Doe_77.html").read_text(encoding="utf-8")
    assert "412 towns" in page and "No such file" not in page and "were saved" in row["notes"]
    [asked] = rows(tmp_path / "out/by-hand.csv")
    assert (asked["exercise"], asked["out of"]) == ("answer-C-1", "4")
    put(tmp_path, {"out/by-hand.csv": "student,exercise,points,comment\nJane Doe_77,total,17,"})
    grade(tmp_path, "capstone", {})
    [sent] = rows(tmp_path / "out/moodle-worksheet.csv")
    assert (sent["Identifier"], sent["Grade"]) == ("Participant 77", "17")
    assert "Last modified (grade)" in sent


def test_chosen_exercises_are_marked_out_of_those_alone(tmp_path):
    run("set", tmp_path / "week", "3.1", "3.3", "3.5")
    assert sum(task.points for task in load(str(tmp_path / "week.toml")).tasks) == 4
    assert [e.number for e in exercises(read(tmp_path / "worksheet-week.ipynb"))] == [
        "3.1",
        "3.3",
        "3.5",
    ]


@pytest.mark.parametrize("number", ["3.4", "3.6", "4.7"])
def test_a_handout_brings_the_given_code_that_it_needs(number, monkeypatch):
    monkeypatch.syspath_prepend(EXERCISES)
    [task] = choose({number: None}, [])
    [solved] = [e for e in exercises(read(task.source)) if e.number == number]
    names = {}
    for cell in Assignment("week", [task]).cells():
        if cell.cell_type == "code":
            exec(
                solved.answer.source if "answer" in cell.metadata.get("tags", []) else cell.source,
                names,
            )
    assert set(task.answers) <= names.keys() and "faulty_loop" not in names


@pytest.mark.parametrize(
    ("item", "said"),
    [("3.99", "no exercise 3.99"), ("loop", "no worksheet loop"), ("C.2", "Set C.1 too")],
)
def test_what_cannot_be_set_is_refused(tmp_path, capsys, item, said):
    with pytest.raises(SystemExit, match="2"):
        run("set", tmp_path / "week", item)
    assert said in capsys.readouterr().err and not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("cells", "said"), [(EXAM, "needs CHECKS"), (EXAM[:-1], "folded solution")]
)
def test_an_incomplete_worksheet_is_refused(tmp_path, cells, said):
    with pytest.raises(UsageError, match=said):
        tasks_of(put(tmp_path, {"exam.ipynb": new_notebook(cells=cells)}) / "exam.ipynb")


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("ann,1.5,9,", "from 0 to 2"),
        ("ann,total,9,", "total of ann should be at most 6"),
        ("ann,1.5,good,", "from 0 to 2"),
        ("ann,1.9,1,", "no exercise"),
        ("bob,1.5,1,", "no student"),
        ("ann,1.5,1,\nann,answer-1-5,2,", "Row 3.*earlier row"),
        ("ann,1.5,1,Good, but short", "Put quotes"),
    ],
)
def test_a_slip_in_the_marks_given_by_hand_is_refused(tmp_path, lines, said):
    put(tmp_path, {"by-hand.csv": f"student,exercise,points,comment\n{lines}"})
    students, tasks = [Student("ann", Person(), Submission())], load("01-theory").tasks
    with pytest.raises(UsageError, match=said):
        HandMarks(tmp_path / "by-hand.csv", students, tasks)


def export(folder, people, roster, marks, by_hand=None):
    """Write the gradebooks for a class with one mark each, and return what is told."""
    students = enroll_all([Student(k, p, Submission()) for k, p in people.items()], roster)
    [task] = choose({"1.1": 9}, [])
    course, reports = Course(folder / "nbgrader", [task]), []
    for student, mark in zip(students, marks, strict=True):
        entries = {task.name: Entry(mark)} | (by_hand or {}).get(student.key, {})
        reports.append(Report(student, [task], None, entries, False, 0))
        with logging_to(folder / "grading.log"):
            reports[-1].settle(course.enter(student, entries, 0))
    return " ".join(write_gradebooks(folder, course, reports, "week"))


@pytest.mark.parametrize("number", ["11", ""])
def test_work_that_was_also_sent_by_email_reaches_the_gradebook_once(tmp_path, number):
    people = {"doejane_11": Person("doejane", canvas="11"), "s1": Person(id="s1")}
    roster, path = [Person("Doe, Jane", "s1", canvas=number)], tmp_path / "canvas.csv"
    assert export(tmp_path, people, roster, [None, 5]) == ""
    assert [row["week"] for row in rows(path)[1:]] == ["5"]
    assert "doejane_11 and s1 are one student" in export(tmp_path, people, roster, [2, 5])
    assert not path.exists()
    export(tmp_path, people, roster, [2, 5], {"s1": {"total": Entry(4)}})
    assert [row["week"] for row in rows(path)[1:]] == ["4"]


def test_a_student_with_no_address_is_named_and_costs_no_one_else(tmp_path):
    roster = [Person("Ann", email="a@example.edu"), Person("Bo")]
    told = export(tmp_path, {"Ann": Person("Ann"), "Bo": Person("Bo")}, roster, [1, 2])
    assert "moodle.csv lacks Bo" in told and len(rows(tmp_path / "moodle.csv")) == 1


def test_an_earlier_download_does_not_undo_a_later_one(tmp_path):
    first, reader = filled(answer_1_2="sse = 1"), Reader(load("01-theory"))
    downloads = {
        "first.zip": zipped({"doejane_11_501_a.ipynb": first}),
        "wrong.zip": zipped({"doejane_11_400_a.ipynb": blank("02-distances")}),
        "later.zip": zipped({"roejane_11_502_a.ipynb": filled(answer_1_2="sse = 2")}),
        "back/doejane_11_501_a.ipynb": first,
    }
    put(tmp_path, downloads)

    def after(name):
        results = Results(tmp_path / "out", "01-theory")
        told = take_in(tmp_path / name, reader, results, [])
        [student] = class_of(reader, results)  # though her name changes
        return [c.source for c in student.submission.cells if c.name == "answer-1-2"], len(told)

    assert after("first.zip") == (["sse = 1"], 0)
    assert after("wrong.zip") == ([], 0)
    assert after("first.zip") == (["sse = 1"], 0)
    assert after("later.zip") == (["sse = 2"], 0)
    assert after("first.zip") == (["sse = 2"], 1)
    assert after("back") == (["sse = 1"], 0)


def test_a_class_inside_one_folder_is_not_graded_as_one_student(tmp_path):
    files = {f"week 1/{name}.ipynb": filled() for name in ("ann", "bo", "cy")}
    put(
        tmp_path, {"all.zip": zipped(files | {"README.txt": ""}), "late.zip": zipped(files)} | files
    )
    results, reader = Results(tmp_path / "out", "01-theory"), Reader(load("01-theory"))
    with pytest.raises(UsageError, match="week 1, which could be a class"):
        take_in(tmp_path / "all.zip", reader, results, [])
    take_in(tmp_path / "week 1", reader, results, [])
    assert [student.key for student in class_of(reader, results)] == ["ann", "bo", "cy"]
    take_in(tmp_path / "late.zip", reader, results, [])  # Now it is a latecomer's three copies.
    assert len(class_of(reader, results)) == 4


def test_a_zero_for_missing_work_is_flagged_when_the_work_comes(tmp_path):
    results = Results(tmp_path / "out", "week")
    put(tmp_path, {"by-hand.csv": "student,exercise,points,comment\ns1,total,0,"})
    missing = Student("s1", Person(id="s1"), Submission())
    present = Student("doejane_11", Person(id="s1"), Submission(), "work")
    for student in (missing, present):
        flag_stale_marks(student, HandMarks(tmp_path / "by-hand.csv", [student], []), results)
    assert not missing.flags
    assert present.flags == ["total was marked by hand before the work came in"]


@pytest.mark.parametrize("separator", ",;\t")
def test_no_text_is_a_formula_whatever_a_spreadsheet_splits_at(tmp_path, separator):
    texts = ["graded a;=1+1;.ipynb", "a\t@SUM(1)", "Good:\n- clear", "=A1"]
    write_rows(path := tmp_path / "marks.csv", [["total", "notes"], *([1, t] for t in texts)])
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert [row["notes"] for row in read_rows(path)] == texts


def test_rows_are_added_to_the_marks_given_by_hand_as_excel_saved_them(tmp_path):
    saved = ["Student;exercise;points;out of;comment;;", "ann;answer-1-5;1,5;2;Schön;ask TA;Monday"]
    path = put(tmp_path, {"by-hand.csv": "\r\n".join(saved).encode("cp1252")}) / "by-hand.csv"
    students = [Student(key, Person(), Submission()) for key in ("ann", "bo")]
    [task] = choose({"1.5": 2.5}, [])
    HandMarks(path, students, [task]).ask_for([("ann", task), ("bo", task)])
    assert path.read_text("utf-8-sig").splitlines() == [*saved, "bo;answer-1-5;;2,5;;;"]


@pytest.mark.parametrize(
    ("files", "name", "said"),
    [
        ({"exam.py": "\nCHECKS = Value(1)"}, "week", "exam.py fails at line 2: NameError"),
        ({"exam.py": "CHECKS = {"}, "week", "exam.py fails: SyntaxError"),
        ({"taken": ""}, "taken/week", "taken: "),
        (
            {"exam.ipynb": nbformat.writes(new_notebook(cells=EXAM)).replace("def ", "%time ")},
            "week",
            "not plain Python: %time",
        ),
    ],
)
def test_a_slip_in_setting_gets_a_message(tmp_path, capsys, files, name, said):
    put(tmp_path, {"exam.ipynb": new_notebook(cells=EXAM), "exam.py": EXAM_CHECKS} | files)
    with pytest.raises(SystemExit, match="2"):
        run("set", tmp_path / name, tmp_path / "exam.ipynb")
    assert said in capsys.readouterr().err


def test_a_student_whose_file_was_damaged_gets_the_comment_and_the_total(tmp_path):
    student = Student("ann", Person(), Submission(notes=["not graded"]), "work")
    by_hand = {"total": Entry(3, "Marked from your PDF.")}
    report = Report(student, choose({"1.1": 4}, []), None, by_hand, False, 0)
    with logging_to(tmp_path / "grading.log"):
        report.settle(Course(tmp_path / "nbgrader", report.tasks).enter(student, by_hand, 50))
    write_feedback(tmp_path, [report], "")
    text = (tmp_path / "ann.txt").read_text(encoding="utf-8")
    assert "Total: 3 of 4." in text and "Marked from your PDF." in text


def test_an_explanation_with_a_comment_is_no_longer_to_read():
    student = Student("ann", Person(), Submission(written=["answer-1-1", "answer-1-5"]))
    by_hand = dict.fromkeys(["check-1-1", "answer-1-5"], Entry(comment="Good."))
    header, row = marks_table([Report(student, [], None, by_hand, False, 0)], [])
    assert row[header.index("to read")] == "answer-1-5"


def test_a_path_that_would_put_the_gradebook_elsewhere_is_refused(tmp_path):
    with pytest.raises(UsageError, match="Name a folder with none"):
        Results(tmp_path / "final?" / "out", "week")
