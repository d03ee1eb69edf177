"""The checks of the worksheets. They are installed with kmeans_lib."""

from collections.abc import Mapping
from importlib import import_module

from .kinds import Check, Sheet, UnansweredError, WrongAnswerError


def checks_of(number: str) -> dict[str, Check]:
    """Return the checks of an exercise such as "3.2", under the names of its answers."""
    prefix = number.partition(".")[0]
    module = "personal" if prefix == "P" else f"chapter{prefix:0>2}"
    sheet: Sheet = import_module(f".{module}", __name__).CHECKS
    return sheet[number]


def objection(checks: Mapping[str, Check], answers: Mapping[str, object], seed: int = 0) -> str:
    """Say what is wrong with the first answer that fails, or return "" if all pass."""
    for name, verify in checks.items():
        try:
            if answers[name] is ...:
                raise UnansweredError
            verify(answers[name], seed)
        except UnansweredError:
            return f"`{name}` is waiting for your answer. Replace its ... when you are ready."
        except WrongAnswerError as error:
            return f"`{name}` is not right yet.\n{error}"
    return ""


def check(number: str, **answers: object) -> None:
    """Print the verdict on an exercise. A wrong answer raises nothing, so Run All goes on."""
    praise = "noted; it is marked after you hand it in." if number.startswith("P") else "right."
    print(f"Exercise {number}: {objection(checks_of(number), answers) or praise}")
