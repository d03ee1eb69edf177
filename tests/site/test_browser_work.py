"""A reader's work in the browser: loading, keeping, handing in, and files of their own."""

import csv
import io
import json
import shlex
import shutil
import subprocess
import sys
from contextlib import closing

import numpy as np
import openpyxl
import pandas as pd
import pytest
from lite import PATIENCE, Reader
from playwright.sync_api import expect

from book.exercises.checks.personal import personal_data
from tools import ROOT
from tools.browser.python import HOME, write_python
from tools.bundle import BUNDLE, place
from tools.notebooks import book_notebooks

SHEET = "exercises/worksheet-03-loop.ipynb"
ANSWER = "first = (100, 3)\nsecond = (4,)"


@pytest.fixture
def copy(site, tmp_path):
    """An app that a test may change, in a folder whose name needs quoting."""
    shutil.copytree(site / "lite", tmp_path / "Ann's book" / "lite")
    return tmp_path / "Ann's book"


def sources(reader):
    return [cell.source for cell in reader.notebook().cells]


def test_every_notebook_has_its_link(site):
    for path in book_notebooks():
        page = (site / path.relative_to(ROOT).with_suffix(".html")).read_text(encoding="utf-8")
        assert f'lite/run.html?path={place(path).as_posix()}"' in page


def test_the_link_shows_progress_and_a_player_plays(reader):
    reader.page.goto(f"{reader.base}book/03-loop.html")
    reader.page.get_by_role("link", name="Run in browser").click()
    # A reader does not wait to be told that Python is ready.
    reader.button("Run all cells").click(timeout=PATIENCE)
    reader.page.wait_for_function("document.querySelector('progress').value > 0", timeout=PATIENCE)
    expect(reader.page.get_by_role("progressbar")).to_be_visible()
    slider = reader.app.locator(".jp-OutputArea input[type=range]").first
    slider.wait_for(state="attached", timeout=PATIENCE)
    reader.wait_for_python()
    expect(reader.page.get_by_role("progressbar")).to_be_hidden()
    expect(reader.app.get_by_role("heading", name="3. The basic loop")).to_be_in_viewport()
    words = "(slider) => slider.getRootNode().textContent"  # A player has a shadow root.
    before = slider.evaluate(words)
    slider.press("End")
    assert slider.evaluate(words) != before


def test_on_a_phone_the_notebook_fills_the_screen(reader):
    reader.page.set_viewport_size({"width": 390, "height": 800})
    reader.open(SHEET)
    assert reader.app.locator(".jp-NotebookPanel").bounding_box()["width"] > 300
    assert reader.page.evaluate("document.documentElement.scrollWidth") == 390


def test_without_a_network_the_page_says_why_python_is_missing(browser, served):
    with closing(browser.new_context()) as context:
        reader = Reader(context, served)
        context.route(f"{HOME}*", lambda route: route.abort())
        reader.page.goto(f"{served}lite/run.html?path=01-theory.ipynb")
        expect(reader.notice).to_contain_text("can reach cdn.jsdelivr.net", timeout=PATIENCE)
        expect(reader.state).to_have_text("Python did not load.")


def test_work_is_kept_through_editions_until_the_reader_starts_over(new_reader, serve, copy):
    reader = new_reader(serve(copy))
    reader.open(SHEET)
    reader.type_over("first = ...", ANSWER)
    reader.page.wait_for_timeout(3000)
    published = copy / "lite" / "files" / SHEET
    notebook = json.loads(published.read_bytes())
    notebook["metadata"]["edition"], notebook["cells"][0]["source"] = "next", "A new title"
    published.write_text(json.dumps(notebook), encoding="utf-8")

    reader.page.reload()
    expect(reader.notice).to_contain_text("newer edition", timeout=PATIENCE)
    assert ANSWER in sources(reader)
    reader.page.once("dialog", lambda dialog: dialog.dismiss())
    reader.button("Start over").click()
    assert ANSWER in sources(reader)
    reader.page.once("dialog", lambda dialog: dialog.accept())
    with reader.page.expect_navigation():
        reader.button("Start over").click()
    expect(reader.button("Start over")).to_be_enabled(timeout=PATIENCE)
    assert sources(reader)[0] == "A new title" and ANSWER not in sources(reader)
    expect(reader.notice).to_be_hidden()


