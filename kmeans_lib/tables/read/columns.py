"""What a column holds: numbers, with which decimal mark, or text.

A cell's *shape* has nines for its digits, but for leading zeros: -9.99 for -3.14, and 009 for 007.
A million numbers have only a few shapes, so those can be looked at one by one.
"""

import re
from math import nan
from typing import Any

import numpy as np

from kmeans_lib.tables.read.cells import MISSING, TO_PYTHON, is_gap, is_number, number_in, text_of

_NINES = bytes.maketrans(b"12345678", b"99999999")
_PLAIN = re.compile(r"[-+]?([09.,]+(e[-+]?[09][09]?)?|inf)", re.IGNORECASE)  # pandas knows these.
# Such as $5, <5, 5% or 5 kg, but not the date 31.1.2024.
_WITH_UNIT = re.compile(r"(?!\d+\.\d\d?\.)[$€£¥<>~(]?\s*-?\d[\d.,\s]*([%€)]|[a-z°µ]{1,3})?")


class NotNumbers(Exception):
    """A column must stay text. The arguments are a cell that shows it, and the reason."""


def shape_of(text: str) -> str:
    """Return the shape of a cell, or of many at once. A few inner zeros remain, and do no harm."""
    codes = np.frombuffer(bytearray(text.encode().translate(_NINES)), np.uint8)
    codes[1:] += np.uint8(9) * ((codes[1:] == ord("0")) & (codes[:-1] == ord("9")))  # 90 to 99
    return codes.tobytes().decode()


def _is_doubtful(cell: str) -> bool:
    """Tell whether a cell is one number or another, depending on the decimal mark, as 1,234 is."""
    point, comma = number_in(cell, "."), number_in(cell, ",")
    return point is not None and comma is not None and point != comma


class DecimalMarks:
    """The decimal marks that a file's columns prove: 1,5 does, and 1,500 does not."""

    def __init__(self, columns: list[set[str]], given: str | None, sep: str | None) -> None:
        self.given, self.sep = given, sep
        self.proven = set(map(_fitting_marks, columns)) & {".", ","}
        self.usual = given or ("," if self.proven == {","} else ".")
        numbers = " | ".join(filter(is_number, set().union(*columns)))
        groupings = ["." if self.usual == "," else ",", " ", "'"]
        self.thousands = next((mark for mark in groupings if f"9{mark}9" in numbers), None)

    def are_plain(self, shapes: set[str]) -> bool:
        """Tell whether pandas, given the usual marks, gets every cell of these shapes right."""
        ungrouped = (shape.rstrip(" ").replace(self.thousands or "", "") for shape in shapes)
        is_known = all(map(_PLAIN.fullmatch, ungrouped)) and self.of(shapes) == self.usual
        return is_known and not any(_obstacle(shape, self.usual) for shape in shapes)

    def of(self, shapes: set[str]) -> str | None:
        """Return a column's own mark, or else the file's, or None if that would be a guess."""
        fitting = self.given or _fitting_marks(shapes)
        if len(fitting) == 1:
            return fitting
        doubtful = "".join(filter(_is_doubtful, shapes)) if fitting else ""
        if not doubtful or self.proven == {"."} or (self.proven == {","} and self.sep != ","):
            return self.usual
        # Semicolons are the sign of a country where 1.234 may mean more than a thousand.
        return None if self.sep == ";" or "," in self.proven or "," in doubtful else "."


def _fitting_marks(shapes: set[str]) -> str:
    return "".join(mark for mark in ".," if all(_fits(shape, mark) for shape in shapes))


def _fits(cell: str, mark: str) -> bool:
    return number_in(cell, mark) is not None or is_gap(cell)


def _obstacle(cell: str, mark: str, bits: int = 53) -> str:
    """Return why a cell keeps its column from being numbers with this many bits, or ""."""
    if not _fits(cell, mark):
        return "is not a number. Correct it, check decimal=, or list it in missing="
    if re.fullmatch(r"0\d+ *", cell):
        return "would lose its leading zeros as a number"
    if isinstance(number := number_in(cell, mark), int) and abs(number) >= 2**bits:
        return "has too many digits to be stored exactly"
    return ""


def as_numbers(name: str, cells: list[str], marks: DecimalMarks) -> Any:
    """Return an array of the cells' numbers, or raise `NotNumbers`."""
    for cell in cells[:100]:  # Text and codes show at once, which spares them the work below.
        if _obstacle(cell, ",", 63) and (reason := _obstacle(cell, ".", 63)):
            raise NotNumbers(cell, reason)
    shapes = shape_of("\0".join(cells)).split("\0")
    distinct = set(shapes)
    if not (mark := marks.of(distinct)):
        cell = next(filter(_is_doubtful, cells))
        either = f"{cell!r} could be {number_in(cell, '.')} or {number_in(cell, ',')}"
        fix = "Pass decimal='.' for the first or decimal=',' for the second."
        raise ValueError(f"In column {name!r}, {either}. {fix}")
    are_whole = all(isinstance(number_in(shape, mark), int) for shape in distinct)
    bits = 63 if are_whole else 53
    suspects = {shape for shape in distinct if _obstacle(shape, mark, bits)}
    for cell, shape in zip(cells, shapes, strict=True):
        if shape in suspects and (reason := _obstacle(cell, mark, bits)):
            raise NotNumbers(cell, reason)
    gaps = set(filter(is_gap, distinct))
    text = "\0".join("nan" if cell in gaps else cell for cell in cells)
    return np.array(text.translate(TO_PYTHON[mark]).split("\0"), np.int64 if are_whole else float)


def looks_numeric(cells: list[str]) -> bool:
    """Tell whether at least half of the values are numbers, perhaps with a unit."""
    values = [cell for cell in cells if not is_gap(cell)]
    return 2 * sum(is_number(v) or bool(_WITH_UNIT.fullmatch(v)) for v in values) >= len(values)


def as_text(cells: list[str]) -> list[str | float]:
    """Return the cells with NaN where a value is missing."""
    # Among two-letter codes, NA is Namibia or North America.
    are_codes = all(cell in MISSING or re.fullmatch("[A-Z]{2}", cell) for cell in cells)
    missing = MISSING - {"NA"} if are_codes else MISSING
    return [nan if cell in missing else text_of(cell) for cell in cells]
