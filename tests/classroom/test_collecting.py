"""Downloads and rosters, laid out as each course system lays them out. Nothing is run."""

import subprocess
import sys
from datetime import datetime

import pytest
from nbformat.v4 import new_code_cell, new_output

from classroom import UsageError
from classroom.assignments import load
from classroom.collecting.downloads import Delivery, Upload, collect
from classroom.collecting.notebooks import Cell
from classroom.collecting.roster import Person, find, read_roster
from classroom.collecting.students import Student, enroll_all, settle_ids, typed_id
from classroom.collecting.submissions import Reader, Submission
from classroom.grading import flag_unknown_times, is_late
from tests.classroom.work import SHEET, as_bytes, blank, filled, named_cells, put, zipped

DONE, BLANK = as_bytes(filled()), as_bytes(blank())
READER = Reader(load(SHEET))
GRADESCOPE = """---
submission_71:
  :submitters:
  - :name: Jane Doe
    :sid: '0012'
    :email: jd@example.edu
  - :name: Cy Poe
    :sid:
    :email: cp@example.edu
  :created_at: 2027-03-01 22:10:05.123456000 Z
  :score: 0.0
submission_72:
  :submitters:
  - :name: Bo Roe
    :sid: s3
    :email: br@example.edu
  :created_at: 2027-03-01 16:00:00.000000000 -05:00
"""


@pytest.fixture(params=["zip", "folder", "zip in a folder"])
def download(request, tmp_path):
    def students(files, name="submissions"):
        source = tmp_path / name
        if request.param == "folder":
            put(source, files)
        else:
            put(tmp_path / "in", {f"{name}.zip": zipped(files)})
            source = tmp_path / "in" / (f"{name}.zip" if request.param == "zip" else "")
        strays = []
        found = [Student(d.student, d.person, READER.read(d)) for d in collect(source, [], strays)]
        return {student.key: student for student in found}, strays

    return students


def graded(student):
    return [upload.path for upload in student.submission.graded]


def test_canvas(download):
    found, strays = download(
        {
            "doejane_12345_678901_worksheet-01-theory.ipynb": DONE,
            "doejane_LATE_12345_678999_worksheet-01-theory-1.ipynb": DONE,
            "roebo_22_678902_hw_1_2027_final.zip": zipped({"a.zip": zipped({"x.ipynb": DONE})}),
            "poecy_33_text.html": "<p>Sorry</p>",
            "LATE_anon_aB3dE_678903_01-theory.ipynb": DONE,
            "notes.txt": "",
            "__MACOSX/._notes.txt": "",
        }
    )
    assert list(found) == ["anon_aB3dE", "doejane_12345", "poecy_33", "roebo_22"]
    assert [is_late(student, None) for student in found.values()] == [True, True, False, False]
    assert graded(found["doejane_12345"]) == ["worksheet-01-theory-1.ipynb"]
    assert graded(found["roebo_22"]) == ["hw_1_2027_final.zip/a.zip/x.ipynb"]
    assert "not graded" in found["poecy_33"].submission.notes[-1]
    assert strays == ["notes.txt"]


def test_moodle(download):
    found, _ = download(
        {
            "Jane Doe_123456_assignsubmission_file_/worksheet-01-theory.ipynb": DONE,
            "Jane Doe_123456_assignsubmission_onlinetext_/onlinetext.html": "Hello",
            "Bo Roe_7_assignsubmission_file/01-theory.ipynb": DONE,
            "Zoë Poe_8_assignsubmission_file_01-theory.ipynb": DONE,
        }
    )
    assert [student.person.moodle for student in found.values()] == ["7", "123456", "8"]
    assert all(graded(s) and s.submission.notes == [] for s in found.values())


def test_gradescope(download):
    files = {"submission_metadata.yml": GRADESCOPE}
    files |= {f"submission_{n}/01-theory.ipynb": DONE for n in (71, 72)}
    found, strays = download({f"assignment_9_export/{k}": v for k, v in files.items()})
    due = datetime.fromisoformat("2027-03-01 17:00-05:00").timestamp()
    late = {key: is_late(student, due) for key, student in found.items()}
    assert late == {"jd@example.edu": True, "cp@example.edu": True, "br@example.edu": False}
    assert found["jd@example.edu"].person.id == "0012" and strays == []


@pytest.mark.parametrize(
    ("on_roster", "ids"),
    [((), ["", ""]), (("0012", "0012"), ["", ""]), (("s3", "0012"), ["s3", "0012"])],
)
def test_two_students_who_gave_gradescope_one_id_stay_apart(download, on_roster, ids):
    files = {"submission_metadata.yml": GRADESCOPE.replace("s3", "'0012'")}
    found, _ = download(files | {f"submission_{n}/01-theory.ipynb": DONE for n in (71, 72)})
    emails = "br@example.edu", "jd@example.edu"
    roster = [Person(id=i, email=email) for i, email in zip(on_roster, emails, strict=False)]
    students = enroll_all([found[email] for email in emails], roster)
    assert [student.person.id for student in students] == ids
    assert [bool(student.flags) for student in students] == [not number for number in ids]


