"""The verdicts. The keys and the comparisons stay here, outside the student's Python."""

import re

from nbformat.v4 import new_output

from book.exercises.checks import checks_of, objection
from book.exercises.checks.kinds import Value
from classroom.assignments import Task
from classroom.keys import keys
from classroom.running.remote import NoReply, Remote
from classroom.worksheets import Node

HIDDEN_SEED = 1  # It draws other inputs than those that students saw.
WRONG, UNDECIDED = "NotPassed", "NotMarked"
UNFINISHED = "The check did not finish"


def judge(task: Task, student_id: str | None, notebook: Remote) -> Node:
    """Return the output by which nbgrader learns the verdict: an error, unless all is right."""
    checks, remark = task.hidden or checks_of(task.number), ""
    if task.is_personal:
        if student_id is None:
            return refusal(UNDECIDED, "It is not clear which ID it should be marked against.")
        checks = {name: Value(keys(student_id)[task.number]) for name in checks}
        remark = f"\n    It was marked against the data for the ID {student_id!r}."
    try:
        fault, answers = notebook.answers(task.number, task.answers, not task.hidden)
        fault = fault or objection(checks, answers, HIDDEN_SEED)
    except NoReply as error:
        return refusal(WRONG, f"{UNFINISHED}: {error}.")
    except Exception as error:  # A fault in a check must not pass for a fault in the answer.
        return refusal(UNDECIDED, f"The check failed with {error!r}.")
    return refusal(WRONG, fault + remark) if fault else new_output("stream", text="Right.")


def refusal(kind: str, explanation: str) -> Node:
    """Return a verdict that earns no marks."""
    return new_output("error", ename=kind, evalue=explanation[:5000], traceback=[])


def mistake(explanation: str) -> str:
    """Reduce an explanation to what is the same for all who made that mistake."""
    if "is waiting for your answer" in explanation:
        return "Not answered."
    lines = [line for line in explanation.splitlines() if not line.startswith(" ")]
    text = " ".join(lines[1:] or lines)
    return re.sub(r"^Likely mistake: |, at line \d+:.*", "", text)
