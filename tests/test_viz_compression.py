"""The figures of chapter 15 draw the numbers that they are given."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from kmeans_lib.viz.compression import codebooks, tradeoffs

pytestmark = pytest.mark.usefixtures("off_screen")


def test_each_tradeoff_has_prices_of_its_own():
    series = {"one": [[1, 9], [2, 5]], "other": [[0.5, 8], [4, 3], [8, 1]]}
    ax = tradeoffs(series, names=("bits", "error"))
    assert {line.get_label(): line.get_xydata().tolist() for line in ax.lines} == series
    assert (ax.get_xscale(), ax.get_xlabel(), ax.get_ylabel()) == ("log", "bits", "error")


def test_a_codebook_is_tiled_from_dark_to_light_on_white():
    dark = np.arange(12).reshape(2, 2, 3)
    codebooks({"three": [(dark + shift).ravel() for shift in (200, 0, 100)]})
    expected = np.full((7, 7, 3), 255)
    expected[1:3, 1:3], expected[1:3, 4:6], expected[4:6, 1:3] = dark, dark + 100, dark + 200
    np.testing.assert_array_equal(plt.gcf().axes[0].images[0].get_array(), expected)
