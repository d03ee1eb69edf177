"""Make the student pack and the instructor pack from the built site.

Run it as python -m tools.teaching.packs, after the book is built.
"""

import shutil
import tempfile
from pathlib import Path

from classroom import EXERCISES
from tools import ROOT
from tools.bundle import BUNDLE, SOLUTIONS

READMES = Path(__file__).parent
LITTER = shutil.ignore_patterns(".*", "__pycache__", "*.md")
GRADING_NEEDS = ["beautifulsoup4", "latex2mathml", "nbgrader", "psutil", "pyyaml"]


def fill_student_pack(pack: Path, site: Path) -> None:
    """The readers' download, without the solutions."""
    shutil.copytree(site / "downloads" / BUNDLE, pack, ignore=shutil.ignore_patterns(SOLUTIONS))
    shutil.copy(READMES / "student.txt", pack / "README.txt")


def fill_instructor_pack(pack: Path, site: Path) -> None:
    """The site, the solved worksheets, and what grading needs, laid out as in the repository."""
    download = site / "downloads" / BUNDLE
    notebooks = shutil.ignore_patterns("*.ipynb", EXERCISES.name, SOLUTIONS)
    shutil.copytree(download, pack, ignore=notebooks)
    shutil.copytree(site, pack / "site")
    for folder in (EXERCISES, ROOT / "classroom"):
        shutil.copytree(folder, pack / folder.relative_to(ROOT), ignore=LITTER)
    with (pack / "requirements.txt").open("a", encoding="utf-8") as requirements:
        requirements.writelines(f"{name}\n" for name in GRADING_NEEDS)
    shutil.copy(READMES / "instructor.txt", pack / "README.txt")


def make_packs(site: Path, destination: Path) -> list[str]:
    """Write both packs as zip files, and return their paths."""
    fillers = {"kmeans-student": fill_student_pack, "kmeans-instructor": fill_instructor_pack}
    with tempfile.TemporaryDirectory() as scratch:
        for name, fill in fillers.items():
            fill(Path(scratch) / name, site)
        return [shutil.make_archive(str(destination / n), "zip", scratch, n) for n in fillers]


if __name__ == "__main__":
    print(*make_packs(ROOT / "_build" / "html", ROOT / "dist"), sep="\n")
