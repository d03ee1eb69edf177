"""The kinds of check. Each is called with an answer and a seed, and raises if it is not right.

Students can read the files of checks, so these hold no function that could be handed in. A right
result is a worked-out case, or what a library gives, or is chosen first and the input built for it.
"""

import copy
import textwrap
import traceback
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from .matching import Form, as_given, in_any_order, numbers, same, shaped_like, show
from .watching import Watch, overheard

Check: TypeAlias = Callable[[Any, int], None]
Sheet: TypeAlias = dict[str, dict[str, Check]]
# What to tell the student, and the wrong result (or type of error) that calls for it.
Mistakes: TypeAlias = Mapping[str, object]

DRAWS = 8
LONGEST_LINE = 400  # characters of evidence
MAGNIFICATION = 1e6


class UnansweredError(Exception):
    """The answer is still the blank that came with the worksheet."""


class WrongAnswerError(Exception):
    """An explanation for the student, and the lines of evidence for it."""

    def __init__(self, explanation: str, *evidence: str) -> None:
        lines = (textwrap.shorten(line, LONGEST_LINE, placeholder=" ...") for line in evidence)
        super().__init__("\n    ".join([textwrap.fill(explanation, 88), *lines]))


def diagnosis(result: object, mistakes: Mistakes, form: Form) -> str:
    """Name the typical mistake that gives this result, or return "" if none does."""
    named = (text for text, wrong in mistakes.items() if same(result, wrong, form))
    return next((f"Likely mistake: {text}" for text in named), "")


def numbers_like(answer: object, shape: tuple[int, ...]) -> None:
    """Insist on finite numbers in a certain shape."""
    values = numbers(answer)
    if values.shape != shape or not np.isfinite(values).all():
        wanted = " rows of ".join(map(str, shape)) + " numbers" if shape else "one number"
        raise WrongAnswerError(f"It should be {wanted}.", f"you gave: {show(answer)}")


@dataclass(frozen=True)
class Value:
    """An answer that is a number, a list or a table."""

    expected: object
    mistakes: Mistakes = field(default_factory=dict)
    form: Form = as_given

    def __call__(self, answer: object, seed: int) -> None:
        if same(answer, self.expected, self.form):
            return
        explanation = diagnosis(answer, self.mistakes, self.form) or self._slip(answer)
        raise WrongAnswerError(explanation, f"you gave: {show(answer)}")

    def _slip(self, answer: object) -> str:
        """Name a slip that any exercise allows."""
        theirs, ours = numbers(answer), numbers(self.expected)
        # How many belong in a collection can be part of the question.
        if not (self.form is in_any_order and np.iterable(answer) and np.isfinite(theirs).all()):
            numbers_like(answer, ours.shape)
        if same(theirs, ours, in_any_order):
            return "The numbers are right, but not their order."
        if same(theirs / 100, ours, self.form) and abs(ours).max() <= 1 < abs(theirs).max():
            return "Give shares between 0 and 1, and not percentages."
        if theirs.shape == ours.shape and np.allclose(self.form(theirs), self.form(ours), 0.005):
            return "That is close. Round only at the end: to two decimals, or up to a whole count."
        return "Go through your steps again with the hint beside you."


class Fractions(Value):
    """Shares so small that the usual allowance for rounding would let 1/17 pass for 1/16."""

    def __call__(self, answer: object, seed: int) -> None:
        super().__call__(answer, seed)
        theirs, ours = numbers(answer), numbers(self.expected)
        allowed = np.maximum(abs(ours.round(2) - ours), 0.001) + 1e-9
        if (abs(theirs - ours) > allowed).any():
            explanation = "That is close, but no rounding explains it. Check the smallest share."
            raise WrongAnswerError(explanation, f"you gave: {show(answer)}")


@dataclass(frozen=True)
class Case:
    """One call of a function. Lists among the inputs are passed as arrays of floats.

    A `hint` says what is special here. It is true only if all else passed, so the case goes last.
    """

    inputs: Mapping[str, object]
    expected: object
    mistakes: Mistakes = field(default_factory=dict)
    hint: str = ""


def and_magnified(case: Case, *lengths: str, power: int = 0) -> list[Case]:
    """A case, and the same in far smaller units. The result goes as this power of the lengths."""
    larger = {name: np.asarray(case.inputs[name]) * MAGNIFICATION for name in lengths}
    hint = "It fails on large numbers. Is some number standing in for infinity? Use np.inf."
    expected = numbers(case.expected) * MAGNIFICATION**power if power else case.expected
    return [case, Case({**case.inputs, **larger}, expected, hint=hint)]


