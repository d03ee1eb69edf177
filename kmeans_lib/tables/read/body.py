"""Let pandas parse the rows of data: once to see the shape of each cell, and once to convert."""

import csv
import io
from collections.abc import Callable, Iterable
from itertools import chain, compress
from typing import Any

import numpy as np

from kmeans_lib.support.optional import require
from kmeans_lib.tables.read.columns import shape_of

Blocks = Callable[[], Iterable[str]]  # Whole lines. Each call starts the text again.
_END = "\x1e"  # An extra cell that shows where a row ends, since pandas pads short rows.
_PIECE = 2**16  # Given over 2**18 bytes at once, pandas spends its time on resizing buffers.


class _Stream(io.TextIOBase):
    """Blocks of text as a file."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self.pieces = (text[i : i + _PIECE] for text in blocks for i in range(0, len(text), _PIECE))

    def read(self, size: int | None = None) -> str:
        return next(self.pieces, "")


class Body:
    """The rows of a text, without those that are empty or start on a line in `skip`.

    It has each row's line, counting from 0, in `lines`, its number of cells in `lengths`, and each
    column's distinct `shapes`. `words` has an entry for each column: a word that shows it to be
    text, which has too many shapes to keep, or "". A stray quote or a long row raises an error.
    """

    def __init__(self, blocks: Blocks, sep: str, words: list[str], skip: list[int]) -> None:
        self.blocks, self.sep, self.pandas = blocks, sep, require("pandas", "tables")
        self.has_spaces = any(" " in block for block in blocks())  # Skipping them is slow.
        # Categories take half the time, unless there are many columns or many shapes.
        kinds = [object if word or len(words) > 30 else "category" for word in words]
        marked = (shape_of(block).replace("\n", f"{sep}{_END}\n") for block in blocks())
        # An empty row goes first, since pandas would take a long first row to have an index.
        grid = self._read(chain(["\n"], marked), [*kinds, "category"], na_filter=False)[1:]
        *columns, last = (column.values for _, column in grid.items())
        starts, uneven = self._starts(len(grid)), np.flatnonzero(last != _END)
        ends = np.transpose([column[uneven] == _END for column in columns])
        if not ends.any(axis=1).all() or len(starts) != len(grid) + 1:
            raise csv.Error("A row is too long.")  # pandas lets a few of them pass.
        lengths = np.full(len(grid), len(words), np.int32)
        lengths[uneven] = ends.argmax(axis=1)
        is_kept = self._are_filled(columns) & ~np.isin(starts[:-1], skip)
        self.lines, self.lengths = starts[:-1][is_kept], lengths[is_kept]
        pairs = zip(words, columns, strict=True)
        self.shapes = [{w} if w else set(self.pandas.unique(c[is_kept])) for w, c in pairs]
        self.line_is_kept = np.repeat(is_kept, np.diff(starts))

    def _starts(self, rows: int) -> Any:
        """Return the line on which each row starts, and then the number of lines."""
        if rows == sum(block.count("\n") for block in self.blocks()):
            return np.arange(rows + 1, dtype=np.int32)
        lines = chain.from_iterable(map(io.StringIO, self.blocks()))
        reader = csv.reader(lines, delimiter=self.sep, skipinitialspace=True, strict=True)
        return np.array([0, *(reader.line_num for _ in reader)])

    def _are_filled(self, columns: list[Any]) -> Any:
        is_empty = np.ones(len(columns[0]), bool)
        for column in sorted(columns, key=lambda c: c.dtype == object):  # Categories are quicker.
            codes, shapes = self.pandas.factorize(column[is_empty])
            is_blank = [not shape.replace(self.sep + _END, "").strip() for shape in shapes]
            is_empty[is_empty] = np.array(is_blank)[codes]
        return ~is_empty

    def parse(self, gaps: dict[int, set[str]], **options: Any) -> Any:
        """Return a DataFrame. The columns in `gaps` become numbers, and the others stay strings."""
        blocks, is_kept = self.blocks(), iter(self.line_is_kept)
        if not self.line_is_kept.all():  # The skiprows of pandas has its own idea of quotes.
            blocks = ("".join(compress(io.StringIO(block), is_kept)) for block in blocks)
        # Before 3.1, pandas gets the last digits of a long number right only in a slower mode.
        is_long = any(len(shape) > 16 for j in gaps for shape in self.shapes[j])
        if is_long and self.pandas.__version__ < "3.1":
            options["float_precision"] = "round_trip"
        kinds = [None if j in gaps else object for j in range(len(self.shapes))]
        return self._read(blocks, kinds, na_values=gaps, keep_default_na=False, **options)

    def _read(self, blocks: Iterable[str], kinds: list[Any], **options: Any) -> Any:
        return self.pandas.read_csv(
            _Stream(blocks),
            sep=r"\s+" if self.sep == " " else self.sep,
            names=range(len(kinds)),
            dtype={j: kind for j, kind in enumerate(kinds) if kind} or None,
            skipinitialspace=self.has_spaces,
            skip_blank_lines=False,
            **options,
        )
