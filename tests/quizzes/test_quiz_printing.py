"""Build a chapter with a quiz for print. This stops short of running TeX."""

import re

from sphinx.cmd.build import main

from tests.quiz_bank import FILES, QUIZZES

CONFIGURATION = 'extensions, root_doc = ["tools.teaching.quizzes"], "book/01-theory"'


def test_the_key_follows_the_questions_and_names_the_right_choices(tmp_path):
    (tmp_path / "book" / "quizzes").mkdir(parents=True)
    (tmp_path / "book" / "quizzes" / FILES[0].name).write_bytes(FILES[0].read_bytes())
    (tmp_path / "book" / "01-theory.rst").write_text("Theory\n======\n", encoding="utf-8")
    (tmp_path / "conf.py").write_text(CONFIGURATION, encoding="utf-8")
    assert main(["-qW", "-b", "latex", str(tmp_path), str(tmp_path / "out")]) == 0
    [tex] = (tmp_path / "out").glob("*.tex")
    questions, key = tex.read_text(encoding="utf-8").split("{Key}")
    expected = re.findall(r"(?m)^\*(\w)\)", FILES[0].read_text(encoding="utf-8"))
    assert re.findall(r"\{\d \((\w)\)\.\}", key) == expected
    assert questions.count(r"\item") == 4 * len(expected)
    explanation = QUIZZES["01-theory"].questions_and_delims[0].choices[2].feedback_raw
    assert explanation.splitlines()[0] in key
    assert explanation.splitlines()[0] not in questions