def test_a_mistyped_id_does_not_take_a_missing_students_place():
    typist = Student("s1", Person("Bo Roe", "s1", "br@example.edu"), Submission())
    students = enroll_all(
        [typist], [Person("Ann", "s1", "a@example.edu"), Person("Bo Roe", "s2", "br@example.edu")]
    )
    assert [(s.key, s.person.id) for s in students] == [("s1", "s2"), ("a@example.edu", "s1")]


def test_any_other_system_by_way_of_nbgraders_collector(tmp_path):
    names = ["week_ann_attempt_2027-03-01T1659-0500_a", "week_bo_attempt_2027-03-01T1701-0500_a"]
    put(tmp_path, {"downloaded/week/archive/all.zip": zipped({f"{n}.ipynb": DONE for n in names})})
    pattern = r".*_(?P<student_id>\w+)_attempt_(?P<timestamp>[0-9T-]+)_(?P<file_id>\w+)"
    option = f"--FileNameCollectorPlugin.named_regexp={pattern}"
    subprocess.run(
        [sys.executable, "-m", "nbgrader", "zip_collect", "week", option], cwd=tmp_path, check=True
    )
    deliveries = collect(tmp_path / "submitted", [], [])
    found = [Student(d.student, d.person, READER.read(d)) for d in deliveries]
    due = datetime.fromisoformat("2027-03-01 17:00-05:00").timestamp()
    assert {s.key: is_late(s, due) for s in found if graded(s)} == {"ann": False, "bo": True}


def test_github_classrooms_grades_tell_who_was_late(tmp_path):
    grades = "assignment_name,github_username,roster_identifier,submission_timestamp\n"
    grades += "w,jd,s1,2027-03-01 22:00:01 UTC\nw,br,s2,2027-03-01 21:59:59 UTC\nw,cp,s3,\n"
    roster = read_roster(put(tmp_path, {"grades.csv": grades}) / "grades.csv")
    work = Submission([Cell("code", "")])
    students = [Student(name, Person(github=name), work) for name in ("jd", "br", "cp")]
    due = datetime.fromisoformat("2027-03-01 17:00-05:00").timestamp()
    late = {s.person.id: is_late(s, due) for s in enroll_all(students, roster)}
    assert late == {"s1": True, "s2": False, "s3": False}
    assert flag_unknown_times(students) == []
    assert [bool(student.flags) for student in students] == [False, False, True]


def test_github_classroom(download):
    files = {
        "week-1-jane-doe/01-theory.ipynb": BLANK,
        "week-1-jane-doe/work/01-theory.ipynb": DONE,
        "week-1-jane-doe/.git/01-theory.ipynb": DONE,
        "week-1-bo/README.md": "",
    }
    found, _ = download(files, "week-1-submissions")
    assert {k: graded(s) for k, s in found.items()} == {
        "bo": [],
        "jane-doe": ["work/01-theory.ipynb"],
    }


def test_one_students_folder_is_not_taken_for_the_class(download):
    found, _ = download({"ann/work/01-theory.ipynb": DONE})
    assert list(found) == ["ann"]


def test_a_bad_zip_costs_only_its_owner(download):
    files = {"ann.zip": "PK", "bo.zip": zipped({"../up.ipynb": DONE}), "cy.ipynb": DONE}
    found, _ = download(files | {"di.zip": zipped({"huge.ipynb": bytes(50_000_001)})})
    assert [bool(graded(student)) for student in found.values()] == [False, False, True, False]
    assert "larger than 50 MB" in found["di"].submission.notes[0]


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs special rights")
def test_a_link_is_not_followed(tmp_path):
    put(tmp_path, {"ann/01-theory.ipynb": DONE, "bob/README.md": ""})
    (tmp_path / "bob/01-theory.ipynb").symlink_to(tmp_path / "ann/01-theory.ipynb")
    (tmp_path / "bob/ann").symlink_to(tmp_path / "ann")
    _, bob = collect(tmp_path, [], [])
    assert [upload.path for upload in bob.uploads] == ["README.md"] and "a link" in bob.notes[0]


