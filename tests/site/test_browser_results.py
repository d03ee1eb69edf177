"""Every notebook, run in the browser as a reader runs it, against its stored results."""

import re

import pytest
from nbval.plugin import get_sanitize_patterns

from classroom import EXERCISES
from classroom.worksheets import exercises
from tools.bundle import place
from tools.notebooks import TIMINGS, book_notebooks, figures, holds_image, read

CHAPTERS = [path for path in book_notebooks() if path.parent != EXERCISES]
WORKSHEETS = [path for path in book_notebooks() if path.parent == EXERCISES]
LEFT_OUT = re.compile("(Numba|Dask) does not run here")


def shown(cell):
    """A cell's lines, without timings. A figure, a warning or an error shows as its kind."""
    text = ""
    for output in cell.outputs:
        if holds_image(output) or output in figures(cell):
            text += "FIGURE\n"
        elif output.output_type == "error":
            text += f"ERROR {output.ename}: {output.evalue}\n"
        elif output.output_type == "stream":
            text += output.text if output.name == "stdout" else f"WARNING {output.text}"
        else:
            text += f"{output.data['text/plain']}\n"
    for timing, word in get_sanitize_patterns(TIMINGS.read_text(encoding="utf-8")):
        text = re.sub(timing, word, text)
    return text.splitlines()


def results(notebook):
    return {cell.id: shown(cell) for cell in notebook.cells if cell.cell_type == "code"}


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_gives_its_stored_results(path, reader):
    reader.open(place(path).as_posix())
    found, stored = results(reader.run_all()), results(read(path))
    excused = [cell for cell, lines in found.items() if any(map(LEFT_OUT.match, lines))]
    assert len(excused) == (4 if path.stem == "12-speed" else 0)
    for cell in excused:
        found[cell] = [line for line in found[cell] if not LEFT_OUT.match(line)]
        stored[cell] = [line for line in stored[cell] if not re.search("compiled|^same ", line)]
    assert found == stored
    assert reader.strays == []


@pytest.mark.parametrize("path", WORKSHEETS, ids=lambda path: path.stem)
def test_a_worksheet_waits_for_answers_and_then_gives_its_stored_results(path, reader):
    solved = read(path)
    reader.open(place(path).as_posix())
    blank = reader.run_all()
    assert not any("<summary>Solution" in cell.source for cell in blank.cells)
    lines = results(blank)
    assert not [line for cell in lines.values() for line in cell if re.match("ERROR|WARNING", line)]
    for exercise in exercises(solved):
        if exercise.check is not None:
            assert "is waiting for your answer" in lines[exercise.check.id][0]

    answers = {e.answer.id: e.answer.source for e in exercises(solved) if e.answer}
    reader.ask("[...model.cells].map((c) => x[c.id] && c.sharedModel.setSource(x[c.id]))", answers)
    assert results(reader.run_all()) == results(solved)
    assert reader.strays == []
