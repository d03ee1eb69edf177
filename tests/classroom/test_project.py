"""The project records a student's table for a reader who will not have the file."""

from classroom.worksheets import exercises, read, worksheets

PROJECT = read(worksheets()["project"])


def record_of(path, capsys):
    settings, record, *_ = (cell.source for cell in PROJECT.cells if cell.cell_type == "code")
    exec(f"{settings}\nFILE = {str(path)!r}\n{record}", {})
    return capsys.readouterr().out


def test_the_record_sums_up_each_column_and_shows_no_row(tmp_path, capsys):
    path = tmp_path / "club.csv"
    path.write_text("name,age\nAnn,21\nBob,\nCy,39\n", encoding="utf-8")
    title, _, *columns = record_of(path, capsys).splitlines()
    assert title.startswith("club.csv: 3 rows")
    assert [line.split() for line in columns] == [
        ["name", "0", "3", "-", "-"],
        ["age", "1", "2", "30", "12.73"],
    ]
    path.write_text("name,age\nAnn,21\nBob,\nDi,39\n", encoding="utf-8")
    assert record_of(path, capsys).splitlines()[0] != title


def test_each_exercise_has_a_line_in_the_rubric_and_no_worked_answer():
    for exercise in exercises(PROJECT):
        assert f"| {exercise.number} " in PROJECT.cells[0].source
        assert exercise.answer is None and exercise.check is None
