"""Set an assignment, grade it, or print personal keys: python -m classroom --help"""

import argparse
import math
from datetime import datetime
from pathlib import Path

from classroom import UsageError
from classroom.assignments import load, set_assignment
from classroom.keys import keys

UNCONFINED = "run students' code with your own rights: it can read the keys and delete your files"


def parser() -> argparse.ArgumentParser:
    """Describe the three commands."""
    top = argparse.ArgumentParser(prog="python -m classroom")
    commands = top.add_subparsers(dest="command", required=True)

    add = commands.add_parser("set", help="make a handout of chosen exercises").add_argument
    add("name", type=Path, metavar="NAME", help="for NAME.toml and worksheet-NAME.ipynb")
    add("items", nargs="+", metavar="EXERCISE", help="such as 3.1, 1.5=4 for 4 points, or 03-loop")
    add("--from", dest="own", action="append", default=[], metavar="FILE", help="your worksheet")

    add = commands.add_parser("grade", help="mark a worksheet or an assignment").add_argument
    add("worksheet", metavar="WORKSHEET", help="a name such as 03-loop, your .ipynb, or NAME.toml")
    add("submissions", type=Path, help="the course system's download: a zip or a folder")
    add("results", type=Path, help="a folder for the marks: a new one, or that of an earlier run")
    add("--roster", type=Path, metavar="CSV", help="the class list")
    add("--regrade", nargs="*", metavar="STUDENT", help="run these again, or with no name, all")
    add("--due", type=datetime.fromisoformat, metavar="TIME", help="such as '2027-03-01 17:00'")
    add("--late-penalty", type=float, metavar="PERCENT", help="what late work loses (default: 0)")
    add("--timeout", type=int, default=30, help="seconds for a cell (default: 30)")
    add("--memory", type=float, default=4, help="gigabytes for a notebook (default: 4)")
    add("--unconfined", action="store_true", help=UNCONFINED)

    add = commands.add_parser("keys", help="print the keys to the personal problems").add_argument
    add("students", nargs="+", metavar="ID")
    return top


def run_grading(options: argparse.Namespace) -> None:
    """Grade, and say what came of it."""
    # nbgrader takes seconds to load, and the other commands need none of it.
    from classroom.grading import Rules, grade
    from classroom.running.sandbox import Limits

    if options.timeout < 1:
        raise UsageError("--timeout must be at least 1 second.")
    if not 0 < options.memory < math.inf:
        raise UsageError("--memory must be a positive number of gigabytes.")
    if not 0 <= (options.late_penalty or 0) <= 100:
        raise UsageError("--late-penalty must be a percentage from 0 to 100.")
    limits = Limits(options.timeout, options.memory, confined=not options.unconfined)
    rules = Rules(options.roster, options.due, options.late_penalty)
    assignment = load(options.worksheet)
    told = grade(assignment, options.submissions, options.results, limits, rules, options.regrade)
    print(*told, f"The marks and the feedback are in {options.results}.", sep="\n")


def main(arguments: list[str] | None = None) -> None:
    """Run the command that the command line names."""
    options = parser().parse_args(arguments)
    try:
        if options.command == "keys":
            for student in options.students:
                print(student, *(f"{n} = {key:.2f}" for n, key in keys(student).items()), sep="\t")
        elif options.command == "set":
            record, handout = set_assignment(options.name, options.items, options.own)
            print(f"Give students {handout}. Grade it as {record}.")
        else:
            run_grading(options)
    except UsageError as error:
        parser().exit(2, f"{error}\n")
    except OSError as error:
        if error.filename is None:
            raise
        parser().exit(2, f"{error.filename}: {error.strerror}. Mend that, and run this again.\n")


if __name__ == "__main__":
    main()