@pytest.mark.parametrize(
    ("text", "encoding", "person", "sign"),
    [
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (4)\n,,,,,Manual Posting\n"
            '    Points Possible,,,,,5\n"Doe, Zoë",12345,007,zd,A,4\n"Student, Test",9,,f00,A,\n',
            "utf-8-sig",
            Person("Doe, Zoë", "007", login="zd", canvas="12345"),
            Person(canvas="12345"),
        ),
        (
            'Identifier,"Full name","Email address",Status,Grade\n'
            '"Participant 8","Zoë Doe",z@example.edu,"Submitted for grading - 2 hours late",\n',
            "utf-8",
            Person("Zoë Doe", email="z@example.edu", moodle="8", late=True),
            Person(moodle="8"),
        ),
        (
            '"identifier","github_username","github_id","name"\n"007","ZD","5",""\n',
            "utf-8",
            Person(id="007", github="ZD"),
            Person(github="zd"),
        ),
        (
            "Name,SID,Email,Role\nZoë Doe,007,,Student\nAl Poe,,,Instructor\n",
            "utf-8",
            Person("Zoë Doe", "007"),
            Person(id="007"),
        ),
        ("ID;Name\r\n007;Zoë Doe\r\n;\r\n", "cp1252", Person("Zoë Doe", "007"), Person("doezoe")),
        ("First name\tLast name\nZoë\tDoe\n", "utf-16", Person("Zoë Doe"), Person("Doe, Zoe")),
    ],
)
def test_rosters(tmp_path, text, encoding, person, sign):
    put(tmp_path, {"roster.csv": text.encode(encoding)})
    assert read_roster(tmp_path / "roster.csv") == [person]
    assert find(sign, [Person("Bo Roe", "12345"), person]) == person


def test_a_roster_with_no_header_is_refused(tmp_path):
    with pytest.raises(UsageError, match="first row"):
        read_roster(put(tmp_path, {"roster.csv": "s1,Ann\ns2,Bob\n"}) / "roster.csv")


def test_namesakes_are_not_guessed_at():
    assert find(Person("doejane"), [Person("Jane Doe", "s1"), Person("Jane Doe", "s2")]) is None


@pytest.mark.parametrize(
    ("code", "typed"),
    [
        ("student_id = 1001", "1001"),
        ("student_id='example'\nstudent_id = \" S1 \"  # mine", "s1"),
        ("student_id = 'example'\nvalues, X, towns = personal_data('s2')", "s2"),
        ("# student_id = 's3'\nstudent_id = 'Example'", ""),
    ],
)
def test_the_typed_id_is_found(code, typed):
    assert typed_id([Cell("code", code)]) == typed


def test_typed_ids_are_held_against_the_roster():
    typed = {"ann": "s1-fall", "bo": "s9", "cy": "s3x", "di": "example", "xx": "s5"}
    students = [
        Student(name, Person(name), Submission([Cell("code", f"student_id = {text!r}")]))
        for name, text in typed.items()
    ]
    ids = {"Ann": "s1", "Bo": "s2", "Cy": "s3", "Di": "s4", "Ed": "s5", "Flo": "s9"}
    students = enroll_all(students, [Person(*entry) for entry in ids.items()])
    settle_ids(students)
    assert [(s.key, s.data_id, s.flags + s.submission.notes) for s in students] == [
        ("ann", "s1-fall", []),
        ("bo", "s2", ["typed the ID of s9"]),
        ("cy", "s3x", ["typed the ID 's3x', and not 's3'"]),
        ("di", "s4", ["typed no ID"]),
        ("xx", "s5", ["found on the roster by the typed ID alone"]),
        ("s9", None, ["missing"]),
    ]


def submission_of(notebook):
    upload = Upload("ann.ipynb", content=as_bytes(notebook))
    return READER.read(Delivery("ann", Person(), [upload]))


@pytest.mark.parametrize(("said", "marked"), [("right.", "sse = 2"), ("wrong.", "sse = 3")])
def test_of_several_tries_the_last_that_passed_is_marked(said, marked):
    notebook = filled(answer_1_2="sse = 1")
    check = named_cells(notebook)["check-1-2"]
    tries = [new_code_cell(code) for n in (2, 3) for code in (f"sse = {n}", check.source)]
    tries[1].outputs = [new_output("stream", text=f"Exercise 1.2: {said}\n")]
    below = notebook.cells.index(check) + 1
    notebook.cells[below:below] = tries
    cells = submission_of(notebook).cells
    [place] = [i for i, cell in enumerate(cells) if cell.task and cell.task.number == "1.2"]
    assert cells[place - 1].source == marked


def test_a_blank_handout_is_noted():
    assert submission_of(blank()).notes == ["ann.ipynb is blank, as it was handed out"]


def test_an_id_counts_for_more_than_a_name_or_half_an_address():
    roster = [Person("Jo Doe", "s1", "jo@a.edu"), Person("Jo Roe", "s2", "jo@b.edu")]
    assert [find(person, roster) for person in roster] == roster
    assert find(Person("Jo Doe", "s9", "jo@c.edu"), roster[:1]) is None
    assert find(Person("Jo Doe", "mistyped", "JO@a.edu"), roster) == roster[0]


def test_two_accounts_do_not_share_one_line_of_the_roster():
    students = [Student(n, Person("doejane", canvas=n), Submission()) for n in ("11", "22")]
    students = enroll_all(students, [Person("Jane Doe", "s1")])
    assert [student.person.id for student in students] == ["", "", "s1"]


def test_a_damaged_download_is_refused(tmp_path):
    put(tmp_path, {"all.zip": zipped({"ann.ipynb": DONE}).replace(b"PK\1\2", b"PK\0\0")})
    with pytest.raises(UsageError, match="Download it again"):
        list(collect(tmp_path / "all.zip", [], []))
