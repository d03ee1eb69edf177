"""The players in a browser: on a bare page, in the built site, and in JupyterLab."""

import os
import re
import secrets
import socket
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from matplotlib.path import Path as Polygon
from playwright.sync_api import expect
from scipy.special import softmax

import kmeans_lib as km
from kmeans_lib import datasets, viz
from kmeans_lib.viz.players.player import WEB
from kmeans_lib.viz.style import COLORS

CITIES, THREE = datasets.sixty_cities(), datasets.three_groups()
PHONE = {"width": 390, "height": 800}
DARK_GROUND = "rgb(27, 31, 36)"
MIDDLES = np.array([[2, 5], [11, 7.5], [11, 2.5]])
SOFT = {
    beta: (MIDDLES, softmax(-beta * ((THREE[:, None] - MIDDLES) ** 2).sum(axis=2), axis=1))
    for beta in (0.003, 0.01, 0.03, 0.1, 10)
}


@pytest.fixture(scope="module")
def players():
    return [
        viz.play_loop(CITIES, CITIES[:10]),
        viz.play_seeding(CITIES, 4),
        viz.play_split_merge(THREE, [[2, 7], [2, 3], [9, 5]]),
        viz.play_bisect(CITIES, km.bisect(CITIES, 6)),
        viz.p_slider(),
        viz.playground(),
        viz.stiffness_slider(THREE, SOFT),
    ]


@pytest.fixture
def show(new_page, tmp_path):
    """Open players from a file. An error, or a request for anything else, fails the test."""
    faults, file = [], tmp_path / "players.html"

    def open_players(*players, theme="light", **options):
        body = "".join(player.html() for player in players)
        head = '<meta charset="utf-8"><title>Players</title>'
        file.write_text(
            f'<!doctype html><html lang="en" data-theme="{theme}">{head}{body}', "utf-8"
        )
        page = new_page(**{"reduced_motion": "reduce"} | options)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: faults.append(line.text))
        page.on("request", lambda asked: asked.url == file.as_uri() or faults.append(asked.url))
        page.clock.install()
        page.goto(file.as_uri())
        return page

    yield open_players
    assert faults == []


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def status(within):
    return within.get_by_role("status")


def middle(element):
    box = element.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def said(frame):
    return f"{frame['title']} {frame['text']}"


def test_the_loop_in_javascript_is_the_librarys(page):
    page.add_script_tag(path=WEB / "lloyd.js")
    rng, cases = np.random.default_rng(0), []
    for data in viz.playground().data["sets"]:
        X, k = np.array(data["X"]), len(data["start"])
        cases += [(X, km.random_box(X, k, seed=seed)) for seed in range(8)]
        cases += [(X, np.array(data["start"])), (X, X[[0] * k]), (X, X[:k] + 1e4)]
    # On a small lattice, distances tie and centers coincide.
    lattice = np.argwhere(np.ones((5, 4)))
    cases += [(rng.permutation(lattice), rng.integers(-2, 7, (5, 2))) for _ in range(100)]
    # The middle cluster loses both of its points after the first update.
    cases += [(np.outer([29, 40, 80, 91], [1, 0]), np.outer([0, 60, 120], [1, 0]))]
    later_refills = 0
    for X, start in cases:
        run = page.evaluate(
            "([X, start]) => [...halfSteps(X, start)]", [X.tolist(), start.tolist()]
        )
        states = list(km.lloyd_steps(X, start))
        for ours, theirs in zip(run[::2], states, strict=True):
            assert ours["labels"] == theirs.labels.tolist()
            assert ours["centers"] == theirs.centers.tolist()
            assert ours["cost"] == pytest.approx(theirs.cost, rel=1e-12)
            assert ours["converged"] == theirs.converged
        later_refills += any(step["refills"] for step in run[2::2])
    assert later_refills > 0


