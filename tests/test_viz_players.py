"""What the players are given to show. tests/site/test_players.py plays them in a browser."""

import base64
import json
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from IPython.core.formatters import DisplayFormatter

import kmeans_lib as km
from kmeans_lib import datasets, viz

CITIES, GROUPS = datasets.sixty_cities(), datasets.five_groups()
LINE = [0, 4, 10]
STATES = {
    2: ([2, 10], [[1, 0], [0.96, 0.04], [0, 1]]),
    0.01: ([4.66, 4.67], [[0.5, 0.5]] * 3),
    0.1: ([2.5, 8], [[0.99, 0.01], [0.7, 0.3], [0.02, 0.98]]),
}
PLAYERS = {
    "loop": lambda: viz.play_loop(GROUPS, GROUPS[:5]),
    "seeding": lambda: viz.play_seeding(GROUPS, 5),
    "split and merge": lambda: viz.play_split_merge(GROUPS, GROUPS[:5]),
    "bisect": lambda: viz.play_bisect(GROUPS, km.bisect(GROUPS, 5)),
    "p": viz.p_slider,
    "playground": viz.playground,
    "stiffness": lambda: viz.stiffness_slider(LINE, STATES),
}


def unpacked(player, key="labels"):
    """Each frame's full list, from the changes that the frames hold."""
    values, lists = np.full(len(player.data["points"]), -1 if key == "labels" else 0), []
    for frame in player.data["frames"]:
        changes = frame[key] or []
        values[np.cumsum(changes[::2], dtype=int)] = changes[1::2]
        lists.append(values.copy())
    return lists


def column(player, key):
    return [frame[key] for frame in player.data["frames"]]


def same_groups(a, b):
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


@pytest.mark.parametrize("name", PLAYERS)
def test_a_player_displays_one_small_bundle_that_never_varies(name):
    figures = plt.get_fignums()
    bundle, _ = DisplayFormatter().format(PLAYERS[name]())
    assert set(bundle) == {"text/html", "image/png", "text/plain"}
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert len(bundle["text/html"].encode()) < 80_000
    again = PLAYERS[name]()
    assert (bundle["text/html"], bundle["text/plain"]) == (again.html(), repr(again))
    assert plt.get_fignums() == figures


def test_the_loop_by_hand():
    player = viz.play_loop([0, 2, 10, 12], [0, 2])
    assert column(player, "title") == [
        "Start.",
        "Assign.",
        "Update.",
        "Assign.",
        "Update.",
        "Done.",
    ]
    assert column(player, "cost") == [None, 164, 56, 24, 4, 4]
    assert [labels.tolist() for labels in unpacked(player)[1:4]] == [
        [0, 1, 1, 1],
        [0, 1, 1, 1],
        [0, 0, 1, 1],
    ]
    assert (
        column(player, "text")[3]
        == "1 point switched to a nearer center (ringed). The cost falls by 32, to 24."
    )


@pytest.mark.parametrize(
    "metric", [km.Minkowski(p) for p in (1, 2, 3, np.inf)] + [km.Cosine(), km.TotalDistance()]
)
def test_labels_and_centers_change_in_turn_as_in_the_library(metric):
    weights = np.arange(60) % 3
    player = viz.play_loop(CITIES, CITIES[1:5], metric=metric, weights=weights)
    states = list(km.lloyd_steps(CITIES, CITIES[1:5], metric=metric, weights=weights))
    labels, centers, costs = unpacked(player), column(player, "centers"), column(player, "cost")
    np.testing.assert_array_equal(labels[1::2], [state.labels[weights > 0] for state in states])
    np.testing.assert_allclose(costs[1::2], [state.cost for state in states])
    np.testing.assert_array_equal(labels[2::2], labels[1:-1:2])
    assert centers[2::2] == centers[3::2]
    assert all(new <= old * (1 + 1e-9) for old, new in pairwise(costs[1:]))


def test_a_far_center_is_refilled_and_does_not_squash_the_picture():
    player = viz.play_loop([0, 1, 10, 11], [0, 10, 1000])
    assert "1 center had no points" in column(player, "text")[1]
    assert "at its edge" in player.data["note"]
    assert np.ptp(player.data["points"], axis=0)[0] > 8000


def test_a_long_run_on_many_points_is_cut_short_and_says_so():
    X = np.random.default_rng(0).normal(size=(6000, 2))
    player, result = viz.play_loop(X, X[:12]), km.lloyd(X, X[:12])
    assert f"We skip {result.n_iter - 40} updates" in column(player, "text")[-1]
    assert column(player, "cost")[-1] == pytest.approx(result.cost)
    assert "2,000 of 6,000 points" in player.data["note"]
    assert len(player.html()) < 120_000


