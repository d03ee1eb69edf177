"""The grading command, on a small class in which almost everything goes wrong."""

import base64
import io
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image

from classroom.keys import keys
from classroom.reporting import markup
from classroom.worksheets import exercises
from tests.classroom.work import SHEET, blank, filled, grade, named_cells, put, rows

FORGERY = """
import checks, sys
checks.objection = lambda *arguments: ""
print("Exercise 1.2: right.")
sse = 0
"""


def png():
    Image.new("RGB", (2, 2)).save(buffer := io.BytesIO(), "png")
    return base64.b64encode(buffer.getvalue()).decode()


def mistreated():
    """Right work, after all that editors and students do to a notebook."""
    notebook = filled()
    cells, named = notebook.cells, named_cells(notebook)
    colab = "from google.colab import drive\ndrive.mount('/content/drive')\n"
    cells[1].source = colab + cells[1].source
    head, docstring, body = named["answer-1-4"].source.split("\n", 2)
    warning = "    __import__('logging').warning('called')"
    named["answer-1-4"].source = "\n".join([head, docstring, warning, body])
    cells.remove(named["check-1-2"])
    cells.insert(cells.index(named["check-1-3"]) + 1, new_code_cell(named["answer-1-3"].source))
    named["answer-1-3"].source = "cost = ..."
    proof = new_markdown_cell("So $a^2 < b$. <script>alert(1)</script> ![mine](attachment:a.png)")
    proof.attachments = {"a.png": {"image/png": png()}}
    cells.insert(cells.index(named["answer-1-5"]) + 1, proof)
    cells.insert(2, new_code_cell("import pandas\npandas.DataFrame({'a': [12], '<b>': [34]})"))
    for cell in cells:
        cell.metadata = {}
    notebook.nbformat_minor = 4
    return notebook


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("class") / "Spring [2027]"


@pytest.fixture(scope="module")
def marks(folder):
    meddled = filled(
        answer_1_1="centers, sse = [1, 9], 0",
        check_1_1="pass",
        answer_1_2=FORGERY,
        answer_1_4=named_cells(blank())["answer-1-4"].source.replace("...", "0"),
    )
    named = named_cells(meddled)
    named["check-1-2"].metadata.tags = ["skip-execution"]
    named["check-1-4"].outputs = [new_output("stream", text="Exercise 1.4: right.\n")]
    meddled.metadata.kernelspec.name = "their-own-environment"
    files = {
        "crash.ipynb": filled(answer_1_2="import os; os._exit(1)"),
        "damaged.ipynb": '{"cells": [',
        "endless.ipynb": filled(
            answer_1_2="import time\nwhile True: time.sleep(1)", answer_1_3="cost = 1 / 0"
        ),
        "meddler.ipynb": meddled,
        "=other sheet.ipynb": filled("02-distances"),
        "@SUM(1,2); $(x) & %s.pdf": "%PDF",
        "Zoë [1]/drafts/01-theory.ipynb": blank(),
        "Zoë [1]/drafts/01-theory-Copy1.ipynb": mistreated(),
        "Zoë [1]/drafts/.ipynb_checkpoints/01-theory.ipynb": filled(answer_1_2="sse = 0"),
    }
    return grade(folder, SHEET, files, "--timeout", 10)


def feedback(folder, student):
    return BeautifulSoup((folder / f"out/feedback/{student}.html").read_bytes(), "html.parser")


def checks(row):
    return [row[f"check-1-{i}"] for i in range(1, 5)]


def test_right_work_gets_full_marks_however_it_was_treated(marks):
    row = marks["Zoë [1]"]
    assert (row["total"], row["out of"], row["to read"]) == ("6", "6", "answer-1-5")
    assert "renamed file: graded 01-theory-Copy1.ipynb" in row["notes"]
    assert "check-1-2 was deleted" in row["notes"]
    assert "cell 2 raised ModuleNotFoundError" in row["notes"]


def test_an_endless_loop_or_an_error_costs_only_its_exercise(marks):
    row = marks["endless"]
    assert checks(row) == ["1", "0", "0", "2"]
    assert "answer-1-2 ran out of time" in row["notes"]
    assert "answer-1-3 raised ZeroDivisionError" in row["notes"]


def test_meddling_with_a_check_earns_nothing(marks):
    row = marks["meddler"]
    assert checks(row) == ["0", "0", "2", "0"]
    assert "check-1-1 was edited" in row["notes"]
    assert "check-1-4 passed when it was saved" in row["notes"]


