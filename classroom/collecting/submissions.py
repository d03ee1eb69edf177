"""Choose what to grade among a student's files, put the checks in, and note what is amiss."""

import difflib
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from classroom.assignments import Assignment, Task
from classroom.collecting.downloads import Delivery, Upload
from classroom.collecting.notebooks import Cell, read_cells
from classroom.handouts import LINK_INTO_BOOK
from classroom.worksheets import SOLUTION


@dataclass
class Submission:
    """What is graded for one student. There are no `cells` if nothing can be."""

    cells: list[Cell] = field(default_factory=list)
    graded: list[Upload] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # the answers that are there to read


def wording(source: str) -> str:
    """Drop what differs between copies of one cell: spacing, and where its links point."""
    return " ".join(LINK_INTO_BOOK.sub(r"\1", source).split())


class Reader:
    """Tells students' work from what they were given."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        cells = assignment.cells() + assignment.cells(whole=True)
        self.given = {wording(cell.source) for cell in cells} | {""}
        self.given_code = [cell.source for cell in cells if cell.cell_type == "code"]

    def own(self, cells: list[Cell], task: Task) -> list[Cell]:
        """Return the cells that a student wrote or changed under one exercise."""
        theirs = (cell for cell in cells if cell.exercise == task.number)
        return [cell for cell in theirs if cell.pictures or wording(cell.source) not in self.given]

    def read(self, delivery: Delivery) -> Submission:
        """Take, for each worksheet that is set, the copy with most answers, and then the latest."""
        submission = Submission(notes=list(delivery.notes))
        copies, faults = self.copies(delivery)
        chosen: dict[int, list[Task]] = {}
        for source in self.assignment.sources if copies else []:
            tasks = [task for task in self.assignment.tasks if task.source == source]
            ranks = [(*self.progress(cells, tasks), upload.version) for upload, cells in copies]
            chosen.setdefault(ranks.index(max(ranks)), []).extend(tasks)
        for i, (upload, cells) in enumerate(copies):
            if i in chosen:
                if not self.has_usual_name(upload, delivery.student):
                    submission.notes.append(f"renamed file: graded {name_of(upload)}")
                if any(cell.source.startswith(SOLUTION) for cell in cells):
                    submission.notes.append(f"{name_of(upload)} holds the worked solutions")
                if not any(self.own(cells, task) for task in chosen[i]):
                    submission.notes.append(f"{name_of(upload)} is blank, as it was handed out")
                self.add_tasks(cells, chosen[i], submission)
                submission.graded.append(upload)
            else:
                faults.append((upload, "another copy, which is older or has fewer answers"))
        # Beside a notebook that is graded, other files are its data, or the rest of the pack.
        faults = [(u, why) for u, why in faults if not copies or is_notebook(u)]
        faults.sort(key=lambda fault: not fault[1].startswith("another"))
        submission.notes += [f"passed over {name_of(u)} ({why})" for u, why in faults[:3]]
        submission.notes += [f"passed over {len(faults) - 3} more files"] if faults[3:] else []
        if not copies:
            submission.notes.append("not graded: found no copy of the worksheet")
        return submission

    def copies(
        self, delivery: Delivery
    ) -> tuple[list[tuple[Upload, list[Cell]]], list[tuple[Upload, str]]]:
        """Part the files that hold any of the exercises from the rest, each with its fault."""
        copies, faults = [], []
        numbers = {task.number for task in self.assignment.tasks}
        for upload in delivery.uploads:
            try:
                cells = read_cells(upload.content)
                if not numbers & {cell.exercise for cell in cells}:
                    raise ValueError("not this worksheet")
                copies.append((upload, cells))
            except ValueError as error:
                faults.append((upload, str(error)))
        return copies, faults

    def progress(self, cells: list[Cell], tasks: list[Task]) -> tuple[int, int]:
        """Count the tasks that a notebook answers, and those that it holds."""
        held = {cell.exercise for cell in cells} & {task.number for task in tasks}
        answered = (
            any(cell.kind == "code" or not task.answers for cell in self.own(cells, task))
            for task in tasks
        )
        return sum(answered), len(held)

    def has_usual_name(self, upload: Upload, student: str) -> bool:
        """Tell whether a file is named as it came, but for the count that a second upload gets."""
        names = [student, self.assignment.name, *(path.stem for path in self.assignment.sources)]
        usual = rf"(worksheet-)?({'|'.join(map(re.escape, names))})(-\d+| ?\(\d+\))?\.ipynb"
        return bool(re.fullmatch(usual, name_of(upload)))

    def add_tasks(self, cells: list[Cell], tasks: list[Task], submission: Submission) -> None:
        """Add a notebook to the submission, with a cell for the marks of each task."""
        for task in tasks:
            section, own = [c for c in cells if c.exercise == task.number], self.own(cells, task)
            marks = Cell("code" if task.answers else "markdown", "", place=task.name, task=task)
            if not section:
                submission.notes.append(f"{task.number} was deleted, or came with a later edition")
                cells.append(marks)
            elif task.answers:
                submission.notes += put_check(marks, task, cells, own)
            else:
                cells.insert(cells.index(section[-1]) + 1, marks)
            if any(not task.answers or self.is_new_prose(cell) for cell in own):
                submission.written.append(task.name.replace("check", "answer", 1))
        submission.cells += cells

    def is_new_prose(self, cell: Cell) -> bool:
        """Tell an explanation from a question that an earlier edition worded otherwise."""
        text = wording(cell.source)[:2000]
        return cell.kind == "markdown" and not difflib.get_close_matches(text, self.given, 1, 0.7)


def put_check(marks: Cell, task: Task, cells: list[Cell], own: list[Cell]) -> list[str]:
    """Put a check's marks after the student's answer, and say what became of their own check."""
    section = [cell for cell in cells if cell.exercise == task.number]
    code = [cell for cell in own if cell.kind == "code"]
    checks = [c for c in cells if c.name == task.name or (c in section and c.checks == task.number)]
    if not checks:
        cells.insert(cells.index((code or section)[-1]) + 1, marks)
        return [f"{task.name} was deleted, and has been put back"]
    check = ([cell for cell in checks if cell.passed] or checks)[-1]  # They may have tried again.
    is_answered_below = code and cells.index(code[0]) > cells.index(check)
    cells.insert(cells.index(code[-1] if is_answered_below else check) + 1, marks)
    marks.saved = check.saved
    if not is_bare_check(check, task):  # It may hold the answer too, so it stays.
        return [f"{task.name} was edited, and the original was used"]
    cells.remove(check)
    return []


def is_bare_check(cell: Cell, task: Task) -> bool:
    """Tell whether a cell holds a task's check, as it was given, and nothing else."""
    call = f'check("{task.number}", {", ".join(f"{name}={name}" for name in task.answers)})'
    source = cell.source.strip()
    return source == call or (source.startswith("#") and "\n" not in source and bool(cell.checks))


def name_of(upload: Upload) -> str:
    """Return a file's name without its folders."""
    return PurePosixPath(upload.path).name


def is_notebook(upload: Upload) -> bool:
    """Tell whether a file is named as a notebook."""
    return ".ipynb" in name_of(upload).lower()
