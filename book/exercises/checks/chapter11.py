"""The checks of worksheet 11."""

import numpy as np
from sklearn.preprocessing import StandardScaler

import kmeans_lib as km
from kmeans_lib import datasets

from .kinds import Case, Function, Sheet, Value

# Any table with the stated means and deviations will do.
SCALER = StandardScaler().fit([[190, 3500], [210, 4500]])
CENTERS = np.array([[-1, -1], [1, 0.5]])
BODY = ["Culmen Length (mm)", "Culmen Depth (mm)", "Flipper Length (mm)", "Body Mass (g)"]
FLAT = np.full((3, 1), 0.1)
CODED = km.standardize(km.read_table(datasets.penguins_path())[BODY].fillna(-999))


def draw_tables(rng: np.random.Generator) -> Case:
    new, old = rng.normal(10, 5, (2, 3)), rng.normal(10, 5, (4, 3))
    return Case({"new": new, "old": old}, StandardScaler().fit(old).transform(new))


def draw_gaps(rng: np.random.Generator) -> Case:
    column, X = rng.permutation([-1, -1, 0, 0, 1, 2]), rng.uniform(0, 9, (6, 3))
    X[column < 0, rng.integers(3)] = np.nan
    return Case({"X": X, "labels": column[column >= 0]}, column)


CHECKS: Sheet = {
    "11.1": {
        "profile": Value(
            SCALER.inverse_transform(CENTERS)[1], {"you did not add back the means.": [10, 250]}
        ),
        "squared": Value(
            km.Minkowski(2).distance(CENTERS, SCALER.transform([[210, 3600]])) ** 2,
            {"you measured in the original units, where the grams decide.": [10_400, 422_500]},
        ),
    },
    "11.2": {
        "smallest": Value(
            min(map(len, km.kmeans(CODED, 3, effort=0.1).clusters)),
            {"the rows with the code are far from the rest, but near one another.": 1},
        )
    },
    "11.3": {
        "all_labels": Function(
            [
                Case(
                    {"X": [[1], [np.nan], [2], [9]], "labels": np.array([0, 0, 1])},
                    [0, -1, 0, 1],
                    {"the labels after a gap land a row too early.": [0, 0, 1, -1]},
                ),
                Case(
                    {"X": [[1, np.nan], [2, 2], [9, 9]], "labels": np.array([1, 0])},
                    [-1, 1, 0],
                    {"one gap is enough to leave a row out, so the counts differ.": ValueError},
                ),
                Case({"X": [[5, 1], [2, 2], [9, 9]], "labels": np.array([2, 0, 1])}, [2, 0, 1]),
                Case(
                    {"X": [[1, 1], [np.nan, np.nan], [9, 9]], "labels": np.array([1, 0])},
                    [1, -1, 0],
                    {"it counts a row once for each of its gaps.": [1, -1, -1, 0]},
                    "One row here has two gaps. It is still one row, with one label.",
                ),
            ],
            draw_gaps,
        )
    },
    "11.4": {
        "standardize_like": Function(
            [
                Case(
                    {"new": [[4], [6]], "old": [[0], [2]]},
                    [3, 5],
                    {
                        "it standardizes the new rows among themselves.": [-1, 1],
                        "its deviation divides by n - 1. Use NumPy's default.": [2.1213, 3.5355],
                    },
                ),
                Case(
                    {"new": [[4, 8]], "old": [[0, 7], [2, 7]]},
                    [3, 1],
                    {"it divides a constant column by its deviation of 0.": [3, np.inf]},
                ),
                Case(
                    {"new": [[1.1]], "old": FLAT},
                    [1],
                    {"rounding gave this constant column a tiny deviation.": [1 / FLAT.std()]},
                ),
                Case(
                    {"new": [[6, 6, 1e9 + 6]], "old": [[0, 5, 1e9]] * 4 + [[5, 0, 1e9]]},
                    [2.5, 1, 6],
                ),
                Case({"new": [[1.7, 13]], "old": [[0.7, 10], [0.7, 10], [0.7, 13]]}, [1, 1.4142]),
                Case({"new": [[0.005]], "old": [[0.001], [0.003]]}, [3]),
            ],
            draw_tables,
        )
    },
}
