"""Put the steps of reading together, from a file and its options to a DataFrame."""

import csv
import io
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from kmeans_lib.support.optional import require
from kmeans_lib.support.validation import as_count
from kmeans_lib.tables.read import columns
from kmeans_lib.tables.read.body import Body
from kmeans_lib.tables.read.cells import Row, is_gap, is_word, number_in, text_of
from kmeans_lib.tables.read.layout import find_table
from kmeans_lib.tables.read.text import TextFile
from kmeans_lib.tables.read.workbook import WORKBOOKS, Sheet

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Options:
    """The options of `read_table`, checked."""

    encoding: str | None = None
    sep: str | None = None
    decimal: str | None = None
    header: str | int | None = "infer"
    skip: Collection[int] = ()
    missing: Collection[str] = ()
    sheet: str | None = None

    def __post_init__(self) -> None:
        self.sep = " " if self.sep == r"\s+" else self.sep
        if self.sep is not None and len(self.sep) != 1:
            raise ValueError(f"sep must be one character, not {self.sep!r}.")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if not isinstance(self.skip, Collection):
            raise TypeError(f"skip must be a list of lines, such as [1, 2], not {self.skip!r}.")
        self.skip = frozenset(as_count(line, "A line in skip") for line in self.skip)
        self.missing = set(map(str, [self.missing] if type(self.missing) is str else self.missing))


class Table:
    """A file's table: its `frame`, `names` by position, the `lines` of its rows, and `notes`."""

    def __init__(self, path: Path, options: Options) -> None:
        self.options, self.notes, self.pandas = options, list[str](), require("pandas", "tables")
        self.file: Sheet | TextFile
        if path.suffix.lower() in WORKBOOKS:
            self.file = Sheet(path, options.sheet, self.notes)
        else:
            self.file = TextFile(path, options.encoding, options.sep)
        self.header, top = find_table(self.rows(start=1), options.header)
        body, self.lines, lengths = self._body(top, width := len(self.header.cells))
        if len(short := self.lines[lengths < width]):
            fault = f"had fewer than {width} cells, first {next(self.rows(short[0]))}"
            fix = f"To leave that line out, pass skip=[{short[0]}]."
            self.notes.append(f"{len(short)} of the rows {fault}. {fix}")
        self.names = _distinct_names(self.header.cells, body.shapes)
        # A shape stands for many cells if it has a nine, so such a value is looked for later.
        absent = {value for value in options.missing if "9" not in value}
        gaps = [{s for s in shapes if is_gap(s) or s.strip() in absent} for shapes in body.shapes]
        values = [shapes - own for shapes, own in zip(body.shapes, gaps, strict=True)]
        self.marks = columns.DecimalMarks(values, options.decimal, self.file.sep)
        plain = {j: gaps[j] | {""} for j in self.names if self.marks.are_plain(values[j])}
        parsed = body.parse(plain, decimal=self.marks.usual, thousands=self.marks.thousands)
        converted = {name: self._converted(name, parsed[j]) for j, name in self.names.items()}
        self.frame: pd.DataFrame = self.pandas.DataFrame(converted, copy=False)

    def rows(self, start: int) -> Iterator[Row]:
        """Yield the rows as they are written, from a line on."""
        return (row for row in self.file.rows(start) if row.line not in self.options.skip)

    def _body(self, top: list[Row], width: int) -> tuple[Body, Any, Any]:
        """Return the data, rewritten if pandas cannot split it, and the rows' lines and lengths."""
        file, first = self.file, top[0]
        words = [self._word_in(top, j) for j in range(max(width, len(first.cells)))]
        if isinstance(file, TextFile) and file.sep.isascii() and not file.lined_up:
            skip = [line - first.line for line in self.options.skip]
            with suppress(csv.Error, self.pandas.errors.ParserError):
                body = Body(lambda: file.blocks(first.line), file.sep, words, skip)
                if not any("".join(surplus).strip() for surplus in body.shapes[width:]):
                    return body, first.line + body.lines, body.lengths
        text, places = io.StringIO(), []
        writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
        for row in self.rows(first.line):
            if "".join(row.cells[width:]).strip():
                fault = f"The table has {width} columns, but {row} has {len(row.cells)} cells"
                raise ValueError(f"{fault}. Quote its text, or pass sep= or skip=[{row.line}].")
            writer.writerow(map(row.cell, range(width)))
            places.append((row.line, len(row.cells)))
        lines, lengths = np.transpose(places)
        return Body(lambda: [text.getvalue()], ",", words[:width], []), lines, lengths

    def _word_in(self, top: list[Row], column: int) -> str:
        cells = (text_of(row.cell(column)) for row in top[:10])
        return next((c for c in cells if is_word(c) and c not in self.options.missing), "")

    def _converted(self, name: str, column: Any) -> Any:
        """Return a column as numbers if it holds nothing else, and otherwise as text."""
        missing = self.options.missing
        if column.dtype.kind in "if":  # pandas has converted it.
            numbers = [number_in(value, self.marks.usual) for value in missing]
            return column.mask(column.isin(numbers)).array if missing else column.array
        codes, distinct = self.pandas.factorize(column.to_numpy())
        cells = ["" if missing and text_of(cell) in missing else cell.strip() for cell in distinct]
        try:
            return columns.as_numbers(name, cells, self.marks)[codes]
        except columns.NotNumbers as obstacle:
            cell, reason = obstacle.args
        if columns.looks_numeric([cells[code] for code in codes[:1000]]):
            line = self.lines[(codes == cells.index(cell)).argmax()]
            fault = f"line {line} holds {text_of(cell)!r}, which {reason}"
            self.notes.append(f"Column {name!r} was kept as text: {fault}.")
        return self.pandas.Series(columns.as_text(cells)).array[codes]


def _distinct_names(header: list[str], shapes: list[set[str]]) -> dict[int, str]:
    """Return a different name for each column that has a name or a value."""
    positions = dict[str, int]()
    for j, name in enumerate(header):
        if name or any(map(str.strip, shapes[j])):
            name = name or f"column {len(positions) + 1}"
            while name in positions:
                name += f" (column {len(positions) + 1})"
            positions[name] = j
    return {j: name for name, j in positions.items()}
