"""From a workbook to rows of cells."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from kmeans_lib.support.optional import require
from kmeans_lib.tables.read.cells import SURE_POINT, Row

WORKBOOKS = (".xlsx", ".xlsm")


class Sheet:
    """The rows of one sheet that are not empty, and the `part` of the archive that holds them."""

    sep = None

    def __init__(self, path: Path, title: str | None, notes: list[str]) -> None:
        load = require("openpyxl", "tables").load_workbook
        try:
            with closing(load(path, read_only=True, data_only=True)) as book:
                tabs = {tab.title: rows for tab in book.worksheets if (rows := list(_rows_of(tab)))}
        except (BadZipFile, KeyError, SyntaxError) as error:
            raise ValueError(f"{path.name} is not a workbook. Save it again as .xlsx.") from error
        sizes = {name: sum(len(row.filled) for row in rows) for name, rows in tabs.items()}
        chosen = title or max(sizes, key=lambda name: sizes[name], default="")
        if chosen not in tabs:
            raise ValueError(f"sheet must be one of the sheets that are not empty: {list(tabs)}.")
        if len(tabs) > 1 and not title:
            notes.append(f"Of the sheets {list(tabs)}, only {chosen!r} was read. Pass sheet=.")
        self.part = book[chosen]._worksheet_path
        self.filled, self.width = tabs[chosen], max(len(row.cells) for row in tabs[chosen])

    def rows(self, start: int) -> Iterator[Row]:
        """Yield the rows from a line on, all of one width."""
        below = (row for row in self.filled if row.line >= start)
        return (Row(row.line, list(map(row.cell, range(self.width)))) for row in below)


def _rows_of(tab: Any) -> Iterator[Row]:
    tab.reset_dimensions()  # The stated size counts cells that have a format and no value.
    for line, cells in enumerate(tab.iter_rows(), start=1):
        shown = {cell.column: _shown(cell) for cell in cells if cell.value is not None}
        if any(map(str.strip, shown.values())):
            yield Row(line, [shown.get(column, "") for column in range(1, max(shown) + 1)])


def _shown(cell: Any) -> str:
    """Return a cell as its owner sees it: 0001 and not 1, a date without 00:00."""
    text = str(cell.value)
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
        return text.zfill(len(cell.number_format))
    if isinstance(cell.value, float):
        return text.replace(".", SURE_POINT)
    return text.removesuffix(" 00:00:00") if cell.is_date else text
