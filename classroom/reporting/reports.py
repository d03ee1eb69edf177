"""One student's result: the marks from the checks and by hand, and the reasons for them."""

from dataclasses import dataclass, field

from classroom.assignments import Task
from classroom.collecting.notebooks import Cell
from classroom.collecting.students import Student
from classroom.marking import UNDECIDED, UNFINISHED
from classroom.reporting.by_hand import TOTAL, Entry
from classroom.running.kernel import TIMEOUTS
from classroom.worksheets import Node


@dataclass
class Report:
    """A mark is None while it waits for the instructor: a zero there would pass for a mark."""

    student: Student
    tasks: list[Task]  # those that count
    outputs: list[list[Node]] | None  # of each cell, if the notebook ran
    by_hand: dict[str, Entry]
    late: bool
    penalty: float  # the percentage that late work loses
    marks: dict[str, float | None] = field(default_factory=dict)
    total: float | None = None
    faults: dict[str, str] = field(default_factory=dict)  # what each failed check said
    as_saved: bool = False  # whether to show the outputs that were handed in, and not the run's

    def settle(self, scores: dict[str, float]) -> None:
        """Take the gradebook's scores where they rest on something, and note what went wrong."""
        submission = self.student.submission
        decided = self._read_run()
        for task in self.tasks:
            is_blank = not task.answers and submission.cells and task.name not in submission.written
            if self.by_hand.get(task.name, Entry()).points is not None or task.name in decided:
                self.marks[task.name] = scores[task.name]
            elif is_blank:
                self.marks[task.name] = 0
                submission.notes.append(f"found no answer under {task.number}")
            else:
                self.marks[task.name] = None
        if self.given_total is not None or None not in self.marks.values():
            self.total = scores[TOTAL]

    def _read_run(self) -> set[str]:
        """Note what went wrong in the run, and return the checks that reached a verdict."""
        submission, decided, notes = self.student.submission, set(), []
        for cell, outputs in zip(submission.cells, self.outputs or [], strict=False):
            errors = [output for output in outputs if output.output_type == "error"]
            if cell.task is None:
                notes += [f"{cell.place} {accident(error.ename)}" for error in errors]
            elif errors and errors[0].ename == UNDECIDED:
                notes.append(f"{cell.place} is left for the instructor ({errors[0].evalue[:120]})")
            elif cell.task.answers:
                decided.add(cell.place)
                if errors:
                    self.faults[cell.place] = errors[0].evalue
                    notes += [f"{cell.place} {doubt}" for doubt in doubts(cell, errors[0].evalue)]
        notes = list(dict.fromkeys(notes))
        is_checked = any(task.answers for task in self.tasks)
        if notes and not is_checked and any(cell.saved for cell in submission.cells):
            self.as_saved = True  # A project's data need not be handed in.
            notes = [f"{notes[0]} here, so the outputs are shown as they were saved"]
        submission.notes += notes if len(notes) <= 12 else [*notes[:11], "and more errors"]
        return decided

    @property
    def out_of(self) -> float:
        """The most that could be earned."""
        return sum(task.points for task in self.tasks)

    @property
    def given_total(self) -> float | None:
        """The total that was given by hand, if any."""
        return self.by_hand.get(TOTAL, Entry()).points

    @property
    def notes(self) -> list[str]:
        """What the student is told, beside the marks."""
        if self.given_total is not None:
            remarks = [*["late"] * self.late, "the total was set by hand"]
        else:
            remarks = [f"late: {self.penalty:g}% off" if self.penalty else "late"] * self.late
        return [*remarks, *self.student.submission.notes]


def accident(error: str) -> str:
    """Say what befell a cell, from the name of its error."""
    return "ran out of time" if error in TIMEOUTS else f"raised {error[:40]}"


def doubts(check: Cell, explanation: str) -> list[str]:
    """Give any reason to think that a failed check was not failed by a wrong answer."""
    if "still running" in explanation or "ran out of time" in explanation:
        return ["ran out of time"]
    if explanation.startswith(UNFINISHED):
        return ["did not finish"]
    if check.passed:
        return ["passed when it was saved, and fails now"]
    return []
