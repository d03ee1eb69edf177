"""Store one sound chapter, spoil it in each way, and see the right guard object."""

import subprocess
import sys

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools import ROOT, rules
from tools.notebooks import read
from tools.prose import quoted
from tools.store import StderrError, store

RESULT, PROSE, FIGURE, CAPTION, PLAYER, TABLE = 1, 2, 3, 4, 5, 7
ALT = {"mystnb": {"image": {"alt": "A line that rises to the right."}}}
SHOW = {"headline": "The line goes up", "show": "figure"}
SSE = r"$$\text{SSE} = \sum_i \lVert x_i - c_{\ell_i} \rVert^2$$"
CELLS = [
    new_markdown_cell("# 12. A sample\n\nLloyd wrote in 1957.", metadata={"given": ["1957"]}),
    new_code_cell(
        "n = 1_000\n"
        "print(f'cost {n * 2.86048:,.2f} after 14 steps,', flush=True)\n"
        "print('12% less, in    33.5 ms,  4.5 times as fast')"
    ),
    new_markdown_cell(r"On 1,000 points the cost is 2860.48, which is $12\%$ less."),
    new_code_cell("import matplotlib.pyplot as plt\nplt.plot([0, 1])\nplt.show()", metadata=ALT),
    new_markdown_cell("**Figure 12.1.** It rises.", metadata={"slides": [SHOW]}),
    new_code_cell(
        "display({'text/html': '<p>frames</p>', 'image/png': 'AAAA', 'text/plain': 'A player'},"
        " raw=True)",
        metadata=ALT,
    ),
    new_markdown_cell("**Figure 12.2.** It plays.", metadata={"slides": [SHOW]}),
    new_code_cell("display({'text/html': '<b>7.25</b>', 'text/plain': 'A table'}, raw=True)"),
]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("stored") / "sample.ipynb"
    nbformat.write(new_notebook(cells=CELLS), path)
    store(path)
    return path


@pytest.fixture
def cells(stored):
    return read(stored).cells


def with_slide(**fields):
    return {"metadata": {"slides": [SHOW | fields]}}


def write(cells, root, name="12-sample.ipynb"):
    path = root / "book" / name
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)
    return path


def test_a_stored_chapter_is_sound_and_holds_no_picture(cells, tmp_path):
    assert rules.faults(write(cells, tmp_path)) == []
    assert list(cells[FIGURE].outputs[0].data) == ["text/plain"]
    assert cells[PLAYER].outputs[0].data == {"text/plain": "A player"}
    assert "text/html" in cells[TABLE].outputs[0].data
    assert len(cells[RESULT].outputs) == 1
    assert cells[CAPTION].metadata == {"slides": [SHOW]}


def test_storing_again_changes_no_byte(stored):
    before = stored.read_bytes()
    store(stored)
    assert stored.read_bytes() == before


@pytest.mark.parametrize(
    ("source", "error"),
    [("1 / 0", CellExecutionError), ("import warnings; warnings.warn('hm')", StderrError)],
)
def test_a_failing_notebook_is_left_unchanged(source, error, tmp_path):
    path = write([new_code_cell(source)], tmp_path)
    before = path.read_bytes()
    with pytest.raises(error):
        store(path)
    assert path.read_bytes() == before


