"""The quizzes are complete, and nothing but understanding gives an answer away."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from text2qti.err import Text2qtiError

from tests.quiz_bank import QUESTIONS, QUIZZES
from tools import ROOT
from tools.notebooks import read
from tools.teaching.quizzes.source import read_quiz, texts

CHAPTERS = sorted(ROOT.glob("book/[0-9][0-9]-*.ipynb"))
HEDGES = {"may", "might", "can", "could", "often", "about", "some", "likely", "much"}
ABSOLUTES = {"all", "always", "never", "must", "only", "every", "each", "none", "no", "any"}
CHANCE = 2.5  # standard deviations
SAMPLE = """Quiz title: 1. Means

Title: Two values
1.  What is the mean of 0 and 4?
*a) 2
... It is halfway.
b)  4
... That is the sum.
"""


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def numbers_first(texts):
    """The number in each choice, or zeros if they are not all numbers."""
    found = [re.fullmatch(r"(?:At |About )?(\N{MINUS SIGN}?[\d,.]+)", text) for text in texts]
    if not all(found):
        return [0] * len(texts)
    return [float(match[1].replace(",", "").replace("\N{MINUS SIGN}", "-")) for match in found]


def likeness(texts):
    sets = list(map(words, texts))
    return [sum(len(one & other) / len(one | other) for other in sets) for one in sets]


# What a student who has not read the chapter can see of each choice, given the question.
CUES = {
    "length": lambda question, texts: list(map(len, texts)),
    "commas": lambda question, texts: [text.count(", ") for text in texts],
    "hedges": lambda question, texts: [len(words(text) & HEDGES) for text in texts],
    "absolutes": lambda question, texts: [len(words(text) & ABSOLUTES) for text in texts],
    "echo": lambda question, texts: [len(words(text) & words(question)) for text in texts],
    "likeness to the others": lambda question, texts: likeness(texts),
    "size of the number": lambda question, texts: numbers_first(texts),
    **{f"place {p}": lambda question, texts, p=p: np.arange(len(texts)) == p for p in range(4)},
}


def luck(questions, cue, extreme):
    """By how many standard deviations picking the most, or least, of a cue beats guessing."""
    lead = variance = 0
    for question in questions:
        values = np.array(cue(question.question_raw, [c.choice_raw for c in question.choices]))
        picks = values == extreme(values)
        chances = picks / picks.sum()
        lead += chances[[choice.correct for choice in question.choices]].item() - chances.mean()
        variance += chances.var()
    return lead / np.sqrt(variance)


@pytest.mark.parametrize("extreme", [max, min])
@pytest.mark.parametrize("cue", CUES)
def test_no_cue_points_to_the_right_choice_or_away_from_it(cue, extreme):
    assert abs(luck(QUESTIONS, CUES[cue], extreme)) < CHANCE


def test_a_giveaway_is_noticed():
    def padded(question):
        choices = [
            SimpleNamespace(choice_raw=c.choice_raw + ", as a rule" * c.correct, correct=c.correct)
            for c in question.choices
        ]
        return SimpleNamespace(question_raw=question.question_raw, choices=choices)

    assert luck(list(map(padded, QUESTIONS)), CUES["length"], max) > CHANCE


def test_no_right_choice_is_much_longer_than_its_rivals():
    for question in QUESTIONS:
        [right] = [len(choice.choice_raw) for choice in question.choices if choice.correct]
        longest = max(len(choice.choice_raw) for choice in question.choices if not choice.correct)
        assert right <= longest + 8, question.title_raw


def test_each_chapter_has_a_quiz_under_its_own_title():
    headings = {path.stem: read(path).cells[0].source.splitlines()[0] for path in CHAPTERS}
    assert {name: f"# {quiz.title_raw}" for name, quiz in QUIZZES.items()} == headings
    assert {len(quiz.questions_and_delims) for quiz in QUIZZES.values()} <= {4, 5}


def test_each_choice_has_an_explanation_of_its_own():
    explanations = [choice.feedback_raw for question in QUESTIONS for choice in question.choices]
    assert len(set(explanations)) == len(explanations) == 4 * len(QUESTIONS)


def test_nothing_depends_on_the_order_of_the_choices():
    # Canvas and Moodle shuffle them.
    by_place = re.compile(
        r"\b(of the above|(first|last|next|previous) (choice|answer))\b|\([a-d]\)"
    )
    assert [
        text for question in QUESTIONS for text in texts(question) if by_place.search(text)
    ] == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("... That is the sum.\n", "", "question 1 needs an explanation under each choice"),
        ("Title: Two values\n", "", 'question 1 needs a line "Title'),
        ("Quiz title: 1. Means\n", "", 'must start with a line "Quiz title'),
        ("*a)", "... Think.\n*a)", "question 1 may have explanations only under its choices"),
        ("halfway", "[halfway](half.md)", "question 1 may have only single paragraphs"),
        ("halfway.", "halfway.\n\n    Or so.", "question 1 may have only single paragraphs"),
        ("Title: Two", "Text: Hello.\nTitle: Two", "question 1 must be a question"),
        ("*a)", "a) ", "correct choice"),
        ("b) ", "*b)", "one correct choice"),
    ],
)
def test_a_faulty_file_is_refused_by_name(old, new, message, tmp_path):
    path = tmp_path / "01-means.txt"
    path.write_text(SAMPLE.replace(old, new), encoding="utf-8")
    with pytest.raises((ValueError, Text2qtiError), match=rf"(?s)01-means\.txt.*{message}"):
        read_quiz(path)
