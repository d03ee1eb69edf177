"""What an instructor runs: setting work, grading it, and the keys. The instructor pack holds this.

assignments.py   what is set, and its handout
collecting/      a course system's download, the roster, and each student's notebook
running/         nbgrader, with each notebook confined
marking.py       the verdicts, which are reached outside the students' Python
reporting/       marks given by hand, tables, exports and feedback
grading.py       those steps in order
"""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXERCISES = ROOT / "book" / "exercises"


class UsageError(Exception):
    """The command cannot go on, and this tells the instructor what to do about it."""