@pytest.mark.parametrize("p", [1, 1.5, 2, 4, np.inf])
@pytest.mark.parametrize(
    "centers", [CITIES[:6], [[1, 1], [3, 3], [3, 1], [0, 4]]], ids=["cities", "ties"]
)
def test_the_cells_hold_the_places_nearest_to_each_center(show, centers, p):
    slider = viz.p_slider(centers)
    page = show(slider)
    page.get_by_role("slider").fill(str([float(f["p"]) for f in slider.data["frames"]].index(p)))
    picture = page.get_by_role("img", name="The cells")
    box = picture.locator(".box").evaluate("e => ['x', 'y', 'width'].map(key => e.getBBox()[key])")
    # Fractions of a power of two keep the library's ties exact.
    places = np.random.default_rng(0).integers(1, 2**12, (400, 2)) / 2**12
    low, high = np.min(centers, axis=0), np.max(centers, axis=0)
    X = low + places * (high - low)
    drawn = np.array(slider.data["centers"])
    spots = drawn.min(axis=0) + places * np.ptp(drawn, axis=0)
    pixels = box[:2] + box[2] * ([0, 1] + spots * [1, -1] / 10_000)
    owners = picture.locator(".cells path").evaluate_all(
        "(cells, all) => all.map(at => cells.findIndex(c => c.isPointInFill(new DOMPoint(...at))))",
        pixels.tolist(),
    )
    truth = km.assign(centers, centers, metric=km.Minkowski(p)).predict(X)
    assert np.count_nonzero(truth != owners) <= 2  # Outlines are true to a fraction of a pixel.


def test_each_frame_shows_its_sentence_points_and_centers(show, players):
    for player in players[:4]:
        page = show(player)
        for i, frame in enumerate(player.data["frames"]):
            page.get_by_role("slider").fill(str(i))
            expect(status(page)).to_have_text(said(frame))
            expect(page.locator(".centers path")).to_have_count(len(frame["centers"]))
        expect(button(page, "Forward")).to_be_disabled()


def test_points_take_the_librarys_labels_and_the_tree_grows(show, players):
    page, result = show(players[3]), km.bisect(CITIES, 6)
    for k in (6, 2, 4):
        page.get_by_role("slider").fill(str(k - 1))
        sizes = sorted(len(leaf.rows) for leaf in result.at(k).leaves)
        assert sorted(map(int, page.locator(".leaf text").all_text_contents())) == sizes
        shapes = page.locator(".points path:not(.rings)").evaluate_all(
            "paths => paths.map(path => path.getAttribute('d').split('M').length - 1)"
        )
        assert sorted(shapes) == sizes


def test_the_last_frame_of_the_tree_counts_the_points_by_nearest_center(show, players):
    page, result = show(players[3]), km.bisect(CITIES, 6)
    page.get_by_role("slider").press("End")
    nearest = np.linalg.norm(CITIES[:, None] - result.centers, axis=2).argmin(axis=1)
    assert np.bincount(nearest).tolist() != [len(leaf.rows) for leaf in result.leaves]
    counts = page.locator(".leaf").evaluate_all(
        "all => all.map(g => [g.firstChild.style.getPropertyValue('--hue'), +g.textContent])"
    )
    assert dict(counts) == dict(zip(COLORS, np.bincount(nearest), strict=False))


@pytest.mark.parametrize("scale", [1e-6, 1, 1e9])
def test_the_curve_of_split_and_merge_fills_its_height(show, scale):
    page = show(viz.play_split_merge(scale * CITIES, scale * CITIES[:10]))
    chart = page.get_by_role("img", name="The cost against")
    heights = [part.bounding_box()["height"] for part in (chart.locator(".future"), chart)]
    assert heights[0] > 0.6 * heights[1]
    ticks = chart.locator(".grid + text").all_text_contents()
    assert len(set(ticks)) == len(ticks) >= 2


@pytest.mark.parametrize("gap", [0, 1e-12, 1e-7, 1e-3, 1, 20])
def test_centers_on_one_spot_or_close_together_have_true_cells(page, gap):
    page.add_script_tag(path=WEB / "cells.js")
    rng = np.random.default_rng(0)
    places = rng.uniform(0, 10_000, (3000, 2))
    for _ in range(10):
        spot, rival, way = *rng.uniform(0, 10_000, (2, 2)), rng.normal(size=2)
        centers = np.array([spot, spot + gap * way, rival])
        outlines = page.evaluate(
            "all => all.map((_, j) => cellOutline(all, j, 2, [1e4, 1e4]))", centers.tolist()
        )
        covered = np.array([Polygon(outline).contains_points(places) for outline in outlines])
        # Between these two the border is too fine to draw, and the first has the whole cell.
        centers[1] = spot if gap < 1e-5 else centers[1]
        nearest = np.linalg.norm(places[:, None] - centers, axis=2).argmin(axis=1)
        assert np.count_nonzero(covered != (nearest == np.arange(3)[:, None])) <= 6


