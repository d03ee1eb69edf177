"""The steps around a clustering of a table: choose, scale and describe."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from kmeans_lib.support.optional import require
from kmeans_lib.support.validation import as_points, as_points_like, column_names

if TYPE_CHECKING:
    import pandas as pd

# These look at a name's words, as in "customer id" for CustomerID or customer_id.
_ID = re.compile(r"(id|\bzip|(?<!of )code|\bssn|\bisbn|\bsku)$|^id\b|编号|序号|学号")
_ORDINARY_WORD = re.compile(
    r"(paid|caid|acid|alid|olid|luid|quid|umid|amid|apid|ipid|grid|brid|vid|[ilnr]oid"
    r"|\b(aid|maid|raid|said|laid|bid|kid|skid|mid))$"
)
# Such a name may also count something, so it is an ID's only if the column has many values.
_SERIAL = re.compile(r".(number|nummer|num|nr|\bkey)$|[^aiou]no$|^\w* ?(phone|mobile|fax|\btel)$")
_TOTAL = r"(?i)\b(?:(?:sub)?tota+l[es]?|sum|summe|(?:ins)?gesamt|all|overall)\b|合计|总计|小计"
_DATE = re.compile(
    r"""\d+([-/.])\w+\1\d+\b | \d{4}-\d\d$ | \d\d?:\d\d      # 31.01.2024, 2024-01 or 12:30
      | (\d+\ \w{3,9} | \w{3,9}\ \d+,?)\ \d{4}$             # 31 Jan 2024 or Jan 31, 2024""",
    re.VERBOSE,
)


@dataclass(frozen=True, eq=False, repr=False)
class Selection:
    """The part of a table that can be clustered, as `select` returns it.

    Printing it says what was left out.

    Attributes
    ----------
    data : pandas.DataFrame
        The chosen columns of the complete rows, with the table's own index.
    left_out : dict of str to str
        The reason for each column that was not chosen, by its name.
    incomplete : list
        The index of each row that lacks a finite value in a chosen column.
    totals : list
        The index of each row that was left out because it sums others.

    Examples
    --------
    >>> import pandas as pd
    >>> import kmeans_lib as km
    >>> table = pd.DataFrame({"tree": ["oak", "elm", "ash", "Total"], "logs": [7, None, 5, 12]})
    >>> selection = km.select(table)
    >>> selection.data
       logs
    0   7.0
    2   5.0
    >>> selection.left_out, selection.incomplete, selection.totals
    ({'tree': 'text'}, [1], [3])
    """

    data: "pd.DataFrame"
    left_out: dict[str, str]
    incomplete: list[Any]
    totals: list[Any]

    def __repr__(self) -> str:
        lines = [f"Using {len(self.data):,} rows of: {', '.join(map(str, self.data.columns))}"]
        for reason in dict.fromkeys(self.left_out.values()):
            names = [name for name, why in self.left_out.items() if why == reason]
            lines.append(f"Left out ({reason}): {', '.join(names)}")
        for reason, rows in [("incomplete", self.incomplete), ("totals", self.totals)]:
            if shown := ", ".join(map(str, rows[:10])) + ", ..." * (len(rows) > 10):
                lines.append(f"Left out ({reason}): {len(rows):,} of the rows, at index {shown}")
        return "\n".join(lines)


