"""Write the quizzes in the formats that Canvas and Moodle import."""

import shutil
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from text2qti.qti import QTI
from text2qti.quiz import Question, Quiz

from tools.teaching.markup import MARKDOWN
from tools.teaching.quizzes.source import read_quiz

CATEGORY = "K-Means, Step by Step"  # in Moodle's question bank, with one below it for each chapter


def add_text(parent: Element, tag: str, text: str) -> Element:
    """Add an element in Moodle's manner, with its words in a child named text."""
    element = SubElement(parent, tag)
    SubElement(element, "text").text = text
    return element


def add_html(parent: Element, tag: str, markdown: str) -> Element:
    """Add formatted text. Moodle's MathJax filter sets the formulas."""
    element = add_text(parent, tag, MARKDOWN.render(markdown).strip())
    element.set("format", "html")
    return element


def moodle_question(number: int, question: Question, shuffle: str) -> Element:
    """Return a question. The number in its name keeps it in order in the question bank."""
    element = Element("question", type="multichoice")
    add_text(element, "name", f"{number}. {question.title_raw}")
    add_html(element, "questiontext", question.question_raw)
    SubElement(element, "defaultgrade").text = str(question.points_possible)
    SubElement(element, "single").text = "true"
    SubElement(element, "shuffleanswers").text = shuffle
    for choice in question.choices:
        answer = add_html(element, "answer", choice.choice_raw)
        answer.set("fraction", "100" if choice.correct else "0")
        add_html(answer, "feedback", choice.feedback_raw)
    return element


def moodle_bank(quizzes: list[Quiz]) -> Element:
    """Return all the quizzes as Moodle XML, in which a category holds the questions after it."""
    bank = Element("quiz")
    for quiz in quizzes:
        category = SubElement(bank, "question", type="category")
        add_text(category, "category", f"{CATEGORY}/{quiz.title_raw}")
        for number, question in enumerate(quiz.questions_and_delims, start=1):
            bank.append(moodle_question(number, question, quiz.shuffle_answers_xml))
    indent(bank)
    return bank


def write_exports(sources: list[Path], folder: Path) -> None:
    """Fill a folder with a QTI package for each quiz, and one Moodle file for them all."""
    quizzes = {source.stem: read_quiz(source) for source in sources}
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, quiz in quizzes.items():
        QTI(quiz).save(folder / f"canvas-{name}.zip")
    bank = ElementTree(moodle_bank(list(quizzes.values())))
    bank.write(folder / "moodle.xml", encoding="utf-8", xml_declaration=True)
