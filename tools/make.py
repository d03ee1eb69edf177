"""Set up .venv, then run a target in it: python -m tools.make TARGET [ARGUMENT...]

This file needs only the standard library. Arguments go to the target's last command.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from tools import ROOT

VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
STAMP = VENV / "installed.sha256"
BUILD = "jupyter-book build . --all --warningiserror --nitpick --keep-going"
BOOK = ["jupyter-book clean . --html", BUILD]

TARGETS = {
    "install": [],
    "book": BOOK,
    "pdf": [f"{BUILD} --builder pdflatex"],
    "classroom": [*BOOK, "python -m tools.teaching.packs"],
    "grade": ["python -m classroom grade"],
    "bench": ["python -m tools.peers"],
    "lab": ["jupyter-lab book"],
    "store": ["python -m tools.store"],
    "lint": ["ruff check .", "ruff format --check .", "mypy"],
    "test": ["pytest --nbval --nbval-current-env -n 2 --dist loadfile"],
    "test-lowest": ["python -m tools.lowest"],
    "check-site": ["pytest -ra -n 2 --dist worksteal tests/site"],
}


def run(command: str, *arguments: str) -> None:
    """Run one of the programs in .venv, and stop if it fails."""
    print(command, *arguments, flush=True)
    program, *options = command.split()
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    words = [str(BIN / program), *options, *arguments]
    if status := subprocess.call(words, cwd=ROOT, env=environment):
        sys.exit(status)


def install() -> None:
    """Bring .venv up to date, unless it was made from these very requirements."""
    sources = [(ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    digest = hashlib.sha256(b"".join(sources)).hexdigest().encode()
    if STAMP.exists() and STAMP.read_bytes() == digest:
        return
    if not shutil.which("pip", path=BIN):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = "python -m pip install --quiet --disable-pip-version-check"
    run(f"{pip} --requirement requirements.txt")
    run(f"{pip} --no-deps --no-build-isolation --editable .")
    STAMP.write_bytes(digest)


def side_environment(name: str, *requirements: str) -> Path:
    """Bring a second environment, inside .venv, up to date, and return its Python."""
    home = VENV / name
    if not home.exists():
        venv.create(home, symlinks=os.name != "nt")
    options = "--quiet", "--disable-pip-version-check"
    run("python -m pip --python", str(home), "install", *options, *requirements)
    return home / BIN.name / "python"


def main() -> None:
    """Run the target that the command line names."""
    parser = argparse.ArgumentParser(prog="python -m tools.make", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before pip can check it
        sys.exit(f"The book needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    install()
    commands = TARGETS[options.target]
    for command in commands:
        run(command, *(options.arguments if command == commands[-1] else []))


if __name__ == "__main__":
    main()
