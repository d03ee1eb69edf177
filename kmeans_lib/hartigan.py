"""Chapter 8: Hartigan's rule, which moves one point at a time and counts how both means shift.

Telgarsky and Vattani (2010) compare it with the loop. Under the SSE its prices are exact. On a
sphere, or for the total distance, they are near enough to be worth trying.
"""

import numpy as np

from kmeans_lib.fast.plain import PlainSteps
from kmeans_lib.steps import Steps
from kmeans_lib.support.arrays import ROUNDING, Floats, Indices, blocks, squared_distances


def factor(totals: Floats, change: Floats | float) -> Floats:
    """Claim 5: times a squared distance, this is what a point pays in clusters of these weights.

    `change` is the point's weight where it would join, and minus its weight where it would leave.
    """
    return totals / np.maximum(totals + change, ROUNDING * totals)


def move_points(
    X: Floats, weights: Floats, labels: Indices, means: Floats, totals: Floats
) -> Floats:
    """Move each point in turn to the cluster where it pays least. Changes means and totals."""
    for row, home in enumerate(labels):
        changes = np.full(len(means), weights[row])
        changes[home] = -weights[row]
        prices = squared_distances(X[row : row + 1], means)[0] * factor(totals, changes)
        best, is_last = prices.argmin(), totals[home] * (1 - ROUNDING) < weights[row]
        if prices[best] < prices[home] * (1 - ROUNDING) and not is_last:
            for j in (home, best):
                totals[j] += changes[j]
                mean = means[j]
                mean += (X[row] - mean) * (changes[j] / totals[j])
    return means


def hartigan(steps: Steps, centers: Floats) -> Floats:
    """The centers after a turn of single moves, which only straight-line distances get."""
    if not isinstance(steps, PlainSteps) or steps.shortcut.norm != 2:
        return centers
    # Single moves are slow, so we first find, all at once, the rows that would gain by one now.
    totals, labels, heaviest = steps.totals(centers), steps.labels(centers), steps.weights.max()
    stretch = np.sqrt(factor(totals, -heaviest) / factor(totals, heaviest).min())
    rows, means = steps.near_borders(centers, stretch), steps.shortcut.vectors(centers).copy()
    restless = np.zeros(len(rows), bool)
    for part in blocks(len(rows), means.size):
        weights, homes = steps.weights[rows[part]], labels[rows[part]]
        squares = steps.run(squared_distances, steps.vectors[rows[part]], means)
        factors = factor(totals, weights[:, None])
        factors[np.arange(len(homes)), homes] = factor(totals[homes], -weights)
        restless[part] = (squares * factors).argmin(axis=1) != homes
    if not len(rows := rows[restless]):
        return centers
    movers = steps.vectors[rows], steps.weights[rows], labels[rows]
    return steps.shortcut.points(steps.run(move_points, *movers, means, totals))
