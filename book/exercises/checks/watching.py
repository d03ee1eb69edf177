"""Run a student's function, and see whether it does the work itself and comes to an end."""

import io
import logging
import sys
import time
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

LIBRARIES = ("kmeans_lib", "sklearn", "scipy.cluster", "scipy.spatial")
PATIENCE = 10.0  # seconds


@contextmanager
def overheard() -> Iterator[io.StringIO]:
    """Collect what is printed, and drop warnings and logs. nbgrader takes any stderr for a failure.

    The cases provoke warnings on purpose.
    """
    printed, root = io.StringIO(), logging.getLogger()
    # A handler holds on to the stream that it began with, and a first log would begin one on ours.
    placeholder, disabled = logging.NullHandler(), root.manager.disable
    root.addHandler(placeholder)
    logging.disable()
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            redirect_stdout(printed),
            redirect_stderr(printed),
        ):
            yield printed
    finally:
        logging.disable(disabled)
        root.removeHandler(placeholder)


@dataclass
class Watch:
    """A tracer that minds the time, and notes each call into a library under whatever name."""

    allowed: Collection[str]
    borrowed: list[str] = field(default_factory=list)
    _began: float = field(default_factory=time.monotonic)
    _entry: FrameType | None = None  # The call that led into a library, until it returns.

    def run(self, function: Callable[..., object], arguments: Sequence[object]) -> object:
        """Return the function's result, or the error that it raised."""
        previous = sys.gettrace()
        sys.settrace(self._notice)
        try:
            return function(*arguments)
        except Exception as error:
            return error
        finally:
            sys.settrace(previous)

    def _notice(self, frame: FrameType, event: str, _: object) -> Any:
        if time.monotonic() > self._began + PATIENCE:
            raise TimeoutError(f"still running after {PATIENCE:g} seconds. Can its loop end?")
        if event == "call" and frame.f_globals.get("__name__", "").startswith("numpy"):
            return None  # Its loops all end, and to follow them would make printing an array slow.
        if event == "return" and frame is self._entry:
            self._entry = None
        elif event == "call" and self._entry is None:
            module, name = frame.f_globals.get("__name__", ""), frame.f_code.co_name
            if module.startswith(LIBRARIES):
                self._entry = frame
                # Building a metric and reading a result are not the work of any exercise.
                harmless = name.startswith("__") or module == "kmeans_lib.clustering"
                if not harmless and name not in self.allowed:
                    self.borrowed.append(module.partition(".")[0])
        return self._notice  # Asks to hear of each line too: an endless loop may make no calls.