def test_a_downloaded_worksheet_is_graded(reader, tmp_path):
    reader.open(SHEET)
    reader.type_over("first = ...", ANSWER)
    reader.run_all()
    download = reader.download()
    assert download.suggested_filename == "worksheet-03-loop.ipynb"
    download.save_as(tmp_path / "in" / "ann.ipynb")
    command = "-m", "classroom", "grade", "03-loop", tmp_path / "in", tmp_path / "out"
    subprocess.run([sys.executable, *command], cwd=ROOT, check=True)
    with (tmp_path / "out" / "marks.csv").open(encoding="utf-8-sig") as file:
        [marks] = csv.DictReader(file)
    assert (marks["check-3-1"], marks["total"], marks["notes"]) == ("1", "1", "")


def test_an_id_has_the_same_data_in_the_browser(reader):
    show = "[(v.tolist(), X.tolist(), t.names.tolist()) for v, X, t in map(personal_data, {})]"
    show = show.format(["s1001", "Zoë", 20271234])
    reader.open("exercises/worksheet-personal.ipynb")
    reader.type_over("student_id =", f"from checks import *\nfrom checks.personal import *\n{show}")
    cell = next(cell for cell in reader.run_all().cells if cell.cell_type == "code")
    assert eval(cell.outputs[0].data["text/plain"]) == eval(show, {"personal_data": personal_data})


def test_own_files_come_back_labeled_and_go_nowhere_else(new_reader, serve, site):
    rng, kinds = np.random.default_rng(0), np.arange(90) % 3
    columns = {"Größe": 10 * kinds + rng.random(90), "Höhe": -5 * kinds + rng.random(90)}
    table = pd.DataFrame({"Name": [f"Müller {i}" for i in range(90)], **columns}).round(3)
    table.to_excel(workbook := io.BytesIO(), index=False, sheet_name="Maße")
    text = table.to_csv(index=False, sep=";", decimal=",").encode("cp1252")
    received = []
    reader = new_reader(serve(site, received))
    reader.open("template.ipynb")
    settings = next(source for source in sources(reader) if source.startswith("FILE = None"))

    def labeled(name, content):
        reader.drop(name, content)
        reader.type_over("FILE =", settings.replace("None", repr(name), 1))
        for _ in range(2):  # The second run replaces the first one's copy and model.
            assert reader.run_all().cells[-1].outputs[0].text.startswith("Saved the model.")
        return io.BytesIO(reader.download(name.replace(".", "-labeled.")).path().read_bytes())

    received.clear()
    from_text = pd.read_csv(labeled("geheim.csv", text), sep=";", decimal=",", encoding="utf-8-sig")
    copy = labeled("geheim.xlsx", workbook.getvalue())
    assert openpyxl.load_workbook(copy).sheetnames == ["Maße"]
    for found in [from_text, pd.read_excel(copy)]:
        pd.testing.assert_frame_equal(found.drop(columns="cluster"), table)
        assert found["cluster"].tolist() == kinds.tolist()
    reader.type_over("FILE =", "raise ValueError('in /drive/geheim.csv:3')")
    reader.run_all()
    expect(reader.app.locator(".jp-OutputArea").first).to_contain_text("geheim.csv")
    reader.page.wait_for_timeout(1000)  # JupyterLab looks for links in a message once it is shown.
    # The server was asked for files of its own and nothing else, and no other was asked at all.
    assert [line for line in received if not line.startswith("GET ") or "geheim" in line] == []
    assert reader.strays == []


def test_with_pyodide_built_in_nothing_comes_from_outside(new_reader, serve, site, copy):
    [wheel] = (site / "downloads" / BUNDLE).glob("*.whl")
    shutil.rmtree(copy / "lite" / "python")
    write_python(copy / "lite" / "python", wheel, with_pyodide=True)
    reader = new_reader(serve(copy))
    reader.page.context.route(f"{HOME}*", reader.refuse)
    reader.open("template.ipynb")
    assert reader.run_all().cells[-1].outputs[0].text.startswith("Saved the model.")
    assert reader.strays == []


def test_from_files_the_link_explains_how_to_serve_the_site(page, site, copy):
    page.goto(f"{site.as_uri()}/book/exercises/03-loop.html")
    page.get_by_role("link", name="Run in browser").click()
    expect(page.get_by_role("heading")).to_have_text("This page needs a web server")
    address = page.get_by_role("link", name="open the notebook").get_attribute("href")
    assert address == f"http://127.0.0.1:8000/lite/run.html?path={SHEET}"
    page.goto(f"{copy.as_uri()}/lite/run.html")
    words = ["python3", "-m", "http.server", "8000", "--bind", "127.0.0.1", "--directory"]
    assert shlex.split(page.locator("pre").inner_text()) == [*words, str(copy)]
