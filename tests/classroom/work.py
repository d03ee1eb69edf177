"""Students' work for the tests of grading, and a way to grade it."""

import csv
import io
import sys
import zipfile

import nbformat

from classroom.__main__ import main
from classroom.worksheets import exercises, read, student_version, worksheets

SHEET = "01-theory"
WHERE_IT_CAN_RUN = [] if sys.platform == "linux" else ["--unconfined"]


def named_cells(notebook):
    return {c.metadata.nbgrader.grade_id: c for c in notebook.cells if "nbgrader" in c.metadata}


def filled(worksheet=SHEET, **sources):
    """The handout with the solutions filled in, but for the cells that are named."""
    solved = read(worksheets()[worksheet])
    notebook = student_version(solved)
    right = {e.cell_name("answer"): e.answer.source for e in exercises(solved) if e.answer}
    for name, cell in named_cells(notebook).items():
        cell.source = sources.get(name.replace("-", "_"), right.get(name, cell.source))
    return notebook


def blank(worksheet=SHEET):
    return student_version(read(worksheets()[worksheet]))


def as_bytes(content):
    text = nbformat.v4.writes(content) if isinstance(content, dict) else content
    return text.encode() if isinstance(text, str) else text


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def run(*arguments):
    main([str(argument) for argument in arguments])


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grade(folder, worksheet, files, *options):
    """Grade some files from folder/in into folder/out, and return the marks by student."""
    run("grade", worksheet, put(folder / "in", files), folder / "out", *options, *WHERE_IT_CAN_RUN)
    return {row["student"]: row for row in rows(folder / "out" / "marks.csv")}
