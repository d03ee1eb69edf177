"""Fit nbval to the form in which notebooks are stored. pyproject.toml loads this into pytest."""

import os

import pytest
from jupyter_core.utils import ensure_event_loop
from nbval.plugin import IPyNbCell

from tools.notebooks import TIMINGS, figures


def pytest_configure(config: pytest.Config) -> None:
    """Set up what the kernels need. Here the sanitize file's path is free of the working folder."""
    config.option.nbval_sanitize_with = str(TIMINGS)
    # Jupyter talks to its kernels through pyzmq, which Windows' default event loop cannot serve.
    ensure_event_loop(prefer_selector_loop=True)
    # Two workers share the cores, and scikit-learn's idle threads would spin on the other's.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")


def pytest_runtest_setup(item: pytest.Item) -> None:
    """A player's HTML is a picture, and is not stored. All other HTML is compared."""
    if isinstance(item, IPyNbCell):
        skipped = set(item.parent.skip_compare) - {"text/html"}
        item.parent.skip_compare = skipped | {"text/html"} if figures(item.cell) else skipped