def test_the_keyboard_takes_the_stiffness_through_its_states(show, players):
    page = show(players[6], viewport=PHONE)
    page.get_by_role("slider").press("Home")
    for frame, (_, parts) in zip(players[6].data["frames"], SOFT.values(), strict=True):
        expect(status(page)).to_have_text(said(frame))
        shared = parts.max(axis=1) < 0.95
        expect(page.locator(".whole")).to_have_count(int(np.sum(~shared)))
        expect(page.locator(".slice")).to_have_count(int(np.sum(parts[shared] > 0.005)))
        page.keyboard.press("ArrowRight")
    expect(button(page, "Forward")).to_be_disabled()


def test_slices_and_the_chart_show_the_responsibilities(show):
    parts = [[1, 0, 0], [0.1, 0.65, 0.25], [0, 0, 1]]
    states = {1: (MIDDLES, parts), 2: (MIDDLES, np.eye(3))}
    page = show(viz.stiffness_slider(MIDDLES, states, follow=1))
    covered = page.locator(".slice").evaluate_all(
        """slices => slices.map(slice => {
            const {x, y} = slice.getPointAtLength(0);
            const turns = Array.from({length: 100}, (_, i) => (i + 0.5) * Math.PI / 50);
            const around = turns.map(t => new DOMPoint(x + 4 * Math.sin(t), y + 4 * Math.cos(t)));
            return around.filter(point => slice.isPointInFill(point)).length;
        })"""
    )
    assert covered == [10, 65, 25]
    bottom, _, top = (middle(rule)[1] for rule in page.locator(".grid").all())
    heights = [(bottom - middle(dot)[1]) / (bottom - top) for dot in page.locator(".now").all()]
    np.testing.assert_allclose(heights, parts[1], atol=0.02)


def test_twins_answer_to_mouse_touch_and_keyboard_each_for_itself(show, players):
    page, frames = show(players[0], players[0], has_touch=True), players[0].data["frames"]
    first, second = page.locator(".kmeans-player").all()
    button(second, "Forward").click()
    button(second, "Forward").tap()
    page.keyboard.press("Enter")
    expect(status(second)).to_have_text(said(frames[3]))
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(status(second)).to_have_text(said(frames[4]))
    button(second, "Back").click()
    expect(status(second)).to_have_text(said(frames[3]))
    expect(status(first)).to_have_text(said(frames[0]))


def test_play_pauses_stops_at_the_end_and_starts_over(show, players):
    page = show(players[0])
    page.clock.pause_at("2100-01-01")
    slider = page.get_by_role("slider")
    button(page, "Play").click()
    page.clock.run_for(1000)
    button(page, "Pause").click()
    page.clock.run_for(5000)
    expect(slider).to_have_value("2")
    button(page, "Play").click()
    page.clock.run_for(60_000)
    expect(status(page)).to_contain_text("Done.")
    button(page, "Play").click()
    expect(slider).to_have_value("0")


def drag_by_mouse(page, handle, shift):
    start = middle(handle)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*(start + shift), steps=3)
    page.mouse.up()


def drag_by_touch(page, handle, shift):
    start, session = middle(handle), page.context.new_cdp_session(page)
    for kind, part in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)]:
        x, y = start + part * shift
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def drag_by_keyboard(page, handle, shift):
    goal = middle(handle) + shift
    for axis, keys in enumerate([("ArrowLeft", "ArrowRight"), ("ArrowUp", "ArrowDown")]):
        for _ in range(50):
            if abs(gap := (goal - middle(handle))[axis]) > 4:
                handle.press(keys[int(gap > 0)])