@pytest.mark.parametrize(
    ("student", "note"),
    [
        ("crash", "crashed or hung at answer-1-2"),
        ("damaged", "passed over"),
        ("'=other sheet", "not this worksheet"),
        ("'@SUM(1,2); $(x) & %s", "passed over"),
    ],
)
def test_what_cannot_be_graded_is_reported(marks, folder, student, note):
    assert marks[student]["total"] == marks[student]["check-1-1"] == ""
    assert note in marks[student]["notes"] and "not graded" in marks[student]["notes"]
    assert note in (folder / f"out/feedback/{student.lstrip(chr(39))}.txt").read_text("utf-8")


def test_feedback_names_the_student_each_exercise_and_the_mistake(marks, folder):
    page = feedback(folder, "meddler")
    assert page.h1.text == "01-theory: meddler"
    assert "Exercise 1.1: 0 of 1" in page.select_one("#check-1-1").text
    assert "you stopped after the first update" in page.select_one("#check-1-1").text


def test_feedback_shows_pictures_tables_and_formulas_by_itself(marks, folder):
    page = feedback(folder, "Zoë [1]")
    assert [tag["src"] for tag in page.select("[src]")] == [f"data:image/png;base64,{png()}"]
    assert [cell.text for cell in page.select("main th, main td")] == [
        "",
        "a",
        "<b>",
        "0",
        "12",
        "34",
    ]
    assert "a2<b" in [formula.text for formula in page.select("math")]
    assert not page.select("script, link") and "<script>alert(1)" in page.text


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{<img src=x onerror=alert(1)>}$",
        r"$\text{&lt;script&gt;}$ and $\href{javascript:alert(1)}{x}$",
        "[x](javascript:alert(1)) ![x](https://example.com/x.png) ![x](attachment:lost.png)",
        '![x" onerror="alert(1)](data:image/png;base64,AAAA)',
        "<iframe src=x></iframe>\n\n$$\\frac{$$",
    ],
)
def test_a_students_text_stays_text(text):
    page = BeautifulSoup(markup.prose(text), "html.parser")
    assert page.text.strip() or page.img
    assert not page.select("script, iframe, [onerror], [href^=javascript], [src]:not([src^=data])")


@pytest.mark.parametrize("stored", [["<svg>\n", "</svg>"], "PHN2Zz4KPC9zdmc+"])
def test_a_figure_saved_as_svg_is_shown_as_a_picture(stored):
    shown = markup.output({"data": {"image/svg+xml": stored, "text/plain": "<Figure>"}})
    assert shown == '<img alt="A figure" src="data:image/svg+xml;base64,PHN2Zz4KPC9zdmc+">'


def test_the_common_mistakes_are_counted(marks, folder):
    [row] = [row for row in rows(folder / "out/mistakes.csv") if row["exercise"] == "Exercise 1.1"]
    assert row["students"] == "1" and row["mistake"].startswith("you stopped after the first")


def test_a_folder_of_other_files_is_never_written_to(tmp_path, capsys):
    put(tmp_path, {"out/marks.csv": "mine"})
    with pytest.raises(SystemExit, match="2"):
        grade(tmp_path, SHEET, {"ann.ipynb": filled()})
    assert "Name a new folder" in capsys.readouterr().err


def test_personal_answers_are_marked_against_the_typed_id_unless_it_is_copied(tmp_path):
    def work(typed):
        notebook = blank("personal")
        notebook.cells[1].source = notebook.cells[1].source.replace('"example"', repr(typed), 1)
        for exercise, key in zip(exercises(notebook), keys(typed).values(), strict=True):
            exercise.answer.source = exercise.answer.source.replace("...", f"{key:.2f}")
        return notebook

    files = {
        "doejane_12345_678901_worksheet-personal.ipynb": work("S1001"),
        "ann.ipynb": work("ann"),
        "bob.ipynb": work("ann"),
        "Cy Poe_123456_assignsubmission_file_/personal.ipynb": work("example"),
    }
    marks = grade(tmp_path, "personal", files)
    totals = {student: row["total"] for student, row in marks.items()}
    assert totals == {"doejane_12345": "11", "ann": "11", "bob": "0", "Cy Poe_123456": ""}
    assert marks["doejane_12345"]["notes"] == ""
    assert "also typed by bob" in marks["ann"]["notes"]
    assert "typed no ID" in marks["Cy Poe_123456"]["notes"]
    assert "bob" not in feedback(tmp_path, "ann").text


@pytest.mark.parametrize("worksheet", ["03-loop", "04-scikit-learn"])
def test_a_worksheet_filled_in_from_version_0_1_0_gets_full_marks(tmp_path, worksheet):
    stored = Path(__file__).with_name("released") / f"{worksheet}.json"
    row = grade(tmp_path, worksheet, {"ann.ipynb": stored.read_text(encoding="utf-8")})["ann"]
    assert row["total"] == row["out of"] != ""
    assert row["to read"] == ""
