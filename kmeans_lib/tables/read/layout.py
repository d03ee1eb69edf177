"""Tell a table's title, header and body apart, going by the first rows of its file.

The evidence is the columns of numbers: a header has words there, and a row of data has numbers.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice, pairwise
from statistics import median_high

from kmeans_lib.tables.read.cells import Row, is_number, is_word, text_of, usual_length

_SAMPLE_ROWS = 100  # How many rows are looked at.
_TOP_ROWS = 30  # How far down a header may be.
_YEAR = re.compile(r"(19|20)\d\d([.,]\d*)?")


def find_table(file: Iterator[Row], header: str | int | None) -> tuple[Row, list[Row]]:
    """Return a name for each column, empty or not, and the first rows of data."""
    if header not in ("infer", None) and not (isinstance(header, int) and header >= 0):
        raise ValueError(f"header must be 'infer', True, False or a row's number, not {header!r}.")
    above = header if type(header) is int else 0
    names, rows = Row(0, []), list(islice(file, above, above + _SAMPLE_ROWS))
    if rows:
        numeric = _numeric_columns(rows)
        if type(header) is not int:
            rows = _without_title(rows, numeric)
        if header is not None and header is not False:
            if _lacks_first_name(*rows) and (header != "infer" or len(rows[0].cells) > 1):
                names = Row(rows[0].line, ["", *rows.pop(0).cells])
            elif header != "infer" or _starts_with_names(numeric, *rows):
                names = rows.pop(0)
    if not rows:
        raise ValueError("The file is empty, or has no rows of data below its header.")
    # A separator after the last name adds no column, unless the data has one there.
    named = [j + 1 for j, name in enumerate(names.cells) if name.strip()]
    width = max([*named, min(usual_length(rows), len(names.cells))]) or usual_length(rows)
    return Row(names.line, [text_of(names.cell(j)) for j in range(width)]), rows


def _numeric_columns(rows: list[Row]) -> list[int]:
    lower = rows[1:][-_TOP_ROWS:] or rows
    columns = {j: [row.cell(j) for row in lower] for j in range(usual_length(lower))}
    return [j for j, cells in columns.items() if any(map(is_number, cells)) and not _wordy(cells)]


def _wordy(cells: list[str]) -> bool:
    return sum(map(is_word, cells)) > sum(map(is_number, cells))


def _has_names(row: Row, numeric: list[int]) -> bool:
    return _wordy([row.cell(j) for j in numeric])


def _without_title(rows: list[Row], numeric: list[int]) -> list[Row]:
    """Leave out the leading rows that can be neither the header nor data."""
    length, top = usual_length(rows), rows[:_TOP_ROWS]
    # Above a row that names every column, rows of another width that start with words are notes.
    below_notes = dropwhile(lambda row: len(row.filled) != length and is_word(row.filled[0]), top)
    first = next(below_notes, top[0])
    if numeric and first != top[0] and sum(map(is_word, first.cells)) == length:
        return rows[rows.index(first) :]
    for row, below in pairwise(top):
        lone = len(row.filled) == 1 < length and is_word(row.cells[0])
        misfit = len(row.cells) != length and any(map(is_word, row.cells))
        above_header = _has_names(row, numeric) and _has_names(below, numeric)
        set_apart = below.line > row.line + 1
        unpadded = lone and misfit and length > 2  # With two columns, 1,5 may be one number.
        if not (unpadded or (set_apart and (lone or misfit or above_header))):
            break
        rows = rows[1:]
    # So are rows that are mostly empty, above one with names.
    first = next(row for row in rows if not _is_sparse(row, rows))
    return rows[rows.index(first) :] if _has_names(first, numeric) else rows


def _is_sparse(row: Row, rows: list[Row]) -> bool:
    return 2 * len(row.filled) <= median_high(len(other.filled) for other in rows)


def _lacks_first_name(first: Row, *rest: Row) -> bool:
    """Tell whether R wrote this: each row starts with its own name, which the header leaves out."""
    if {len(row.cells) for row in rest} != {len(first.cells) + 1} or rest[0].line > first.line + 1:
        return False
    names = {row.cells[0] for row in rest if is_word(row.cells[0]) or row.cells[0].isdecimal()}
    uses_last_cell = any(row.cells[-1] for row in rest)
    return len(names) == len(rest) and uses_last_cell and is_word(first.cells[0])


def _starts_with_names(numeric: list[int], first: Row, *rest: Row) -> bool:
    """Tell whether the first row is names or data, or say why it could be either."""
    series = _series_length(numeric, first, *rest)
    named = _has_names(first, numeric) or series > 2
    stops_short = numeric and len(first.cells) <= numeric[0]
    if is_word(first.cells[0]) and (stops_short or _is_sparse(first, [first, *rest])):
        raise ValueError(
            f"It is unclear whether {first} is a title or part of the table. Leave it out with "
            f"skip=[{first.line}], or keep it with header=True or header=False. If it heads "
            "a single column, pass a separator that the file lacks, such as sep=';'."
        )
    second = next((row for row in rest[:_TOP_ROWS] if _has_names(row, numeric)), None)
    if second and (second is rest[0] or (len(numeric) > 1 and not named)):
        fix = f"Pass skip=[{first.line}] or skip=[{second.line}] for the other, or header=True."
        raise ValueError(f"Either {first} or {second} could be the header. {fix}")
    if not named and (series or any(is_word(first.cell(j)) for j in numeric)):
        fix = "Pass header=True for names, or header=False for data."
        raise ValueError(f"It is unclear whether {first} holds column names or data. {fix}")
    return named or not numeric


def _series_length(numeric: list[int], first: Row, *rest: Row) -> int:
    """Count the years in a row like 2001, 2002, 2003. A series that is less sure counts as 1."""
    top = [text_of(cell) for cell in first.cells if is_number(cell)]
    if not (top and all(map(str.isdecimal, top))):
        return 0
    below = [text_of(row.cell(j)) for row in rest for j in numeric if is_number(row.cell(j))]
    steps = {int(b) - int(a) for a, b in pairwise(top)}
    in_order = min(steps, default=1) > 0 or max(steps) < 0
    are_years = in_order and all(map(_YEAR.fullmatch, top))
    if below and are_years and 2 * len(list(filter(_YEAR.fullmatch, below))) <= len(below):
        return len(top)
    is_even = len(top) > 2 and len(steps) == 1 and in_order and len(rest) > 1
    return int(is_even and (are_years or not any(map(str.isdecimal, below))))
