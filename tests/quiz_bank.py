"""The book's quizzes, read once for all the tests."""

from tools import ROOT
from tools.teaching.quizzes import SOURCES
from tools.teaching.quizzes.source import read_quiz

FILES = sorted((ROOT / SOURCES).glob("*.txt"))
QUIZZES = {path.stem: read_quiz(path) for path in FILES}
QUESTIONS = [question for quiz in QUIZZES.values() for question in quiz.questions_and_delims]
