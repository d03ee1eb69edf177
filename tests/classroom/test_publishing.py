"""What the build makes from the worksheets: pages and packs."""

import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import nbformat
import pytest

from classroom import ROOT
from classroom.keys import keys
from classroom.worksheets import worksheets
from tests.classroom.work import WHERE_IT_CAN_RUN
from tools.bundle import BOOK, BUNDLE, fill_bundle
from tools.notebooks import published
from tools.teaching.packs import make_packs
from tools.teaching.pages import unsolve


def test_the_page_of_a_worksheet_runs_nothing_that_gives_an_answer_away():
    path = worksheets()["01-theory"]
    source = [path.read_text(encoding="utf-8")]
    unsolve(SimpleNamespace(env=SimpleNamespace(doc2path=lambda name: path)), "", source)
    code = [cell for cell in nbformat.reads(source[0], 4).cells if cell.cell_type == "code"]
    run = [cell.source for cell in code if "skip-execution" not in cell.metadata.get("tags", [])]
    assert all(text.endswith("...") for text in run[1:]) and len(run) == 5


@pytest.fixture(scope="module")
def packs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs")
    fill_bundle(folder / "site" / "downloads" / BUNDLE, executed=BOOK)
    for path in make_packs(folder / "site", folder):
        with zipfile.ZipFile(path) as archive:
            archive.extractall(folder)
    return folder


def test_the_student_pack_holds_no_solution_and_no_hidden_test(packs):
    pack = packs / "kmeans-student"
    sheets = {path.stem for path in (pack / "exercises").iterdir()}
    assert sheets == {f"worksheet-{path.stem}" for path in published("exercises/*.ipynb")}
    [wheel] = pack.glob("*.whl")
    shutil.unpack_archive(wheel, pack / "installed", "zip")
    files = [path for path in pack.rglob("*") if path.is_file()]
    text = "".join(path.read_text(encoding="utf-8", errors="replace") for path in files)
    for secret in ["<summary>Solution", "HIDDEN_SEED", "def keys", "from classroom"]:
        assert secret not in text


def test_the_instructor_pack_makes_the_keys_by_itself(packs):
    pack = packs / "kmeans-instructor"
    command = [sys.executable, "-m", "classroom", "keys", "ann"]
    printed = subprocess.check_output(command, cwd=pack, encoding="utf-8")
    assert f"P.6 = {keys('ann')['P.6']:.2f}" in printed
    assert "<summary>Solution" in (pack / "book/exercises/03-loop.ipynb").read_text("utf-8")


def test_the_instructor_pack_sets_and_grades_by_itself(packs, tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "classroom", *map(str, words)]
        subprocess.run(command, cwd=packs / "kmeans-instructor", check=True)

    run("set", tmp_path / "week", "1.1")
    (tmp_path / "in").mkdir()
    shutil.copy(worksheets()["01-theory"], tmp_path / "in" / "ann.ipynb")
    run("grade", tmp_path / "week.toml", tmp_path / "in", tmp_path / "out", *WHERE_IT_CAN_RUN)
    assert "Total: 1 of 1." in (tmp_path / "out/feedback/ann.html").read_text(encoding="utf-8")


def test_nothing_that_an_instructor_adds_is_published(tmp_path):
    copy = tmp_path / "copy"
    for name in ("book", "classroom", "kmeans_lib", "tools"):
        shutil.copytree(ROOT / name, copy / name)
    for name in (".gitignore", "_toc.yml", "LICENSE", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, copy)
    (copy / "requirements.txt").touch()
    exam = worksheets()["01-theory"].read_text("utf-8").replace("Exercise 1.", "Exercise 99.")
    for name in ("exam.ipynb", "exercises/exam.ipynb", "reference/exam.md"):
        (copy / "book" / name).write_text(exam, encoding="utf-8")
    for name in ("chapter99.py", "exam.py", "exam [1].csv"):
        (copy / "book/exercises/checks" / name).touch()
    script = "from tools.bundle import *; fill_bundle(ROOT / 'public', executed=BOOK)"
    subprocess.run([sys.executable, "-c", script], cwd=copy, check=True)
    [wheel] = (copy / "public").glob("*.whl")
    shutil.unpack_archive(wheel, copy / "public", "zip")
    names = {path.name for path in (copy / "public").rglob("*")}
    assert {name for name in names if "exam" in name or "99" in name} == set()
    assert {path.name for path in (BOOK / "exercises/checks").glob("*.py")} <= names