@pytest.mark.parametrize("drag", [drag_by_mouse, drag_by_touch, drag_by_keyboard])
def test_a_reader_can_trap_the_loop(show, players, drag):
    page = show(players[5], players[0], viewport=PHONE, has_touch=True)
    playground = page.locator(".kmeans-player").first
    button(playground, "Run").click()
    page.clock.run_for(60_000)
    expect(status(playground)).to_contain_text(
        "Best known. No label changes, so the loop stops at a cost of 206."
    )
    button(playground, "Reset").click()
    handle, shift = playground.get_by_role("button", name="Center 2"), np.array([-95, 25])
    goal = middle(handle) + shift
    drag(page, handle, shift)
    np.testing.assert_allclose(middle(handle), goal, atol=4)
    np.testing.assert_allclose(middle(playground.locator(".centers path").nth(1)), goal, atol=5)
    button(playground, "Run").click()
    page.clock.run_for(60_000)
    expect(status(playground)).to_contain_text("Trapped.")


def test_centers_that_are_dragged_onto_one_spot_share_one_cell_and_part_again(show, players):
    page = show(players[5])
    first, *others = page.locator(".handle").all()
    for handle, miss in zip(others, ([0.4, 0], [-0.3, 0.6]), strict=True):
        drag_by_mouse(page, handle, middle(first) - middle(handle) + miss)
    widths = page.locator(".cells path").evaluate_all("all => all.map(c => c.getBBox().width)")
    assert widths == pytest.approx([page.locator(".box").evaluate("e => e.getBBox().width"), 0, 0])
    button(page, "Step").click()
    expect(status(page)).to_contain_text("2 centers had no points")


def test_the_playground_changes_data_steps_and_starts_at_random(show, players):
    page = show(players[5])
    page.get_by_label("Data").select_option("The sixty cities, k = 10")
    for state in km.lloyd_steps(CITIES, CITIES[:10]):
        button(page, "Step").click()
        expect(status(page)).to_contain_text(f"{state.cost:,.0f}")
        if not state.converged:
            button(page, "Step").click()
            expect(status(page)).to_contain_text("Update.")
    expect(status(page)).to_contain_text("5.34% above the best known, 156,487")
    button(page, "Random start").click()
    expect(status(page)).to_contain_text("Your start.")
    names = page.locator(".handle").evaluate_all("all => all.map(one => one.ariaLabel)")
    places = [name.split(" at ")[1].split(". ")[0] for name in names]
    cities = [f"{x:.1f}, {y:.1f}" for x, y in CITIES]
    assert len(set(places) & set(cities)) == 10
    assert places != cities[:10]


def test_a_run_that_all_but_reaches_the_best_is_not_called_trapped(show, players):
    stripes = players[5].data["sets"][4]
    cost = km.lloyd(stripes["X"], stripes["start"]).cost
    page = show(players[5])
    page.get_by_label("Data").select_option("Long stripes, k = 3")
    button(page, "Run").click()
    page.clock.run_for(60_000)
    expect(status(page)).to_have_text(
        f"Nearly the best. No label changes, so the loop stops at a cost of {cost:.1f}, "
        f"less than 1% above the best known, {stripes['best']:.1f}."
    )


@pytest.mark.parametrize(
    ("cost", "best", "title", "numbers"),
    [
        (958.239, 958.18, "Nearly the best.", ["958.24", "1%", "958.18"]),
        (156_487.01, 156_486.97, "Nearly the best.", ["156,487.01", "1%", "156,486.97"]),
        (958.17, 958.18, "A record.", ["958.17", "958.18"]),
        (958.18 + 1e-10, 958.18, "Best known.", ["958.2"]),
        (970, 958.18, "Trapped.", ["970", "1.23%", "958.2"]),
    ],
)
def test_a_verdict_has_the_digits_that_tell_its_costs_apart(page, cost, best, title, numbers):
    page.add_script_tag(path=WEB / "playground.js")
    verdict = page.evaluate("costs => verdict(...costs, 1e-9)", [cost, best])
    assert (verdict["title"], re.findall(r"\d(?:[\d,.]*\d)?%?", verdict["text"])) == (
        title,
        numbers,
    )


