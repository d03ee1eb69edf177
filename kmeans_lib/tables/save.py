"""Write a labeled copy of a table, safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any
from uuid import uuid4
from zipfile import ZipFile

import numpy as np
from numpy.typing import ArrayLike

from kmeans_lib.support.optional import require
from kmeans_lib.tables.prepare import labels_of
from kmeans_lib.tables.read import READINGS
from kmeans_lib.tables.read.cells import SURE_POINT, Cell, is_word
from kmeans_lib.tables.read.table import Options, Table
from kmeans_lib.tables.read.workbook import WORKBOOKS, Sheet
from kmeans_lib.tables.sheet_xml import with_column

_CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # XML cannot hold these.


def save_labeled(
    source: str | PathLike[str],
    target: str | PathLike[str],
    rows: ArrayLike,
    labels: ArrayLike,
    **options: Any,
) -> None:
    """Copy the table in a file, adding a column of cluster numbers.

    Rows that were not clustered get an empty label. An earlier copy is replaced only once the new
    one is whole. What the copy holds depends on the two suffixes:

    - A workbook's copy with the same suffix is that workbook plus the column. Its other sheets,
      formats, formulas and charts stay as they are.
    - In a text file's copy as .xlsx, numbers are the numbers that were read, and text is text.
    - In a copy as text, every value is as it was written, so 0001 stays 0001. Text that a
      spreadsheet would run as a formula gets an apostrophe in front of it.

    Parameters
    ----------
    source : str or path
        The file that `read_table` read. It is never overwritten.
    target : str or path
        The file to write: a workbook if it ends in .xlsx or .xlsm, and otherwise UTF-8 text.
    rows : list or array
        The positions in the table of the clustered rows, such as ``selection.data.index``, or a
        mask that is True for them.
    labels : list, array or pandas.Series
        The cluster of each of those rows. A Series is matched to them by its index.
    **options
        The options that `read_table` was given. They are remembered while Python runs, so they
        are needed only if it has since been restarted, or has read the file in several ways.

    Returns
    -------
    None
        The result is the file `target`.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> import kmeans_lib as km
    >>> from kmeans_lib import datasets
    >>> path = datasets.penguins_path()
    >>> data = km.select(km.read_table(path), ["Body Mass (g)"]).data
    >>> is_heavy = (data["Body Mass (g)"] > 3500).astype(int)
    >>> with TemporaryDirectory() as folder:
    ...     km.save_labeled(path, f"{folder}/copy.csv", data.index, is_heavy)
    ...     copy = km.read_table(f"{folder}/copy.csv")
    >>> copy[["Body Mass (g)", "cluster"]].head(4)
       Body Mass (g)  cluster
    0         3750.0      1.0
    1         3800.0      1.0
    2         3250.0      0.0
    3            NaN      NaN
    """
    source, target = Path(source), Path(target)
    if target.exists() and target.samefile(source):
        raise ValueError(f"The copy would overwrite {source.name}: choose another name for it.")
    table = Table(source, _as_read(source, options))
    frame, name = table.frame, "cluster"
    positions = _positions(rows, len(frame))
    label_of = dict(zip(positions, labels_of(positions, labels).tolist(), strict=True))
    label_of = {i: label for i, label in label_of.items() if not table.pandas.isna(label)}
    while name in frame:
        name = f"new {name}"
    is_workbook = target.suffix.lower() in WORKBOOKS
    if is_workbook and (len(frame) >= 1_048_576 or frame.shape[1] >= 16_384):
        raise ValueError("Excel holds 1,048,576 rows of 16,384 columns at most. Save it as .csv.")
    if isinstance(table.file, Sheet) and target.suffix.lower() == source.suffix.lower():
        added = {table.lines[i]: label for i, label in label_of.items()} | {table.header.line: name}
        return _copy_workbook(source, target, table.file, added)
    body = [
        [*(row.cell(j).replace(SURE_POINT, ".") for j in table.names), label_of.get(i, "")]
        for i, row in enumerate(table.rows(table.lines[0]))
    ]
    if not is_workbook:
        return write_table(target, [[*frame, name], *body], table.file.sep)
    if isinstance(table.file, Sheet) or target.suffix.lower() == ".xlsm":
        raise ValueError(f"A copy of {source.name} cannot end in {target.suffix}: keep its suffix.")
    for row, values in zip(body, frame.itertuples(index=False), strict=True):
        row[:-1] = map(_for_excel, row[:-1], values)
    return _write_workbook(target, [[*frame, name], *body])


def _for_excel(written: Cell, value: Cell) -> Cell:
    """Return the number that was read, unless Excel lacks it: infinity, or over 15 whole digits."""
    is_long = re.fullmatch(r"\W*\d{16,}\s*", str(written))
    return written if isinstance(value, str) or not np.isfinite(value) or is_long else value


def _as_read(source: Path, given: dict[str, Any]) -> Options:
    """Return the options that the file was read with, so that its rows are counted as then."""
    now = source.stat().st_mtime_ns
    readings = READINGS.get(source.resolve(), [(Options(**given), now)])
    fitting = [used for used, then in readings if then == now and replace(used, **given) == used]
    if len({(used.sep, used.header, used.skip, used.sheet) for used in fitting}) != 1:
        fault = f"{source.name} has changed since it was read, or was read in another way"
        fix = "Pass the options that you read it with, even defaults such as skip=[] or sheet=None"
        raise ValueError(f"The labels could land on the wrong rows: {fault}. {fix}.")
    return fitting[-1]


def _positions(rows: Any, count: int) -> Any:
    """Return `rows` as an Index of positions, even if it is a mask."""
    pandas = require("pandas", "tables")
    rows = pandas.Series(rows)
    is_mask = rows.dtype == bool and len(rows) == count
    positions = rows.index[rows] if is_mask else pandas.Index(rows)
    is_known = positions.dtype != bool and positions.isin(range(count)).all()
    if not (is_known and positions.is_unique):
        raise ValueError(f"rows must hold a different position below {count} for each label.")
    return positions.astype(int)


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """Give a draft to write, which takes the place of the file only once it is whole."""
    path = path.resolve()
    draft = path.with_name(f"{path.name}.{uuid4().hex[:8]}")
    try:
        draft.touch(path.stat().st_mode if path.exists() else 0o666)
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_table(path: Path, rows: list[list[Cell]], sep: str | None) -> None:
    """Write a text file in which no cell is a formula."""
    # Semicolons go with decimal commas, and the byte order mark tells Excel that this is UTF-8.
    delimiter = "\t" if path.suffix.lower() == ".tsv" else ";" if sep == ";" else ","
    with _replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(map(_inert, row) for row in rows)


def _inert(cell: Cell) -> Cell:
    return f"'{cell}" if re.match(r"\s*[-+=@]", str(cell)) and is_word(str(cell)) else cell


def _write_workbook(path: Path, rows: list[list[Cell]]) -> None:
    workbook = require("openpyxl", "tables").Workbook()
    for i, row in enumerate(rows, start=1):
        for j, text in enumerate(map(str, row), start=1):
            if len(text) > 32_767 or _CONTROL.search(text):
                fault = "a control character or over 32,767 characters, which Excel cannot hold"
                raise ValueError(f"Row {i}, column {j} has {fault}. Save the copy as .csv.")
            if text:  # Left to itself, openpyxl takes "=..." for a formula and rounds to 16 digits.
                is_number = type(row[j - 1]) in (int, float)
                workbook.active.cell(i, j, text).data_type = "n" if is_number else "s"
    with _replacing(path) as draft:
        workbook.save(draft)


def _copy_workbook(source: Path, target: Path, sheet: Sheet, added: dict[int, Cell]) -> None:
    """Change one sheet's XML, since openpyxl would drop the results of formulas, and drawings."""
    with _replacing(target) as draft, ZipFile(source) as old, ZipFile(draft, "w") as new:
        for entry in old.infolist():
            content = old.read(entry)
            if entry.filename == sheet.part:
                content = with_column(content.decode(), added, sheet.width).encode()
            new.writestr(entry, content)
