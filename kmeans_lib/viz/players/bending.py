"""A slider for the p of the Minkowski distance."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from kmeans_lib.metrics import Minkowski
from kmeans_lib.support.arrays import Floats
from kmeans_lib.support.validation import as_points
from kmeans_lib.viz.geometry import draw_ball
from kmeans_lib.viz.players.plane import Window
from kmeans_lib.viz.players.player import Player
from kmeans_lib.viz.points import draw_cells, draw_centers
from kmeans_lib.viz.style import COLORS, label, panels

POWERS = (1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8, 2, 2.25, 2.5, 3, 3.5, 4, 5, 7, 10, 20, np.inf)
CLICKER_POWERS = (1, 1.2, 1.5, 2, 3, 5, np.inf)
CENTERS = ((2.5, 3.2), (3.8, 7.6), (5.6, 4.6), (8, 2))
SHAPES = {
    1: "The ball is a diamond, and each border runs level, upright or at 45 degrees.",
    2: "The ball is a circle, and each border is one straight line.",
    np.inf: "The ball is a square: only the larger of the two differences counts.",
}


def p_slider(centers: ArrayLike = CENTERS) -> Player:
    """A slider for p, from 1 to infinity, that bends the unit ball and the cells of some centers.

    `centers` has two columns and at most ten rows.
    """
    points = as_points(centers, "centers")
    if points.shape[1] != 2 or len(points) > len(COLORS):
        raise ValueError(
            f"centers has shape {points.shape}: pass two columns and at most {len(COLORS)} rows."
        )
    middle, reach = (
        points.min(axis=0) + np.ptp(points, axis=0) / 2,
        0.75 * np.ptp(points, axis=0).max(),
    )
    window = Window.around(middle + np.array([[-reach], [reach]]))
    ball = Window.around(np.array([[-1.1, -1.1], [1.1, 1.1]]))
    data = {
        "ballAxes": ball.axes(),
        "origin": ball.place(np.zeros(2)).tolist(),
        "radius": 1 / ball.unit,
        "axes": window.axes(),
        "centers": window.place(points).tolist(),
        "frames": [_frame(p) for p in POWERS],
        "first": POWERS.index(2),
        "stops": [POWERS.index(p) for p in CLICKER_POWERS],
    }
    return Player("a slider for p", ("bending",), data, partial(_draw_still, points.copy(), window))


def _name(p: float) -> str:
    return f"p = {p:g}".replace("inf", "\N{INFINITY}")


def _frame(p: float) -> dict[str, str]:
    between = "a diamond and a circle" if p < 2 else "a circle and a square"
    shape = SHAPES.get(p, f"The ball is between {between}, and the borders curve.")
    corner = Minkowski(p).distance(np.zeros((1, 2)), np.ones((1, 2)))[0]
    text = f"{shape} From (0, 0) to (1, 1) the distance is {corner:.3g}."
    return {
        "p": str(p).replace("inf", "Infinity"),
        "name": _name(p),
        "title": f"{_name(p)}.",
        "text": text,
    }


def _draw_still(centers: Floats, window: Window) -> None:
    axes = panels(8, columns=4, height=1.9, sharey="row")
    xlim, ylim = np.column_stack([window.origin, window.origin + window.size])
    for above, below, p in zip(axes[:4], axes[4:], (1, 2, 4, np.inf), strict=True):
        draw_ball(above, p)
        below.set(xlim=xlim, ylim=ylim)
        draw_cells(below, centers, Minkowski(p))
        draw_centers(below, centers)
        label(above, _name(p), ("", "y" if p == 1 else ""))
        label(below, "", ("x", "y" if p == 1 else ""))
