"""Read a table as a person saved it.

A `text` file or a `workbook` gives rows of `cells`, and the first rows show the `layout`. pandas
parses the `body` and converts its plain numbers. `columns` decides which those are, and converts
the others. `table` puts these steps together.
"""

import re
import warnings
from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from kmeans_lib.tables.read.table import Options, Table

if TYPE_CHECKING:
    import pandas as pd

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average|合计|总计):?", re.IGNORECASE)
# How each file was read, and its time then, so that `save_labeled` counts its rows in that way.
READINGS: dict[Path, list[tuple[Options, int]]] = {}


def read_table(
    path: str | PathLike[str],
    *,
    encoding: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header: str | int | None = "infer",
    skip: Collection[int] = (),
    missing: Collection[str] = (),
    sheet: str | None = None,
) -> "pd.DataFrame":
    """Read a text file or an .xlsx workbook as a table.

    The options are for the files that are ambiguous, and the error then says which to pass.
    A title above the table, empty rows, and columns with neither a name nor a value are left
    out. Every row of data is kept. A column that looks numeric but has to stay text, such as
    one of codes like 0001, comes with a warning.

    Parameters
    ----------
    path : str or path
        The file.
    encoding : str, optional
        Such as ``"utf-8"``, ``"gbk"`` or ``"cp1252"``. Without it, an encoding other than
        Unicode is a guess: pass it if the text looks wrong.
    sep : str, optional
        The character between cells. ``" "`` means any run of spaces and tabs.
    decimal : {".", ","}, optional
        The decimal mark. The other one may then group thousands.
    header : "infer", bool or int
        Whether the table starts with column names (None means False), or the number of
        non-empty rows above the names. Nameless columns are called "column 1" and so on.
    skip : list of int
        Lines to leave out, such as units or totals, counting from 1 as an editor does.
    missing : list of str
        Further ways in which the file says "no value", such as ``["-999", "unknown"]``.
    sheet : str, optional
        The name of a workbook's sheet. The default is the one with the most values.

    Returns
    -------
    pandas.DataFrame
        Columns of numbers and columns of text. Dates are text.

    Raises
    ------
    ValueError
        If the file holds no table, or could be read in two ways.

    Examples
    --------
    >>> import kmeans_lib as km
    >>> from kmeans_lib import datasets
    >>> table = km.read_table(datasets.penguins_path())
    >>> table.shape
    (344, 17)
    >>> table[["Island", "Body Mass (g)"]].head(2)
          Island  Body Mass (g)
    0  Torgersen         3750.0
    1  Torgersen         3800.0

    The title, the separator and the decimal mark of a German file are found:

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> lines = ["Messungen", "", "Name;Schnabel", "A;39,1", "B;-999"]
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "birds.csv")
    ...     _ = path.write_text("\\n".join(lines))
    ...     km.read_table(path, missing=["-999"])
      Name  Schnabel
    0    A      39.1
    1    B       NaN
    """
    path, options = Path(path), Options(encoding, sep, decimal, header, skip, missing, sheet)
    table = Table(path, options)
    READINGS.setdefault(path.resolve(), []).append((options, path.stat().st_mtime_ns))
    if any(_TOTAL.fullmatch(str(cell)) for cell in table.frame.iloc[-1]):
        line = table.lines[-1]
        table.notes.append(f"Line {line} looks like a row of totals. Drop it with skip=[{line}].")
    for note in table.notes:
        warnings.warn(note, stacklevel=2)
    return table.frame
