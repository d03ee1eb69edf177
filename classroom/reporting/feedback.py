"""A page for each student: their marks, and their notebook as it ran. It is one file."""

from collections import Counter
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from classroom.reporting import markup
from classroom.reporting.reports import Report
from classroom.results import digest, safe_name
from classroom.tables import legible, shown

PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
)
PAGES.filters.update(prose=markup.prose, output=markup.output, shown=shown)


def write_feedback(folder: Path, reports: list[Report], title: str) -> None:
    """Write ID.html for work that could be read, and ID.txt for work that could not be graded."""
    folder.mkdir(exist_ok=True)
    names = Counter(safe_name(report.student.key).casefold() for report in reports)
    for report in reports:
        student, name = report.student, safe_name(report.student.key)
        if not student.digest:
            continue  # They handed in nothing.
        name += f"-{digest(student.key)}" if names[name.casefold()] > 1 else ""
        page, note = folder / f"{name}.html", folder / f"{name}.txt"
        for path in (page, note):
            path.unlink(missing_ok=True)
        if cells := student.submission.cells:
            runs = zip(cells, report.outputs or [[]] * len(cells), strict=True)
            html = PAGES.get_template("feedback.html").render(title=title, report=report, runs=runs)
            page.write_text(legible(html), encoding="utf-8")
        if report.outputs is None:
            note.write_text(legible(in_brief(report)), encoding="utf-8")


def in_brief(report: Report) -> str:
    """Say why work was not graded, and what the instructor made of it."""
    lines = ["; ".join(report.notes)]
    if report.total is not None:
        lines.append(f"Total: {shown(report.total)} of {shown(report.out_of)}.")
    lines += [f"{name}: {entry.comment}" for name, entry in report.by_hand.items() if entry.comment]
    return "\n".join(lines)