def test_nbval_compares_everything_but_timings_and_pictures(cells, tmp_path):
    def variant(name, old, new):
        path = write(cells, tmp_path, f"{name}.ipynb")
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    variant(
        "timings",
        "less, in    33.5 ms,  4.5 times as fast\\n",
        "less, in 1.02 s, 12.0 times as fast\\n",
    )
    variant("number", "cost 2,860.48", "cost 2,860.49")
    variant("table", '"<b>7.25</b>"', '"<b>7.26</b>"')
    options = ["--nbval", "--nbval-current-env", "-c", ROOT / "pyproject.toml"]
    command = [sys.executable, "-m", "pytest", *options, "--rootdir=.", "-q", "--tb=no", "book"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "FAILED book/number.ipynb::Cell 0" in report
    assert "FAILED book/table.ipynb::Cell 3" in report
    assert "2 failed, 10 passed" in report


@pytest.mark.parametrize(
    ("index", "change", "fault"),
    [
        (RESULT, {"outputs": [], "execution_count": None}, "not run in order"),
        (RESULT, {"execution_count": 9}, "not run in order"),
        (TABLE, {"source": "# NBVAL_IGNORE_OUTPUT\n1"}, "opts out"),
        (TABLE, {"metadata": {"tags": ["nbval-skip"]}}, "opts out"),
        (TABLE, {"source": "assert n == 5"}, "asserts nothing"),
        (TABLE, {"source": "np.testing.assert_allclose(a, b)"}, "asserts nothing"),
        (TABLE, {"metadata": {"tags": ["remove-cell"]}}, "removes nothing"),
        (PROSE, {"source": "The cost is 2860.47."}, "2860.47 is in no output"),
        (PROSE, {"source": "The cost is 860.48."}, "860.48 is in no output"),
        (PROSE, {"source": "It takes 15 steps."}, "15 is in no output"),
        (PROSE, {"source": "It is 14% less."}, "14% is in no output"),
        (PROSE, {"source": "Each point costs 2.86048."}, "2.86048 is in no output"),
        (PROSE, {"source": "It takes 33.5 ms."}, "33.5 is in no output"),
        (PROSE, {"source": "That was in 1957."}, "1957 is in no output"),
        (PROSE, {"source": "```{note}\nHello\n```"}, "MyST"),
        (PROSE, {"source": ":::{tip}\nHello\n:::"}, "MyST"),
        (PROSE, {"source": "See {ref}`this`."}, "MyST"),
        (PROSE, {"source": "**Figure 12.1.** Nothing."}, "follows no figure"),
        (FIGURE, {"metadata": {}}, "alt text"),
        (CAPTION, {"source": "It rises."}, "needs a caption"),
        (CAPTION, {"source": "**Figure 12.3.** It rises."}, "should be Figure 12.1"),
        (CAPTION, {"source": "**Figure 12.1.** It rises.\n\nNext."}, "one paragraph"),
        (CAPTION, {"metadata": {}}, "the figure needs a slide with a headline"),
        (CAPTION, {"metadata": {"slides": [{"show": "figure"}]}}, "needs a headline"),
        (CAPTION, with_slide(headline="The line"), "states its point"),
        (CAPTION, with_slide(headline="The line rises by 15%"), "15% is in no output"),
        (CAPTION, with_slide(lines=["It costs 2860.47."]), "2860.47 is in no output"),
        (CAPTION, with_slide(lines="It rises."), "slides are a list"),
        (CAPTION, with_slide(line=["It rises."]), "slides are a list"),
        (CAPTION, {"metadata": {"slides": SHOW}}, "slides are a list"),
        (CAPTION, {"metadata": {"slides": [SHOW, SHOW]}}, "no figure left"),
        (RESULT, with_slide(show="output", lines=["In 33.5 ms."]), "33.5 is in no output"),
        (FIGURE, with_slide(show="output"), "no output left"),
        (PROSE, with_slide(show=""), "shows nothing"),
        (PROSE, {"source": SSE}, "the formula needs a slide"),
        (PROSE, {"source": "> **Claim 1.** It is so."}, "the claim needs a slide"),
        (PROSE, {"source": "## Summary\n\nIt is so."}, "the summary needs a slide"),
        (PROSE, {"source": SSE} | with_slide(show="formula", lines=["$x, c$"]), r"what \ell means"),
        (PROSE, {"source": "> If $u < l$, stay."} | with_slide(show="claim"), "what l, u means"),
    ],
)
def test_a_spoiled_cell_is_caught(index, change, fault, cells, tmp_path):
    cells[index].update(change)
    found = rules.faults(write(cells, tmp_path))
    assert any(fault in line for line in found), found


def test_a_stored_picture_is_caught(cells, tmp_path):
    cells[FIGURE].outputs[0].data["image/png"] = "AAAA"
    [fault] = rules.faults(write(cells, tmp_path))
    assert "holds an image" in fault


def test_two_figures_under_one_caption_are_caught(cells, tmp_path):
    cells[FIGURE].outputs *= 2
    [fault] = rules.faults(write(cells, tmp_path))
    assert "only figure" in fault


def test_a_notebook_missing_from_the_table_of_contents_is_caught(tmp_path):
    write([], tmp_path, "listed.ipynb")
    write([], tmp_path, "forgotten.ipynb")
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/listed\n", encoding="utf-8")
    assert rules.missing_from_toc(tmp_path) == ["book/forgotten"]


@pytest.mark.parametrize(
    ("prose", "numbers"),
    [
        ("Chapter 10, chapters 9, 10 and 12, and Figures 3.2 to 3.4", []),
        ("[maps](10-maps.ipynb), `k = 25`, float64, 3 steps", []),
        ("```python\nx = 2.5\n```", []),
        ("In Figure 3.2, 45 points moved", ["45"]),
        ("It falls to\n45. Then it stops", ["45"]),
        (r"$163{,}260.16$ or 5%, from -0.5.", ["163260.16", "5%", "0.5"]),
    ],
)
def test_which_numbers_count_as_quoted(prose, numbers):
    assert quoted(prose) == numbers
