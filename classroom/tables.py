"""The small tables that go to and from a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC
from pathlib import Path

from dateutil.parser import parse  # type: ignore[import-untyped]
from dateutil.utils import default_tzinfo  # type: ignore[import-untyped]

from classroom import UsageError
from kmeans_lib.tables.save import write_table

# A spreadsheet that expects another separator begins a cell after any of these, quoted or not.
FORMULA_WITHIN = re.compile(r"""(?<=[,;\t\r\n])(?=[ "]*[-+=@])""")
DISARMED = re.compile(r"""(?:^|(?<=[,;\t\r\n]))'(?=[\s"]*[-+=@])""")


def read_grid(path: Path) -> tuple[list[str], list[list[str]], str]:
    """Return a CSV file's header, rows and separator, however a spreadsheet saved it."""
    try:
        text = decoded(path.read_bytes())
        separator = max(",;\t", key=text.partition("\n")[0].count)
        header, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    except (OSError, ValueError, csv.Error) as error:
        raise UsageError(f"{path} cannot be read as CSV: {error}") from error
    # The apostrophe is the one that `write_rows` puts before a would-be formula.
    rows = [[DISARMED.sub("", cell).strip() for cell in row] for row in rows]
    for line, row in enumerate(rows, start=2):
        if any(row[len(header) :]):
            fix = f"Put quotes around text that holds {separator!r}."
            raise UsageError(f"Row {line} of {path} has more cells than the header. {fix}")
    return [name.strip() for name in header], rows, separator


def read_rows(path: Path) -> list[dict[str, str]]:
    """Read a CSV file as text. Headers come in lowercase."""
    header, rows, _ = read_grid(path)
    names = [name.casefold() for name in header]
    return [dict(zip(names, row + [""] * len(names), strict=False)) for row in rows]


def decoded(data: bytes) -> str:
    """Decode what Excel calls CSV UTF-8, Unicode text, or plain CSV."""
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252")


def write_rows(
    path: Path, rows: Iterable[Sequence[str | float | None]], separator: str = ","
) -> None:
    """Write a CSV file in which no cell is a formula."""
    inert = ((FORMULA_WITHIN.sub("'", shown(cell)) for cell in row) for row in rows)
    try:
        write_table(path, [[*row] for row in inert], sep=separator)
    except PermissionError as error:
        raise UsageError(f"Close {path} in your spreadsheet, and run this again.") from error


def shown(value: str | float | None) -> str:
    """Write a mark to two decimals at most, and one that is lacking as nothing."""
    return f"{round(value, 2):g}" if isinstance(value, int | float) else legible(value or "")


def moment(text: str) -> float:
    """Read a date and time as seconds, and none as 0. nbgrader writes UTC with no zone."""
    return float(default_tzinfo(parse(text), UTC).timestamp()) if text else 0


def legible(text: str) -> str:
    """Spell out what no UTF-8 file can hold, such as a name unzipped in the wrong encoding."""
    return text.encode("utf-8", "xmlcharrefreplace").decode("utf-8")
