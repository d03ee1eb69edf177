"""Every check passes its solution, waits on its blank, and names each typical mistake."""

import ast
import logging
import re
import sys
import tomllib
from functools import cache
from pathlib import Path

import pytest

from book.exercises.checks import checks_of, objection
from book.exercises.checks.kinds import Function, Value, WrongAnswerError, call
from book.exercises.checks.matching import same
from classroom import EXERCISES
from classroom.marking import HIDDEN_SEED
from classroom.worksheets import blank, exercises, read, worksheets
from tests.classroom.mutants import difference, mutants, with_a_step_limit

SOLVED = {name: read(path) for name, path in worksheets().items()}
CHECKED = {e.number: (name, e) for name in SOLVED for e in exercises(SOLVED[name]) if e.check}
WRONG, RIGHT, EQUIVALENT = (
    tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
    for name in ("wrong_answers", "right_answers", "equivalent_mutants")
)
SEEDS = 0, HIDDEN_SEED


@pytest.fixture(autouse=True)
def checks_beside_the_worksheet(monkeypatch):
    monkeypatch.syspath_prepend(EXERCISES)


@cache
def given_names(worksheet):
    """What the cells that a student is given define: no answer can lean on another."""
    names = {}
    for cell in SOLVED[worksheet].cells:
        is_given = not cell.metadata.get("tags") and not cell.source.startswith("check(")
        if cell.cell_type == "code" and is_given:
            exec(cell.source, names)
    return names


def verdict(number, code, seed=0):
    names = dict(given_names(CHECKED[number][0]))
    exec(code, names)
    return " ".join(objection(checks_of(number), names, seed).split())


def solution(number):
    return CHECKED[number][1].answer.source


def verdict_on_wrong(number, wrong):
    # Leave out what a solution prints: it could fail once the solution is spoiled.
    code = re.sub(r"(?m)^print\(.*", "", solution(number))
    if "add" in wrong:
        return verdict(number, f"{code}\n{wrong['add']}")
    assert wrong["swap"][0] in code
    return verdict(number, code.replace(*wrong["swap"]))


@pytest.mark.parametrize("number", CHECKED)
def test_the_solution_passes_on_the_public_and_the_hidden_inputs(number):
    assert verdict(number, solution(number)) == ""
    assert verdict(number, solution(number), HIDDEN_SEED) == ""


@pytest.mark.parametrize("number", CHECKED)
def test_the_blank_is_met_kindly(number):
    assert "is waiting for your answer" in verdict(number, blank(CHECKED[number][1]))


@pytest.mark.parametrize("number", CHECKED)
def test_typical_wrong_answers_get_their_own_messages(number):
    verdicts = [verdict_on_wrong(number, wrong) for wrong in WRONG[number]]
    for wrong, said in zip(WRONG[number], verdicts, strict=True):
        assert "not right yet" in said and wrong["says"] in said, wrong
    for check in checks_of(number).values():
        cases = check.cases if isinstance(check, Function) else [check] * isinstance(check, Value)
        for mistake in {mistake for case in cases for mistake in case.mistakes}:
            assert mistake in " ".join(verdicts), "No wrong answer brings out this message."


@pytest.mark.parametrize(
    ("number", "code"),
    [
        ("1.1", "centers, sse = np.array([[14.0], [3.0]]), np.float32(16)"),
        ("1.1", "centers, sse = {14, 3}, 16.001"),
        ("3.1", "first, second = [100, 3], 4"),
        ("8.1", "saved, paid = 27 / 2, 10.67"),
        ("5.3", "start, escape = (21, 20, 11), np.array([20, 21, 0])"),
        ("4.4", "total = lambda X, C: round(sum(min(math.dist(x, c) for c in C) for x in X), 2)"),
        ("3.4", "settled = lambda a, b, tol: all(math.dist(*pair) <= tol for pair in zip(a, b))"),
        ("8.3", "means_after = lambda x, m, a, n, b: [(m*a - x) / (m-1), list((n*b + x) / (n+1))]"),
    ],
)
def test_other_right_answers_pass(number, code):
    assert verdict(number, f"import math\nimport numpy as np\n{code}") == ""


@pytest.mark.parametrize("number", RIGHT)
def test_right_functions_in_other_styles_pass(number):
    for code in RIGHT[number]:
        assert [verdict(number, code, seed) for seed in SEEDS] == ["", ""], code


def judge(check):
    """Return a test of whether an answer passes with any seed. It spends no time on messages."""
    if not isinstance(check, Function):
        return lambda answer: not objection({"answer": check}, {"answer": answer})
    draws = [check.drawn(seed) for seed in SEEDS]

    def passes(answer, cases):
        try:
            results = ((call(answer, c.inputs, check.allowed)[0], c.expected) for c in cases)
            return all(same(result, expected, check.form) for result, expected in results)
        except WrongAnswerError:
            return False

    return lambda answer: passes(answer, check.cases) and any(passes(answer, d) for d in draws)


