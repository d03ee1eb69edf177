"""Lay a quiz out, for a page of the site or of the PDF."""

from collections.abc import Iterator
from string import ascii_lowercase

from docutils import nodes
from markdown_it.tree import SyntaxTreeNode
from text2qti.quiz import Choice, Quiz

from tools.layout import raw
from tools.teaching.markup import MARKDOWN

ON_SCREEN = "Each question has one right answer. Decide on yours, and then choose it to learn why."
ON_PAPER = "Each question has one right answer. The key follows the last question."


def converted(parent: SyntaxTreeNode) -> Iterator[nodes.Node]:
    """Yield the parts of a parsed line as Sphinx's nodes."""
    for part in parent.children:
        if part.type == "em":
            yield nodes.emphasis("", "", *converted(part))
        elif part.type == "code_inline":
            yield nodes.literal("", part.content)
        elif part.type == "math_inline":
            yield nodes.math("", part.content)
        else:
            yield nodes.Text(part.content)


def phrase(markdown: str) -> Iterator[nodes.Node]:
    """Yield the nodes for a paragraph's Markdown."""
    [line] = SyntaxTreeNode(MARKDOWN.parseInline(" ".join(markdown.split()))).children
    return converted(line)


def paragraph(lead: str, markdown: str, **attributes: list[str]) -> nodes.paragraph:
    """Return a paragraph that opens with some bold words."""
    bold = nodes.strong("", lead)
    return nodes.paragraph("", "", bold, nodes.Text(" "), *phrase(markdown), **attributes)


def fold(letter: str, choice: Choice) -> Iterator[nodes.Node]:
    """Yield a choice that opens to show its explanation, which takes no script."""
    kind, verdict = ("right", "Right.") if choice.correct else ("wrong", "Not so.")
    yield raw(f'<details class="quiz-{kind}"><summary><b>{letter}</b> ', "html")
    yield nodes.inline("", "", *phrase(choice.choice_raw))
    yield raw("</summary>", "html")
    yield paragraph(verdict, choice.feedback_raw, classes=["quiz-explanation"])
    yield raw("</details>", "html")


def on_screen(quiz: Quiz) -> Iterator[nodes.Node]:
    """Yield the questions, each with its choices."""
    yield nodes.paragraph("", ON_SCREEN)
    for number, question in enumerate(quiz.questions_and_delims, start=1):
        name = f"quiz-{number}"
        yield raw(f'<div class="quiz-question" role="group" aria-labelledby="{name}">', "html")
        yield paragraph(f"{number}.", question.question_raw, ids=[name])
        for letter, choice in zip(ascii_lowercase, question.choices, strict=False):
            yield from fold(letter, choice)
        yield raw("</div>", "html")


def on_paper(quiz: Quiz) -> Iterator[nodes.Node]:
    """Yield the questions, and then a key that explains the right choices."""
    yield nodes.paragraph("", ON_PAPER)
    key = []
    for number, question in enumerate(quiz.questions_and_delims, start=1):
        choices = nodes.enumerated_list(enumtype="loweralpha", prefix="(", suffix=")")
        for letter, choice in zip(ascii_lowercase, question.choices, strict=False):
            choices += nodes.list_item("", nodes.paragraph("", "", *phrase(choice.choice_raw)))
            if choice.correct:
                key.append(paragraph(f"{number} ({letter}).", choice.feedback_raw))
        yield raw(r"\medskip\needspace{8\baselineskip}", "latex")
        yield from (paragraph(f"{number}.", question.question_raw), choices)
    yield nodes.rubric("", "Key")
    yield from key