def select(table: "pd.DataFrame", columns: Sequence[Hashable] | None = None) -> Selection:
    """Choose the columns to cluster by, and the rows that have a value in all of them.

    A row of totals is left out: one with a name such as Total that sums the rows above it or all
    the others, or a last row that sums the others in every column.

    Parameters
    ----------
    table : pandas or Polars DataFrame
        The table, as `read_table` returns it.
    columns : list of column names, optional
        The default is every column that is not text, dates, constant, mostly empty or like an ID.

    Returns
    -------
    Selection
        The numbers to cluster, in its ``data``, and the columns and rows that were left out.

    Examples
    --------
    >>> import pandas as pd
    >>> import kmeans_lib as km
    >>> km.select(pd.DataFrame({"CustomerNo": [17, 4, 99], "paid": [20, 35, 10]}))
    Using 3 rows of: paid
    Left out (like an ID): CustomerNo
    """
    table = _as_frame(table, "table").infer_objects()
    if table.empty or table.columns.has_duplicates:
        raise ValueError(f"table needs rows, and a different name for each of {list(table)}.")
    is_total = _is_total(table)
    table, totals = table[~is_total], table.index[is_total].tolist()
    reasons = {name: _why_not(column) for name, column in table.items()}
    if columns is None:
        columns = [name for name, reason in reasons.items() if not reason]
    chosen = list(dict.fromkeys([columns] if isinstance(columns, str) else columns))
    if unknown := [name for name in chosen if name not in reasons]:
        raise ValueError(f"The table has no column {unknown[0]!r}. It has {list(reasons)}.")
    left_out = {str(c): why or "not chosen" for c, why in reasons.items() if c not in chosen}
    if (unfit := {c: reasons[c] for c in chosen if reasons[c] in ("text", "dates")}) or not chosen:
        raise ValueError(
            f"These columns do not suit k-means: {unfit or left_out}. Name columns of numbers, or "
            "make some: pandas.get_dummies(table[names]) turns each answer in text into a column "
            "of 0 and 1, and pandas.to_datetime(table[name]).dt.year turns dates into years."
        )
    complete = table[chosen].astype(float).abs().lt(np.inf).all(axis=1)
    if not complete.any():
        raise ValueError(f"No row has a value in all of {chosen}: choose fewer columns.")
    return Selection(table.loc[complete, chosen], left_out, table.index[~complete].tolist(), totals)


def _why_not(column: "pd.Series[Any]") -> str:
    """The reason not to cluster by this column, or "" if there is none."""
    values = column.dropna()
    if len(values) and column.dtype.kind not in "biuf":
        is_date = [_DATE.match(str(value)) for value in values.head(100)]
        return "dates" if column.dtype.kind in "mM" or all(is_date) else "text"
    if 2 * len(values) < len(column):
        return "mostly empty"
    if values.max() <= values.min() + _rounding_error(values):
        return "constant"
    if column.dtype.kind == "b":
        return ""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", " ", str(column.name).replace("#", " no"))
    words = words.lower().strip()
    is_serial = _SERIAL.search(words) and values.nunique() > min(20, len(values) / 2)
    is_named = (is_serial or _ID.search(words)) and not _ORDINARY_WORD.search(words)
    counts_rows = len(values) > 4 and (values.diff() == 1).mean() >= 0.8
    return "like an ID" if counts_rows or (is_named and (values == values.round()).all()) else ""


def _rounding_error(column: "pd.Series[Any]") -> float:
    """How far apart rounding alone may put the values: a few last digits, of the 15 in a file."""
    values = column.to_numpy()
    digits = max(2e-14, 8 * float(np.finfo(values.dtype).eps)) if values.dtype.kind == "f" else 0
    return digits and digits * float(np.abs(values[np.isfinite(values)]).max(initial=0))


def _is_total(table: "pd.DataFrame") -> Any:
    """Tell for each row whether it sums others."""
    texts = [table.index.to_series(), *(c for _, c in table.select_dtypes(None, "number").items())]
    named = np.any([text.astype(str).str.contains(_TOTAL, na=False) for text in texts], axis=0)
    values = np.nan_to_num(table.select_dtypes("number").astype(float), posinf=0, neginf=0)
    running = np.cumsum(values * ~named[:, None], axis=0)
    subtotals = np.diff(running[named], axis=0, prepend=0)
    subtotals[np.diff(np.flatnonzero(named), prepend=-1) < 3] = 0  # One row needs no subtotal.
    # The parts may have been rounded, and a column of rates has no sum.
    errors = np.minimum(abs(values[named] - running[-1]), abs(values[named] - subtotals))
    named[named] = (errors < 0.02 * abs(values[named])).any(axis=1)
    filled = values[-1] != 0
    sums = np.isclose(values[-1], values[:-1].sum(axis=0), rtol=1e-6, atol=0)[filled]
    named[-1] |= len(table) > 3 and len(sums) > 1 and sums.all()
    return named


