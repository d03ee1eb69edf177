"""Read a quiz. Its file is in the plain format of text2qti."""

from pathlib import Path

from markdown_it.tree import SyntaxTreeNode
from text2qti.config import Config
from text2qti.quiz import Question, Quiz

from tools.teaching.markup import MARKDOWN

# The page and both exports can show these.
MARKUP = {"root", "paragraph", "inline", "text", "softbreak", "em", "code_inline", "math_inline"}


def texts(question: Question) -> list[str]:
    """Return the Markdown of a question, and then of each choice and its explanation."""
    pairs = [(choice.choice_raw, choice.feedback_raw) for choice in question.choices]
    return [question.question_raw, *(text for pair in pairs for text in pair)]


def is_plain(markdown: str) -> bool:
    """Tell whether some Markdown is one paragraph, with no markup that would be lost."""
    tree = SyntaxTreeNode(MARKDOWN.parse(markdown))
    return len(tree.children) == 1 and all(node.type in MARKUP for node in tree.walk())


def fault(question: Question) -> str | None:
    """Return what a question lacks, beyond the one right choice that text2qti demands."""
    if getattr(question, "type", None) != "multiple_choice_question":
        return "must be a question with the choices a), b) and so on, and a * before the right one"
    if not question.title_raw:
        return 'needs a line "Title: ..." above it'
    if not all(choice.feedback_raw for choice in question.choices):
        return 'needs an explanation under each choice, on a line that starts with "..."'
    if question.feedback_raw or question.correct_feedback_raw or question.incorrect_feedback_raw:
        return "may have explanations only under its choices"
    if not all(map(is_plain, texts(question))):
        return "may have only single paragraphs, with *emphasis*, `code` and $formulas$"
    return None


def read_quiz(path: Path) -> Quiz:
    """Return the quiz in a file. Its questions are in `questions_and_delims`."""
    quiz = Quiz(path.read_text(encoding="utf-8"), config=Config(), source_name=path.name)
    if not quiz.title_raw:
        raise ValueError(f'{path.name} must start with a line "Quiz title: ...".')
    for number, question in enumerate(quiz.questions_and_delims, start=1):
        if problem := fault(question):
            raise ValueError(f"In {path.name}, question {number} {problem}.")
    return quiz
