"""A student's answers, seen from outside their Python. Only JSON comes out, and never a pickle."""

import base64
import builtins
import json
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

AGENT = "__import__('grading_agent')"
INSTALL_AGENT = f"""
__import__("sys").modules["grading_agent"] = __import__("types").ModuleType("grading_agent")
exec({Path(__file__).with_name("inside.py").read_text(encoding="utf-8")!r}, vars({AGENT}))
get_ipython().ast_transformers.append({AGENT}.KeepGoing())
"""
FUNCTION = object()


class NoReply(BaseException):
    """The student's Python gave no answer. A check would take an Exception for a wrong result."""


def rebuilt(data: Any) -> Any:
    """Undo `inside.plain`, trusting nothing."""
    match data:
        case None | bool() | int() | float() | str():
            return data
        case ["blank"]:
            return ...
        case ["function"]:
            return FUNCTION
        case ["error", str(name), str(text)]:
            kind = getattr(builtins, name, None)
            is_error = isinstance(kind, type) and issubclass(kind, Exception)
            error: type[Exception] = kind if kind and is_error else Exception
            return error.__new__(error, text)  # Some want more arguments to be built in full.
        case ["array", str(dtype), list(shape), list(values)] if np.dtype(dtype).kind in "biuf":
            return np.array(values, dtype).reshape(shape)
        case ["list" | "tuple" | "set" | "dict" as container, *items]:
            return getattr(builtins, container)(map(rebuilt, items))
    raise ValueError("not a value")


@dataclass(frozen=True)
class Remote:
    """A notebook that is running. `send` runs code in it, and returns the agent's reply."""

    send: Callable[[str], str]

    def answers(self, number: str, names: list[str], has_open_check: bool) -> tuple[str, Any]:
        """Return the open check's objection, and the answers, with a stand-in for each function."""
        match self._ask(f"send_answers({number!r}, {names!r}, {has_open_check})"):
            case [str(fault), dict(found)] if fault or list(found) == names:
                functions = {n: self._stand_in(n) for n in names if found.get(n) is FUNCTION}
                return fault, found | functions
        raise NoReply("its reply could not be read")

    def _stand_in(self, name: str) -> Callable[..., object]:
        def function(*arguments: Any, **options: Any) -> object:
            try:
                pickled = base64.b64encode(pickle.dumps((arguments, options))).decode()
                result, changed = self._ask(f"send_result({name!r}, {pickled!r})")
                for i, array in changed.items():
                    arguments[i][...] = array
            except Exception as error:
                raise NoReply(f"`{name}` could not be called: {error}") from error
            if isinstance(result, Exception):
                raise result
            return result

        return function

    def _ask(self, call: str) -> Any:
        tracer = sys.gettrace()  # A check's tracer must not stop the exchange halfway.
        sys.settrace(None)
        try:
            return rebuilt(json.loads(self.send(f"{AGENT}.{call}")))
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            raise NoReply("its reply could not be read") from error
        finally:
            sys.settrace(tracer)