@pytest.mark.parametrize(
    ("theme", "ground"), [("light", "rgb(255, 255, 255)"), ("dark", DARK_GROUND)]
)
def test_all_fit_a_phone_and_pass_axe(show, players, theme, ground):
    page = show(*players, theme=theme, viewport=PHONE)
    for slider in page.get_by_role("slider").all():
        slider.fill("4")
    page.get_by_label("Data").select_option(index=1)
    button(page, "Run").click()
    page.clock.run_for(60_000)
    expect(page.locator(".player").first).to_have_css("background-color", ground)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    findings = Axe().run(page).response["violations"]
    assert [f["id"] for f in findings if f["impact"] in ("serious", "critical")] == []


def test_a_picture_is_redrawn_for_a_new_width(show, players):
    page = show(players[0], viewport=PHONE)
    page.set_viewport_size({"width": 900, "height": 800})
    page.wait_for_function(
        "e => Math.abs(e.viewBox.baseVal.width - e.clientWidth) < 1",
        arg=page.get_by_role("img").first.element_handle(),
    )


@pytest.mark.parametrize(("wish", "duration"), [("reduce", "0s"), ("no-preference", "0.4s")])
def test_centers_glide_only_for_those_who_accept_motion(show, players, wish, duration):
    page = show(players[0], reduced_motion=wish)
    expect(page.locator(".centers path").first).to_have_css("transition-duration", duration)


def test_column_names_are_shown_as_text(show):
    names = ["</script><b>a & b</b>", "<!--<script> größe $x$"]
    page = show(viz.play_loop(pd.DataFrame(CITIES, columns=names), CITIES[:2]))
    assert page.locator(".axes .name").all_text_contents() == names


def test_every_player_in_the_site_works_from_files(site, page):
    pages = [p for p in site.glob("book/*.html") if 'class="kmeans-player"' in p.read_text("utf-8")]
    assert {"index.html", "05-local-minima.html"} <= {path.name for path in pages}
    for path in pages:
        page.goto(path.as_uri())
        for player in page.locator(".kmeans-player").all():
            before = status(player).inner_text()
            button(player, "Forward").or_(button(player, "Step")).press("Enter")
            page.keyboard.press("ArrowRight")
            expect(status(player)).not_to_have_text(before)
        expect(page).to_have_url(path.as_uri())


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook of players, in a JupyterLab with settings of its own."""
    sources = [
        "from kmeans_lib import viz\nviz.play_loop([0, 2, 10, 12], [0, 2])",
        "viz.playground()",
        "viz.clusters([[0, 0], [1, 1]]);",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "players.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port, token = probe.getsockname()[1], secrets.token_hex()
    options = (
        f"--no-browser --allow-root --ip=127.0.0.1 --port={port} --port-retries=0 "
        "--expose-app-in-browser --LabApp.news_url=None --LabApp.extension_manager=readonly "
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
    )
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA")}
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options.split()],
        cwd=tmp_path,
        env=os.environ | folders | {"JUPYTER_TOKEN": token},
        stderr=subprocess.PIPE,
    ) as server:
        assert any(b"is running at" in line for line in server.stderr)
        yield f"http://127.0.0.1:{port}/lab/tree/players.ipynb?token={token}"
        server.terminate()
        server.communicate()


def test_players_work_in_jupyterlab(lab, new_page):
    page = new_page(viewport={"width": 1300, "height": 1900})
    page.goto(lab)
    page.get_by_text("| Idle").wait_for(timeout=90_000)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    loop, playground = (page.locator(".kmeans-player").nth(i) for i in (0, 1))
    button(loop, "Forward").click()
    page.keyboard.press("Enter")
    expect(status(loop)).to_contain_text("Update.")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowUp")  # JupyterLab's own key for the cell above.
    expect(status(loop)).to_contain_text("1 point switched")
    handle = playground.get_by_role("button", name="Center 2")
    drag_by_mouse(page, handle, np.array([-130, 35]))
    before = middle(handle)
    page.keyboard.press("ArrowDown")
    assert middle(handle)[1] > before[1]
    button(playground, "Run").click()
    expect(status(playground)).to_contain_text("Trapped.", timeout=30_000)
    page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
    )
    expect(loop.locator(".player")).to_have_css("background-color", DARK_GROUND)
    # No still shows beside its player, and later figures appear as usual.
    expect(page.locator(".jp-OutputArea-output")).to_have_count(3)
    expect(page.locator(".jp-OutputArea-output img")).to_have_count(1)
