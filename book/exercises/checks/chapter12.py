"""The checks of worksheet 12."""

import numpy as np

import kmeans_lib as km

from .kinds import Case, Function, Mistakes, Sheet, Value
from .matching import in_any_order
from .samples import centers_of

STEP = np.array([150, 15])
LABELS, MOVES = np.array([0, 0, 1, 1, 2]), np.array([1, 0, 3])
SLACK = np.array([7, 7, 8, 7, 6]) - np.array([2, 4, 4, 5, 1])
EVENTS = 1e9 + np.array([1, 10])


def image(pixels: list[int], palette: list[int], after: list[float], mistakes: Mistakes) -> Case:
    columns = (np.array(values, np.uint8)[:, None] for values in (pixels, palette))
    return Case(dict(zip(["pixels", "palette"], columns, strict=True)), after, mistakes)


def draw_image(rng: np.random.Generator) -> Case:
    pixels = rng.integers(256, size=(12, 3), dtype=np.uint8)
    after = centers_of(pixels.astype(float), km.assign(pixels, pixels[:5]).clusters)
    return Case({"pixels": pixels, "palette": pixels[:5]}, after)


def draw_pieces(rng: np.random.Generator) -> Case:
    X, sizes = rng.normal(0, 5, (12, 3)), rng.permutation([2, 3, 7])
    pieces = [km.lloyd(piece, X[:1]) for piece in np.split(X, sizes.cumsum()[:-1])]
    means, sses = np.vstack([piece.centers for piece in pieces]), [piece.cost for piece in pieces]
    whole = km.lloyd(X, X[:1])
    return Case({"sizes": sizes, "means": means, "sses": sses}, (whole.centers[0], whole.cost))


CHECKS: Sheet = {
    "12.1": {
        "speedup": Value(
            STEP.sum() / (STEP / [10, 1]).sum(),
            {
                "only the assignment is ten times as fast. The update is as slow as before.": 10,
                "that is the new time in ms. How many times does it go into the old one?": 30,
            },
        ),
        "limit": Value(
            STEP.sum() / STEP[1], {"the old time was that of both halves together.": 10}
        ),
    },
    "12.2": {
        "doubtful": Value(
            np.flatnonzero(MOVES[LABELS] + MOVES.max() >= SLACK),
            {
                "the lower bound falls by the largest move, and not by the own center's.": [4],
                "the upper bound grows by the own center's move, and not by the largest.": range(5),
                "Claim 6 subtracts the largest move of any center, the point's own included.": [
                    1,
                    3,
                ],
                "those are the rows that can be skipped.": [0, 2],
                "that is a mask. List the numbers of the rows.": [0, 1, 0, 1, 1],
            },
            in_any_order,
        )
    },
    "12.3": {
        "squared": Value(
            EVENTS**2 - 2e9 * EVENTS + 1e18,
            {
                "those are the true values, but the squares are rounded first.": [1, 100],
                "a result is rounded to the nearest multiple, which may lie above it.": [0, 0],
            },
        )
    },
    "12.4": {
        "step": Function(
            [
                image(
                    [254, 255],
                    [254],
                    [254.5],
                    {
                        "the sum still wraps around at 256.": [126.5],
                        "the means are stored as whole numbers, and lose their fractions.": [254],
                    },
                ),
                image(
                    [0, 18, 16],
                    [0, 18],
                    [0, 17],
                    {"the squared distances still wrap around at 256.": [8, 18]},
                ),
                image(
                    [0, 10, 190],
                    [0, 10],
                    [0, 100],
                    {"the squares are too large for the type that you chose.": [95, 10]},
                ),
                image(
                    [255] * 300,
                    [255],
                    [255],
                    {"a larger cluster overflows the type that you chose.": [36.5467]},
                ),
            ],
            draw_image,
            allowed=["assign"],
        )
    },
    "12.5": {
        "pooled": Function(
            [
                Case(
                    {"sizes": np.array([3, 1]), "means": [[1, 7], [5, 7]], "sses": [2, 0]},
                    ([2, 7], 14),
                    {
                        "a small piece has as much say in the mean as a large one.": ([3, 7], 18),
                        "the pieces' SSEs are around their own means, not the common one.": (
                            [2, 7],
                            2,
                        ),
                    },
                ),
                Case(
                    {"sizes": np.array([2, 2]), "means": [[1e9 - 1], [1e9 + 1]], "sses": [1, 1]},
                    (1e9, 6),
                    {"it squares large numbers before it subtracts them.": (1e9, 2)},
                ),
            ],
            draw_pieces,
        )
    },
}
