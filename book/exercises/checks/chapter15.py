"""The checks of worksheet 15."""

import numpy as np

import kmeans_lib as km
from kmeans_lib.support.arrays import Floats

from .kinds import Case, Function, Sheet, Value, and_magnified
from .matching import in_any_order

PIXELS, PATCH, CENTERS = 256**2, 4**2, 4096
LABEL_BITS = np.log2(CENTERS) / PATCH


def offsets(lengths: Floats, rng: np.random.Generator) -> Floats:
    """Rows of these lengths, in random directions."""
    directions = rng.normal(size=(len(lengths), 3))
    scales: Floats = lengths / np.linalg.norm(directions, axis=1)
    return directions * scales[:, None]


def draw_members(rng: np.random.Generator) -> Case:
    centers, labels = rng.normal(0, 5, (5, 3)), rng.permutation(np.arange(15) % 5)
    winners = [rng.choice(np.flatnonzero(labels == j)) for j in range(5)]
    lengths = rng.uniform(2.1, 2.5, 15)
    lengths[winners] = 2
    X = centers[labels] + offsets(lengths, rng)
    return Case({"X": X, "labels": labels, "centers": centers}, winners)


def draw_codes(rng: np.random.Generator) -> Case:
    m, k, width = rng.permutation([2, 3, 4])
    codebooks, codes = rng.normal(0, 3, (m, k, width)), rng.integers(k, size=(6, m))
    rows = np.hstack([book[column] for book, column in zip(codebooks, codes.T, strict=True)])
    q = rng.normal(0, 3, m * width)
    return Case({"q": q, "codebooks": codebooks, "codes": codes}, km.assign(rows, [q]).point_costs)


def draw_balls(rng: np.random.Generator) -> Case:
    q, radii, best = rng.normal(0, 5, 3), rng.uniform(1, 4, 8), rng.uniform(1, 3)
    reached = rng.permutation(8) < rng.integers(2, 7)
    lengths = radii + best + np.where(reached, -1, 1) * rng.uniform(0.05, 1, 8)
    centers = q + offsets(lengths, rng)
    return Case({"q": q, "centers": centers, "radii": radii, "best": best}, np.flatnonzero(reached))


CHECKS: Sheet = {
    "15.1": {
        "labels": Value(LABEL_BITS, {"that is for a whole patch, and 16 pixels share it.": 12}),
        "total": Value(
            LABEL_BITS + CENTERS * PATCH * 3 * 8 / PIXELS,
            {
                "each pixel of a center has three numbers.": 8.75,
                "that is the codebook alone, without the labels.": 24,
            },
        ),
    },
    "15.2": {
        "found": Value([11, 7], {"the first probe opens the list of the nearest center.": [7, 7]}),
        "work": Value([5, 8], {"the distances to the centers count too.": [2, 5]}),
    },
    "15.3": {
        "most_central": Function(
            and_magnified(
                Case(
                    {
                        "X": [[0, 6], [0, 3], [0, -9], [2, 0], [3, 0]],
                        "labels": np.array([0, 0, 0, 1, 1]),
                        "centers": [[0, 0], [2.75, 0]],
                    },
                    [1, 4],
                    {
                        "it picks a point that belongs to another cluster.": [3, 4],
                        "it counts within the cluster, and not among the rows of X.": [1, 1],
                        "it picks the farthest members.": [2, 3],
                    },
                ),
                "X",
                "centers",
            ),
            draw_members,
        )
    },
    "15.4": {
        "coded_distances": Function(
            [
                Case(
                    {
                        "q": [1, 2, 3, 4],
                        "codebooks": [[[1, 2], [4, 6]], [[3, 6], [3, 5]]],
                        "codes": np.array([[0, 0], [1, 0], [1, 1]]),
                    },
                    [4, 29, 26],
                    {
                        "it adds the distances of the pieces, and not their squares.": [2, 7, 6],
                        "it should return the squared distances.": np.sqrt([4, 29, 26]),
                        "it replaces the query by its code too.": [1, 26, 25],
                    },
                )
            ],
            draw_codes,
        )
    },
    "15.5": {
        "worth_opening": Function(
            [
                Case(
                    {
                        "q": [30],
                        "centers": [[31], [26.5], [39], [36], [10]],
                        "radii": [1, 10, 7, 3, 5],
                        "best": 3,
                    },
                    [0, 1, 2],
                    {
                        "a far center can have a near member, if its radius is large.": [0],
                        "it compares a squared distance with plain ones.": [0, 1],
                        "a member exactly as far as the best is not nearer.": [0, 1, 2, 3],
                        "those are the clusters that can be skipped.": [3, 4],
                    },
                )
            ],
            draw_balls,
            in_any_order,
        )
    },
}