def standardize(data: "pd.DataFrame", like: "pd.DataFrame | None" = None) -> "pd.DataFrame":
    """Give each column mean 0 and standard deviation 1, so that its unit no longer matters.

    A column that is constant, or differs only by rounding, is not divided, and becomes 0.

    Parameters
    ----------
    data : pandas or Polars DataFrame
        Columns of numbers.
    like : pandas or Polars DataFrame, optional
        For new rows, pass the clustered data here, to use its means and deviations.

    Returns
    -------
    pandas.DataFrame
        The standardized values, with the index of `data`.

    Examples
    --------
    >>> import pandas as pd
    >>> import kmeans_lib as km
    >>> data = pd.DataFrame({"mass": [3000, 5000], "bill": [45, 35]})
    >>> km.standardize(data)
       mass  bill
    0  -1.0   1.0
    1   1.0  -1.0
    >>> km.standardize(pd.DataFrame({"mass": [4500], "bill": [40]}), like=data)
       mass  bill
    0   0.5   0.0
    """
    data = _as_frame(data, "data")
    like = data if like is None else _as_frame(like, "like")
    known = as_points(like, "data")
    offsets = as_points_like(data, "data", known.shape[1], column_names(like)) - known.mean(axis=0)
    error = np.array([_rounding_error(column) for _, column in like.items()])
    varies = np.ptp(known, axis=0) > error
    offsets[~varies & (abs(offsets) <= 2 * error)] = 0
    return type(data)(offsets / np.where(varies, known.std(axis=0), 1), data.index, like.columns)


def profile(data: "pd.DataFrame", labels: ArrayLike) -> "pd.DataFrame":
    """Describe each cluster in the units of the data.

    Parameters
    ----------
    data : pandas or Polars DataFrame
        Columns of numbers.
    labels : list, array or pandas.Series
        The cluster of each row. A Series is matched to the rows by its index.

    Returns
    -------
    pandas.DataFrame
        A row for each cluster: its size, then its mean in each column of `data`.

    Examples
    --------
    >>> import pandas as pd
    >>> import kmeans_lib as km
    >>> km.profile(pd.DataFrame({"mass": [3, 4, 9]}), [0, 0, 1]).T
    cluster    0    1
    rows     2.0  1.0
    mass     3.5  9.0
    """
    data = _as_frame(data, "data")
    as_points(data, "data")
    clusters = data.groupby(labels_of(data.index, labels), dropna=False)
    means = clusters.mean().rename_axis("cluster")
    means.insert(0, "rows", clusters.size(), allow_duplicates=True)
    return means


def labels_of(rows: "pd.Index[Any]", labels: Any) -> Any:
    """Return an array with the label of each row, going by the index if the labels have one."""
    if hasattr(labels, "loc") and not labels.index.equals(rows):
        if labels.index.is_unique and rows.isin(labels.index).all():
            labels = labels.loc[rows]
        elif list(labels.index) != list(range(len(rows))):  # That would be no index of their own.
            raise ValueError("The index of labels does not match the rows. Pass labels.to_numpy().")
    if np.shape(labels) != (len(rows),):
        raise ValueError(f"labels must be flat, with one label for each of {len(rows)} rows.")
    return np.asarray(labels)


def _as_frame(data: Any, name: str) -> "pd.DataFrame":
    pandas = require("pandas", "tables")
    if hasattr(data, "get_columns"):  # Polars, whose to_pandas would need pyarrow.
        data = pandas.DataFrame(data.to_dict(as_series=False))
    if not isinstance(data, pandas.DataFrame):
        raise TypeError(f"{name} must be a DataFrame: use pandas.DataFrame(...) or .collect().")
    return cast("pd.DataFrame", data)
