"""Real data that ships with the library. CREDITS.md, beside this file, names the sources."""

import csv
import gzip
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kmeans_lib.support.optional import require

_FOLDER = Path(__file__).parent


@dataclass(frozen=True, eq=False, repr=False)
class Cities:
    """Cities and towns, one to a row of each array.

    Indexing with a slice, a mask or row numbers gives those cities alone, as in
    ``cities[cities.countries == "Fiji"]``.

    Attributes
    ----------
    names, countries : array of str, shape (n,)
    positions : array of shape (n, 2)
        Latitude and longitude in degrees.
    populations : array of int, shape (n,)
    """

    names: NDArray[np.str_]
    countries: NDArray[np.str_]
    positions: NDArray[np.float64]
    populations: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, rows: slice | list[int] | NDArray[np.bool_ | np.intp]) -> "Cities":
        return Cities(
            self.names[rows], self.countries[rows], self.positions[rows], self.populations[rows]
        )

    def __repr__(self) -> str:
        return f"Cities({len(self):,} places, {self.populations.sum():,} people)"


def world_cities() -> Cities:
    """Return the world's 2,500 largest cities and 200 Pacific and Arctic towns, largest first.

    The data is from GeoNames (CC BY 4.0).
    """
    with (_FOLDER / "world_cities.csv").open(encoding="utf-8", newline="") as file:
        rows = np.array(list(csv.reader(file))[1:])
    return Cities(
        rows[:, 0], rows[:, 1], rows[:, 2:4].astype(np.float64), rows[:, 4].astype(np.int64)
    )


def coastlines() -> list[NDArray[np.float64]]:
    """Return the outlines of the land, from Natural Earth at 1:110 million (public domain).

    Returns
    -------
    list of arrays, each of shape (m, 2)
        Closed rings of (latitude, longitude) in degrees, cut at the date line. No edge is
        much longer than 3 degrees, so the rings bend smoothly on a globe. On a map, land runs
        counterclockwise and the one hole, the Caspian Sea, runs clockwise: filling all the
        rings as one path leaves it open.
    """
    rings = json.loads((_FOLDER / "coastlines.json").read_bytes())
    return [np.array(ring, dtype=np.float64) for ring in rings]


def penguins_path() -> Path:
    """Return the path of the raw Palmer penguins table (CC0), a CSV file of 344 birds."""
    return _FOLDER / "penguins_raw.csv"


def invoices_path() -> Path:
    """Return the path of a year's 25,900 invoices of a gift wholesaler (CC BY 4.0).

    It is a compressed CSV file, for ``pandas.read_csv``. Nothing in it has been cleaned.
    """
    return _FOLDER / "invoices.csv.gz"


@dataclass(frozen=True, eq=False, repr=False)
class Queries:
    """Questions that customers put to a bank, one to a row of each array.

    Attributes
    ----------
    texts : list of str
    topics : array of str, shape (n,)
        The topic that the data's authors gave each question, one of 77.
    embeddings : array of shape (n, 384)
        Each question as a vector of length 1, by the model all-MiniLM-L6-v2.
    """

    texts: list[str]
    topics: NDArray[np.str_]
    embeddings: NDArray[np.float64]

    def __repr__(self) -> str:
        return f"Queries({len(self.texts):,} questions, {len(set(self.topics))} topics)"


def bank_queries() -> Queries:
    """Return the 3,080 test questions of Banking77 (CC BY 4.0), with their embeddings."""
    with gzip.open(_FOLDER / "bank-queries.csv.gz", "rt", encoding="utf-8", newline="") as file:
        texts, topics = zip(*list(csv.reader(file))[1:], strict=True)
    with np.load(_FOLDER / "bank-embeddings.npz") as archive:
        rows = archive["embeddings"].astype(np.float64)
    return Queries(list(texts), np.array(topics), rows / np.linalg.norm(rows, axis=1)[:, None])


def photograph() -> NDArray[np.uint8]:
    """Return Rachel Michetti's photograph of a cup of coffee (CC0).

    Returns
    -------
    array of uint8, shape (400, 600, 3)
        The red, green and blue of each pixel.
    """
    with require("PIL.Image", "plot").open(_FOLDER / "coffee.png") as image:
        return np.array(image.convert("RGB"))
