"""From a text file to rows of cells: its encoding, its separator and its quotation marks."""

import csv
import io
import re
from collections.abc import Iterator
from inspect import signature
from itertools import chain, count, islice, takewhile, tee
from pathlib import Path

from kmeans_lib.support.optional import require
from kmeans_lib.tables.read.cells import Row, is_number, is_word, usual_length

_BLOCK = 2**18  # Characters read at a time.
_SEPARATORS = "\t;|, "  # The first wins a tie, as in a single column.
_COMMENT = re.compile("# |$")
_QUOTED = re.compile(r'(?<!\w)"([^"]+)"')
_PACKED = (b"\xd0\xcf\x11\xe0", b"PK\3\4", b"\x1f\x8b")  # How .xls, .zip and .gz files start.
# Guesses are limited to what spreadsheets write: among all code pages, a short file fits too many.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["cp1250", "cp1251", "cp1252", "gb18030", "big5", "cp932", "cp949"]


class TextFile:
    """The rows of a text file that are not empty. It is never held in memory as a whole."""

    def __init__(self, path: Path, encoding: str | None, sep: str | None) -> None:
        self.path, self.encoding = path, encoding or _encoding(path)
        top = next(self.blocks(), "")
        if re.search(r"^@relation\s", top, re.IGNORECASE | re.MULTILINE):
            raise ValueError(f"{path.name} is an ARFF file. Read it with scipy.io.arff.loadarff.")
        hint = re.match(r'"?sep=(.)"? *\n', top)  # Excel's convention
        self.start = 2 if hint else 1
        self.comments = sum(1 for _ in takewhile(_COMMENT.match, top.split("\n")))
        self.sep = sep or (
            hint[1] if hint else max(_SEPARATORS, key=lambda s: _fit(_sample(top, s), s))
        )
        self.lined_up = _lined_up_width(_sample(top, "\t")) if self.sep == "\t" else 0

    def blocks(self, start: int = 1, newline: str | None = None) -> Iterator[str]:
        """Yield whole lines, many at a time, without a byte order mark or padding of NULs."""
        try:
            with self.path.open(encoding=self.encoding, newline=newline) as file:
                next(islice(file, start - 1, start - 1), None)
                while block := file.read(_BLOCK) + file.readline():
                    block = block.replace("\0", "").removeprefix("\ufeff")
                    yield block if block.endswith(("\n", "\r")) else block + "\n"
        except (UnicodeError, LookupError) as error:
            fix = "Pass the right encoding=, such as 'utf-8', 'gbk' or 'cp1252'."
            raise ValueError(f"{self.path.name} is not {self.encoding} text. {fix}") from error

    def rows(self, start: int) -> Iterator[Row]:
        """Yield the rows from a line on."""
        blocks = self.blocks(start := max(start, self.start), newline="")
        raw = chain.from_iterable(io.StringIO(block, newline="") for block in blocks)
        lines, copies = tee(map(self._spaced, raw, count(start)) if self.sep == " " else raw)
        reader, done = csv.reader(lines, delimiter=self.sep, skipinitialspace=True), 0
        try:
            for cells in reader:
                row = Row(start + done, cells)
                written = list(islice(copies, reader.line_num - done))
                if len(written) > 1:  # A line break in quotes, or a stray quote that eats rows?
                    next(csv.reader(written, reader.dialect, strict=True))
                if filled := row.filled:
                    yield Row(row.line, filled) if len(filled) == self.lined_up else row
                done = reader.line_num
        except csv.Error as error:
            fault = f"A quotation mark on line {start + done} is not closed"
            raise ValueError(f"{fault}. Close it or remove it.") from error

    def _spaced(self, text: str, line: int) -> str:
        """Prepare a line whose cells are parted by spaces. NumPy puts "# " before its header."""
        text = text.removeprefix("# ") if line <= self.comments else text
        return text.replace("\t", " ").strip() + "\n"


def _encoding(path: Path) -> str:
    # Thousands of lines of digits would drown the evidence of one line of names.
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(), b"")
        unusual = b"".join(islice((block for block in blocks if _is_unusual(block)), 4))
    telling = b"".join(line for line in io.BytesIO(unusual) if _is_unusual(line)) or b"plain"
    detect = require("chardet", "tables").detect
    if "include_encodings" in signature(detect).parameters:
        guess = detect(telling, include_encodings=_ENCODINGS)
    else:  # Colab has chardet 5, which takes no list and believes only what it sees several times.
        guess = detect(telling[:9999] * 8)
    if guess["encoding"] and not unusual.startswith(_PACKED):
        return str(guess["encoding"])
    raise ValueError(f"{path.name} is neither text nor an .xlsx workbook. Save it as CSV or .xlsx.")


def _is_unusual(data: bytes) -> bool:
    return not data.isascii() or b"\0" in data


def _sample(top: str, sep: str) -> list[Row]:
    """Split the first lines roughly. Comments are dropped, and quoted cells simplified."""
    start = "\n".join(line for line in top.split("\n", 100)[:100] if not line.startswith("# "))
    simple = _QUOTED.sub(lambda found: '"999"' if is_number(found[1]) else '"word"', start)
    rows = (Row(0, line.split(None if sep == " " else sep)) for line in simple.split("\n"))
    return [row for row in rows if row.filled]


def _fit(rows: list[Row], sep: str) -> float:
    """Score a separator: it should give rows of one length, a header, and unbroken numbers."""
    if not rows or (length := usual_length(rows)) == 1 or (sep == "," and _cuts_numbers(rows)):
        return 0
    usual = [row for row in rows if len(row.cells) == length]
    numbers = [cell for row in usual[-10:] for cell in row.cells if is_number(cell.strip(' "'))]
    if sep == ",":  # In 1,5 200,5 the cell "5 200" would pass for a number.
        numbers = [cell for cell in numbers if " " not in cell.strip()]
    digits = sum(map(str.isdigit, "".join(numbers))) / len(usual[-10:])
    has_header = all(map(is_word, usual[0].filled))
    trust = {" ": 0.6, ",": 0.9}.get(sep, 1)  # These two are also found inside cells.
    return len(usual) / len(rows) * (1 + digits) * (1.5 if has_header else 1) * trust


def _cuts_numbers(rows: list[Row]) -> bool:
    """Tell whether the commas are decimal, as in 6,03 above 7,5. Codes like 03 have one length."""
    cut = [word for row in rows for word in ",".join(row.cells).split() if "," in word]
    tails = [word.partition(",")[2] for word in cut]
    has_zero = any(re.match(r"0\d", tail) for tail in tails)
    return has_zero and len(set(map(len, tails))) > 1 and all(map(is_number, cut))


def _lined_up_width(rows: list[Row]) -> int:
    """Return the number of columns if doubled tabs only line them up, and otherwise 0."""
    width = max((len(row.filled) for row in rows), default=0)
    lengths_of_full_rows = {len(row.cells) for row in rows if len(row.filled) == width}
    with_holes = [row for row in rows if row.cells[: len(row.filled)] != row.filled]
    lacks_no_value = all(len(row.filled) == width for row in with_holes)
    return width if len(lengths_of_full_rows) > 1 and lacks_no_value else 0