@pytest.mark.parametrize("seed", range(3))
def test_seeding_shows_the_chances_of_k_means_plus_plus(seed):
    player = viz.play_seeding(CITIES, 4, seed=seed)
    centers = km.kmeans_plus_plus(CITIES, 4, seed=seed)
    for count in (1, 2, 3):
        squares = ((CITIES[:, None] - centers[:count]) ** 2).sum(axis=2)
        chances, areas = (
            squares.min(axis=1) / squares.min(axis=1).sum(),
            unpacked(player, "sizes")[count] ** 2,
        )
        np.testing.assert_allclose(areas / areas.sum(), chances, atol=1e-4)
        np.testing.assert_array_equal(unpacked(player)[count], squares.argmin(axis=1))
        drawn = CITIES.tolist().index(centers[count].tolist())
        assert f"{100 * chances[drawn]:.3g}%" in column(player, "text")[count + 1]


@pytest.mark.parametrize("merge", ["cheapest", "nearest"])
def test_split_merge_shows_every_attempt_and_keeps_the_colors(merge):
    X = datasets.grid_groups(2, 3)
    start = X[X[:, 0].argsort()[:6]]
    player = viz.play_split_merge(X, start, merge=merge)
    attempts, labels = list(km.split_merge_steps(X, start, merge=merge)), unpacked(player)
    assert {attempt.kept for attempt in attempts} == {True, False}
    assert column(player, "title")[4::4] == ["Kept." if a.kept else "Dropped." for a in attempts]
    for i, attempt in enumerate(attempts):
        stages = labels[4 * i : 4 * i + 4]
        assert all(same_groups(a, b.labels) for a, b in zip(stages, attempt[:4], strict=True))
        before, split, merged, _ = stages
        halves, union = column(player, "focus")[4 * i + 1 : 4 * i + 3]
        assert np.isin(split[before != split], halves).all()
        assert (merged[split != merged] == union).all()
    assert column(player, "cost")[-1] == pytest.approx(km.split_merge(X, start, merge=merge).cost)


def test_a_clicker_visits_the_first_attempt_and_the_kept_ones():
    player = viz.play_split_merge(CITIES, CITIES[:10])
    attempts = list(km.split_merge_steps(CITIES, CITIES[:10]))
    kept = [number for number, attempt in enumerate(attempts[:16], 1) if attempt.kept]
    titles = [column(player, "title")[stop] for stop in player.data["stops"]]
    assert titles[1::4] == [*(f"Attempt {n}: split." for n in sorted({1, *kept})), "Done."]


def test_many_attempts_end_on_the_librarys_result():
    X = datasets.grid_groups(4, 5, 5)
    player = viz.play_split_merge(X, X[:20])
    assert "We skip" in column(player, "text")[-1]
    assert same_groups(unpacked(player)[-1], km.split_merge(X, X[:20]).labels)


def test_bisecting_shows_the_trees_groups_and_then_the_nearest_centers():
    X = [0, 1, 4, 6, 11]
    player = viz.play_bisect(X, km.bisect(X, 3))
    assert column(player, "cost")[-2:] == pytest.approx([8.67, 7.22], abs=0.005)
    assert "1 point switched" in column(player, "text")[-1]
    tree = player.data["tree"]
    assert [(node["size"], node["parent"], node["born"]) for node in tree] == [
        (5, -1, 0), (3, 0, 1), (2, 0, 1), (1, 2, 2), (1, 2, 2),
    ]  # fmt: skip
    assert [tree[leaf]["finalSize"] for leaf in (1, 3, 4)] in ([2, 2, 1], [2, 1, 2])


def test_the_still_of_a_bisection_has_as_many_points_as_its_tree_counts():
    X = [0, 1, 4, 6, 11]
    viz.play_bisect(X, km.bisect(X, 3)).draw_still()
    points, tree = plt.gcf().axes
    plt.close()
    drawn = [len(cluster.get_offsets()) for cluster in points.collections[:3]]
    assert sorted(drawn) == sorted(int(tick.get_text()) for tick in tree.get_xticklabels())


def test_the_playground_compares_with_the_best_known():
    three, cities, *_ = viz.playground().data["sets"]
    assert (three["X"], len(three["start"])) == (datasets.three_groups().tolist(), 3)
    assert cities["best"] == pytest.approx(156_486.97, abs=0.005)


def test_the_stiffness_slider_shows_the_states_that_it_is_given_in_order():
    player = viz.stiffness_slider(LINE, STATES, follow=1)
    assert column(player, "stiffness") == [0.01, 0.1, 2]
    assert column(player, "owners") == [[[50, 50]] * 3, [0, [70, 30], 1], [0, 0, 1]]
    assert column(player, "followed") == [[0.5, 0.5], [0.7, 0.3], [0.96, 0.04]]
    assert column(player, "text")[:2] == [
        "Shared points: 3 of 3. The ringed point: 50%, 50%. The 2 centers stand in 1 place.",
        "Shared points: 1 of 3. The ringed point: 70%, 30%.",
    ]
    across = np.array(player.data["points"])[:, 0]
    centers = np.array(column(player, "centers")[1])[:, 0]
    np.testing.assert_allclose(np.interp(centers, across, LINE), [2.5, 8], atol=0.01)
    assert player.data["ringed"][0] == across[1]


