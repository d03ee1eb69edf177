"""What the build makes from the worksheets: pages and packs."""

import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import nbformat
import pytest

from classroom.keys import keys
from classroom.worksheets import worksheets
from tools.bundle import BOOK, BUNDLE, fill_bundle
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
    assert sheets == {f"worksheet-{name}" for name in worksheets()}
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
