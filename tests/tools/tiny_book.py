"""Build a few pages with the book's real configuration."""

import subprocess
import sys

from tools import ROOT


def build(root, files, *options):
    """Write some files under a folder, build them, and return the finished process."""
    for name, text in {**files, "tools/print.sty": ""}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    command += [root, "--config", ROOT / "_config.yml", *options]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