def survivors(number, statement, name):
    passes, given = judge(checks_of(number)[name]), given_names(CHECKED[number][0])
    for mutant in mutants(statement):
        names, code = dict(given), compile(with_a_step_limit(mutant), "mutant", "exec")
        try:
            exec(code, names)
        except Exception:  # A spoiled value, such as 1 / 0, is no answer at all.
            continue
        if passes(names[name]):
            yield difference(statement, mutant)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")  # Python foresees that 2[0] will fail.
@pytest.mark.parametrize("number", [number for number in CHECKED if number[0].isdigit()])
def test_of_all_small_changes_to_a_solution_only_the_equivalent_pass(number):
    statements = {
        node.name if isinstance(node, ast.FunctionDef) else ast.unparse(node.targets[0]): node
        for node in ast.parse(solution(number)).body
        if isinstance(node, ast.FunctionDef | ast.Assign)
    }
    found = {m for name in checks_of(number) for m in survivors(number, statements[name], name)}
    # For a new one, add a case that it fails, or give its reason in equivalent_mutants.toml.
    assert found - {""} == set(EQUIVALENT.get(number, ()))


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("total = lambda X, C: km.assign(X, C, metric=km.TotalDistance()).cost", "to kmeans_lib."),
        ("from kmeans_lib import assign as total", "leaves the work to kmeans_lib"),
        ("total = lambda X, C: KMeans(2).fit(X).inertia_", "leaves the work to sklearn"),
        ("total = lambda X, C: 7", "Follow it by hand on this input. X = [["),
        ("total = lambda X, C: 1 / 0", "ZeroDivisionError"),
        ("def total(X, C):\n    return size", "stopped with an error on this input, at line 2"),
        ("total = lambda X, C: 'seven'", "it gives: 'seven' it should give: 7"),
        ("total = lambda X, C: print(7)", "returns nothing"),
        ("total = lambda X, C: X.fill(0) or 7", "changes the caller's `X`"),
        ("total = lambda X, C: print('near', X[1]) or 3", "it prints: near [3. 4.] it gives: 3"),
        ("total = 7", "should be a function"),
    ],
)
def test_faults_that_any_function_can_have(code, says):
    assert says in verdict("4.4", code)


FUNCTIONS = [
    (number, name)
    for number in CHECKED
    for name, check in checks_of(number).items()
    if isinstance(check, Function)
]


@pytest.mark.parametrize(("number", "name"), FUNCTIONS)
def test_a_right_result_is_refused_if_the_library_had_a_hand_in_it(number, name):
    borrower = f"right = {name}\n{name} = lambda *a: (lloyd([0, 1], [0]), right(*a))[1]"
    code = f"from kmeans_lib import lloyd\n{solution(number)}\n{borrower}"
    assert "leaves the work to kmeans_lib" in verdict(number, code)


@pytest.mark.parametrize(("number", "name"), FUNCTIONS)
def test_learning_the_public_inputs_by_heart_fails_in_grading(number, name):
    names, seen = dict(given_names(CHECKED[number][0])), {}
    exec(solution(number), names)

    def learn(*inputs):
        return seen.setdefault(repr(inputs), names[name](*inputs))

    def recall(*inputs):
        return seen[repr(inputs)]

    assert objection(checks_of(number), {name: learn}) == ""
    assert objection(checks_of(number), {name: recall}) == ""
    assert "KeyError" in objection(checks_of(number), {name: recall}, HIDDEN_SEED)


def test_the_right_result_is_shown_in_the_shape_of_the_wrong_one():
    said = verdict("5.4", "farthest_first = lambda X, k: X[:k] + 1")
    assert "it should give: [[0], [10], [4]]" in said


def test_only_the_named_library_functions_are_allowed():
    assert "Use only NumPy, km.assign" in verdict("3.3", "loop = lambda *a: km.lloyd(*a).centers")


def test_an_endless_loop_is_stopped(monkeypatch):
    monkeypatch.setattr("book.exercises.checks.watching.PATIENCE", 0.2)
    code = "def total(X, C):\n    i = 0\n    while i < 3:\n        x = X[i]"
    assert "Can its loop end?" in verdict("4.4", code)


@pytest.mark.parametrize("has_logged_before", [False, True])
def test_a_right_answer_may_print_and_log_and_nothing_gets_out(
    has_logged_before, monkeypatch, capsys
):
    handlers = [logging.StreamHandler(sys.stderr)] * has_logged_before
    monkeypatch.setattr(logging.getLogger(), "handlers", handlers)
    noise = "print(1), print(2, file=sys.stderr), logging.warning('3'), warnings.warn('4')"
    given_names("04-scikit-learn")
    capsys.readouterr()
    noisy = f"right = total\ntotal = lambda *a: ({noise}, right(*a))[-1]"
    assert verdict("4.4", f"import logging, sys, warnings\n{solution('4.4')}\n{noisy}") == ""
    assert capsys.readouterr() == ("", "")
    logging.warning("afterward")
    assert "afterward" in capsys.readouterr().err