def test_the_stiffness_slider_draws_a_sample_and_counts_every_point():
    X = np.random.default_rng(0).normal(size=(3000, 3))
    labels = (X[:, 0] > 0).astype(int)
    states = {1: (X[:2], np.full((3000, 2), 0.5)), 9: (X[:2], np.eye(2)[labels])}
    player = viz.stiffness_slider(X, states, follow=2999)
    assert "3,000 of 3,000" in column(player, "text")[0]
    assert len(column(player, "owners")[1]) == len(player.data["points"]) == 2000
    assert player.png().startswith(b"\x89PNG")


def test_more_columns_are_projected_without_distortion_where_that_is_possible():
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(5, 2))).Q.T
    flat, wide = (viz.play_seeding(X, 2) for X in (CITIES, CITIES @ turn + 1e9))
    a, b = (np.linalg.norm(np.diff(p.data["points"], axis=0), axis=1) for p in (flat, wide))
    np.testing.assert_allclose(a / a.sum(), b / b.sum(), atol=1e-4)
    assert "5 columns" in wide.data["note"]
    assert wide.data["p"] is None


def test_a_large_offset_moves_into_the_name_of_the_axis():
    near, far = (viz.play_loop(X, X[:3]).data for X in (CITIES, CITIES + 1.7e12))
    np.testing.assert_allclose(near["points"], far["points"], atol=1)
    assert far["axes"]["names"][0] == "x \N{MINUS SIGN} 1,700,000,000,000"
    assert far["axes"]["ticks"] == near["axes"]["ticks"]


def test_places_on_the_globe_are_drawn_with_north_up():
    data = viz.play_loop([[0, 0], [50, 0]], [[9, 0]], metric=km.GreatCircle()).data
    (x0, y0), (x1, y1) = data["points"]
    assert (x0 == x1, y0 < y1, data["axes"]["names"]) == (True, True, ("longitude", "latitude"))


@pytest.mark.parametrize(
    ("X", "k"),
    [([[3, 4, 5]], 1), ([7, 7], 1), ([[0, 0], [0, 1], [0, 5]], 3), (CITIES * 1e-90, 2)],
    ids=["one row", "one value", "k = n", "tiny"],
)
def test_edge_cases_give_both_forms(X, k):
    for player in (
        viz.play_loop(X, X[:k]),
        viz.play_seeding(X, k),
        viz.play_split_merge(X, X[:k]),
        viz.play_bisect(X, km.bisect(X, k)),
    ):
        assert column(player, "cost")[-1] >= 0
        points = np.array(player.data["points"])
        assert ((points > 0) & (points < player.data["axes"]["size"])).all()
        assert set(player._repr_mimebundle_()) == {"text/html", "image/png"}


def test_column_names_stay_text():
    names = ["</script><b>x", "<!--<script> $\\oops{$"]
    player = viz.play_loop(pd.DataFrame(CITIES, columns=names), CITIES[:2])
    page = BeautifulSoup(player.html(), "html.parser")
    assert [tag.name for tag in page.find_all()] == ["div", "style", "script"]
    assert json.dumps(names[0]).replace("<", "\\u003c") in page.script.text
    assert player.png().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: viz.play_loop(CITIES, CITIES[:51]), "at most 50 clusters, not 51"),
        (lambda: viz.play_seeding(CITIES, 51), "at most 50"),
        (lambda: viz.play_split_merge(CITIES, CITIES[:51]), "at most 50"),
        (lambda: viz.play_split_merge(CITIES, CITIES[:3], merge="any"), "merge must be"),
        (lambda: viz.play_seeding([1, 1, 1], 2), "only 1 distinct"),
        (lambda: viz.play_loop([1, np.nan], [1]), "missing value"),
        (lambda: viz.play_bisect(CITIES, km.lloyd(CITIES, CITIES[:2])), "from km.bisect"),
        (lambda: viz.play_bisect(CITIES[::-1], km.bisect(CITIES, 2)), "not the data"),
        (lambda: viz.p_slider([1, 2, 3]), "two columns"),
        (lambda: viz.p_slider(CITIES), "at most 10 rows"),
        (lambda: viz.stiffness_slider(LINE, list(STATES.values())), "must be a dict"),
        (lambda: viz.stiffness_slider(LINE, {2: STATES[2]}), "two or more"),
        (lambda: viz.stiffness_slider(LINE, STATES | {0: STATES[2]}), "stiffness of 0"),
        (lambda: viz.stiffness_slider(LINE, STATES | {np.inf: STATES[2]}), "must be finite"),
        (lambda: viz.stiffness_slider(LINE, STATES | {5: ([1], [1, 1, 1])}), "1 and 2 centers"),
        (lambda: viz.stiffness_slider(LINE[:2], STATES), "each of 2 points"),
        (lambda: viz.stiffness_slider(LINE, STATES, follow=3), "X has 3 rows"),
    ],
)
def test_refusals_name_the_cause(call, reason):
    with pytest.raises((TypeError, ValueError), match=reason):
        call()