def as_argument(value: object) -> object:
    """Make a list an array of floats, and give whole numbers the size that NumPy counts in.

    A browser has 32 bits, and there `bincount` and `repeat` refuse the 64 that a generator draws.
    """
    if isinstance(value, np.ndarray) and value.dtype == np.int64:
        return value.astype(np.intp)
    return np.array(value, float) if isinstance(value, list) else value


def call(function: Any, inputs: Mapping[str, object], allowed: Collection[str]) -> tuple[Any, str]:
    """Return what a student's function gives or raises, and what it prints.

    It must keep the rules of an exercise.
    """
    if not callable(function):
        raise WrongAnswerError("It should be a function. Keep the line that starts with def.")
    given = [as_argument(value) for value in inputs.values()]
    arguments, watch = copy.deepcopy(given), Watch(allowed)
    with overheard() as printed:
        result = watch.run(function, arguments)
    if watch.borrowed and result is not ...:
        tools = ", ".join(["NumPy", *(f"km.{name}" for name in allowed)])
        raise WrongAnswerError(f"It leaves the work to {watch.borrowed[0]}. Use only {tools}.")
    if isinstance(result, TimeoutError):
        raise WrongAnswerError(f"It was {result}", *listing(inputs))
    for name, before, after in zip(inputs, given, arguments, strict=True):
        if isinstance(before, np.ndarray) and before.tobytes() != np.asarray(after).tobytes():
            explanation = f"It changes the caller's `{name}`. Work on `{name}.copy()` instead."
            raise WrongAnswerError(explanation, *listing(inputs), f"afterward: {show(after)}")
    return result, printed.getvalue()[:LONGEST_LINE]


def listing(inputs: Mapping[str, object]) -> list[str]:
    """Write out the inputs of a call, one to a line."""
    return [f"{name} = {show(value)}" for name, value in inputs.items()]


@dataclass(frozen=True)
class Function:
    """An answer that is a function, tried on small cases and then on some that `draw` makes up.

    The first miss is the one explained, so the cases go from the plain to the subtle. A later one
    could match a typical mistake by chance.

    `allowed` names the functions of the library that it may call.
    """

    cases: Sequence[Case]
    draw: Callable[[np.random.Generator], Case] | None = None
    form: Form = as_given
    allowed: Collection[str] = ()

    def drawn(self, seed: int) -> list[Case]:
        """Return the cases that depend on the seed."""
        rng = np.random.default_rng(seed)
        return [self.draw(rng) for _ in range(DRAWS)] if self.draw else []

    def __call__(self, answer: object, seed: int) -> None:
        cases = sorted([*self.cases, *self.drawn(seed)], key=lambda case: bool(case.hint))
        for case in cases:
            result, printed = call(answer, case.inputs, self.allowed)
            if same(result, case.expected, self.form):
                continue
            trials = ((call(answer, c.inputs, self.allowed)[0], c.expected) for c in cases)
            explanation = (
                habit(result, case.expected, trials, self.form)
                or diagnosis(result, case.mistakes, self.form)
                or (crash(answer, result) if isinstance(result, Exception) else case.hint)
                or "Follow it by hand on this input."
            )
            evidence = [*listing(case.inputs), *[f"it prints: {printed}"] * bool(printed)]
            expected = shaped_like(result, case.expected)
            evidence += [f"it gives: {show(result)}", f"it should give: {show(expected)}"]
            raise WrongAnswerError(explanation, *evidence)


def habit(result: object, expected: object, trials: Iterable[tuple[Any, Any]], form: Form) -> str:
    """Name a slip that any function allows, and that only its results on all the cases can show."""
    if result is None or result is ...:
        if not all(theirs is result for theirs, _ in trials):
            return "On this input it comes to no return of yours. Every path through it needs one."
        if result is ...:
            raise UnansweredError
        return "It returns nothing. End it with return, not with print."
    if isinstance(expected, bool) and same(result, not expected):
        answers = [(same(theirs, True), bool(ours)) for theirs, ours in trials]
        if all(theirs != ours for theirs, ours in answers):
            return "Every answer is the opposite of the right one. Turn the test around."
        if len({theirs for theirs, _ in answers}) == 1:
            return f"It says {not expected} whatever it is given."
    elif all(counts_from_one(theirs, ours, form) for theirs, ours in trials):
        return "Every number is 1 too high. Count from 0."
    return ""


def counts_from_one(result: object, expected: object, form: Form) -> bool:
    """Whether the right result is made of whole numbers, and this one has 1 added to each."""
    whole = not isinstance(expected, tuple) and np.asarray(expected).dtype.kind == "i"
    return whole and same(result, numbers(expected) + 1, form)


def crash(function: Any, error: Exception) -> str:
    """Say where in the student's code an error arose."""
    cell = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == cell]
    place = f", at line {frames[-1].lineno}: {frames[-1].line}" if frames else "."
    return f"It stopped with an error on this input{place}"
