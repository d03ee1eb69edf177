"""The grader's agent in a student's Python. It hands out answers as plain data.

The student's code can change all of this, so nothing that it says is taken as a pass.
"""

import ast
import base64
import copy
import json
import pickle
import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from importlib import import_module
from typing import Any

import numpy as np
from IPython.display import publish_display_data

REPLY = "application/x-grader-reply"


class KeepGoing(ast.NodeTransformer):
    """Let a cell go on after a statement that fails, such as an import that only Colab has."""

    def visit_Module(self, module: ast.Module) -> ast.Module:
        for i, statement in enumerate(module.body[:-1]):  # The last may be a value to display.
            if getattr(statement, "module", None) != "__future__":
                show = ast.parse("get_ipython().showtraceback()").body
                handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, show)
                module.body[i] = ast.copy_location(
                    ast.Try([statement], [handler], [], []), statement
                )
        return module


def plain(value: Any) -> Any:
    """Describe a value in JSON's terms. A list is a kind, and then the contents."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if value is ...:
        return ["blank"]
    if isinstance(value, Exception):
        kind = next(kind for kind in type(value).__mro__ if kind.__module__ == "builtins")
        return ["error", kind.__name__, str(value)]
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype.kind in "biuf":
            return ["array", array.dtype.name, array.shape, array.ravel().tolist()]
        return plain(array.tolist())
    if isinstance(value, Mapping):
        return ["dict", *map(plain, value.items())]
    if callable(value):
        return ["function"]
    if isinstance(value, Iterable):
        name = "tuple" if isinstance(value, tuple) else "set" if isinstance(value, Set) else "list"
        return [name, *map(plain, value)]
    try:
        return float(value)  # such as a Fraction
    except (TypeError, ValueError):
        return repr(value)


def reply(value: object) -> None:
    """Send a value to the grader."""
    publish_display_data({REPLY: json.dumps(plain(value))})  # type: ignore[no-untyped-call]


def send_answers(number: str, names: list[str], has_open_check: bool) -> None:
    """Send what the student's own check objects to, or else the answers."""
    notebook = vars(sys.modules["__main__"])
    if missing := [name for name in names if name not in notebook]:
        return reply([f"`{missing[0]}` is not defined. Did its cell stop with an error?", {}])
    answers = {name: notebook[name] for name in names}
    answers |= {name: list(x) for name, x in answers.items() if isinstance(x, Iterator)}
    checks = import_module("checks")
    fault = checks.objection(checks.checks_of(number), answers) if has_open_check else ""
    return reply([fault, {} if fault else answers])


def send_result(name: str, pickled: str) -> None:
    """Call one of the student's functions. Send its result, and the arrays that it changed."""
    given, options = pickle.loads(base64.b64decode(pickled))
    arguments = copy.deepcopy(given)
    try:
        result = vars(sys.modules["__main__"])[name](*arguments, **options)
    except Exception as error:
        result = error
    changed = {
        i: after
        for i, (before, after) in enumerate(zip(given, arguments, strict=True))
        if isinstance(before, np.ndarray) and before.tobytes() != after.tobytes()
    }
    reply([result, changed])
