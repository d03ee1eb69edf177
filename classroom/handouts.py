"""Cut a handout from a solved worksheet: some exercises, and the given code that they need."""

import ast
import re
import symtable
from collections.abc import Collection, Mapping

from IPython.core.inputtransformer2 import TransformerManager
from nbformat.v4 import new_code_cell

from classroom import UsageError
from classroom.worksheets import Exercise, Node, exercises, student_version

LINK_INTO_BOOK = re.compile(r"(?<!!)\[([^\[\]]+)\]\([\w./-]+\.(?:md|ipynb)(?:#[^)]*)?\)")
MARKED_LATER = "# Exercise {} is marked after you hand it in."


def handout_cells(solved: Node, points: Mapping[str, float], hidden: Collection[str]) -> list[Node]:
    """Return the opening cells and the exercises in `points`. A hidden check leaves a comment."""
    notebook = student_version(solved)
    found = exercises(notebook)
    cells: list[Node] = notebook.cells[: notebook.cells.index(found[0].cells[0])]
    borrowed = borrowed_code(exercises(solved), points, cells)
    for exercise in found:
        if code := borrowed.get(exercise.number):
            cells.append(new_code_cell(code))
        if exercise.number in points:
            cells += exercise.cells
            if exercise.check is not None:
                exercise.check.metadata.nbgrader.points = points[exercise.number]
            if exercise.number in hidden:
                exercise.check.source = MARKED_LATER.format(exercise.number)
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = LINK_INTO_BOOK.sub(r"\1", cell.source)
    return cells


def borrowed_code(
    solved: list[Exercise], chosen: Collection[str], opening: list[Node]
) -> dict[str, str]:
    """Return, for each exercise that is left out, its given statements that later ones need."""
    if all(exercise.number in chosen for exercise in solved):
        return {}
    needed: set[str] = set()
    borrowed: dict[str, list[str]] = {}
    withheld: dict[str, str] = {}
    for exercise in reversed(solved):
        for cell in reversed(exercise.cells):
            is_secret = cell is exercise.answer or cell in exercise.spoilers
            for code in reversed(statements(cell)):
                defined, used = names_in(code)
                if exercise.number not in chosen:
                    if is_secret:
                        withheld |= dict.fromkeys(defined & needed, exercise.number)
                    if is_secret or not defined & needed:
                        continue
                    borrowed.setdefault(exercise.number, []).insert(0, code)
                needed = needed - defined | used
    for code in (code for cell in opening for code in statements(cell)):
        needed -= names_in(code)[0]
    for name in sorted(needed & withheld.keys()):
        raise UsageError(f"Set {withheld[name]} too: a later exercise needs its `{name}`.")
    return {number: "\n\n\n".join(code) for number, code in borrowed.items()}


def statements(cell: Node) -> list[str]:
    """Return the top-level statements of a cell."""
    if cell.cell_type != "code":
        return []
    source = TransformerManager().transform_cell(cell.source)  # type: ignore[no-untyped-call]
    lines, found = source.splitlines(), []
    for node in ast.parse(source).body:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        found.append("\n".join(lines[first - 1 : node.end_lineno]))
    return found


def names_in(code: str) -> tuple[set[str], set[str]]:
    """Return the global names that a statement defines, and those that it needs."""
    top = symtable.symtable(code, "cell", "exec")
    defined = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    used, scopes = set(), [top]
    for scope in scopes:
        scopes += scope.get_children()
        used |= {s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global()}
    is_update = isinstance(ast.parse(code).body[0], ast.Assign | ast.AugAssign | ast.While)
    return defined, used if is_update else used - defined
