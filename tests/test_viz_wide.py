"""The figures of chapter 14 show the numbers that they are given."""

import numpy as np
import pytest

from kmeans_lib import viz

pytestmark = pytest.mark.usefixtures("off_screen")


def test_each_entry_stands_in_its_named_row_and_column():
    ax = viz.shaded_table([[1, -0.001, 0], [0.5, 2, 3]], "AB", ["how", "old", "age"])
    entries = {text.get_position(): text.get_text() for text in ax.texts}
    assert (entries[0, 1], entries[1, 0], entries[2, 1]) == ("0.50", "0.00", "3.00")
    assert [name.get_text() for name in ax.get_xticklabels()] == ["how", "old", "age"]
    assert [name.get_text() for name in ax.get_yticklabels()] == ["A", "B"]


def test_a_shadow_falls_at_a_right_angle_whatever_the_length_and_sign_of_the_direction():
    (ax,) = viz.panels()
    viz.shadows([[4, 0], [1, 5]], [-2, -2], ax=ax, names=("x", "y"))
    assert np.asarray(ax.collections[-1].get_offsets()) == pytest.approx(np.array([[2, 2], [3, 3]]))
    assert ax.get_aspect() == 1


def test_thumbnails_keep_their_titles_and_share_a_scale():
    images = np.arange(12).reshape(3, 2, 2)
    axes = viz.thumbnails(images, "abc")
    assert [ax.get_title("left") for ax in axes] == ["a", "b", "c"]
    assert [ax.images[0].get_array().tolist() for ax in axes] == images.tolist()
    assert {ax.images[0].get_clim() for ax in axes} == {(0, 11)}
