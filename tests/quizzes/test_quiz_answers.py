"""Compute the right answers of the quizzes, and the mistakes that lead to the wrong ones."""

import re
from itertools import product
from math import ceil, comb, log, log2

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, cosine
from scipy.stats import zscore
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import kmeans_lib as km
from tests.quiz_bank import QUESTIONS

BY_TITLE = {question.title_raw: question for question in QUESTIONS}
NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:/\d+)?")


def numbers(text):
    """The numbers in a text, each with half a unit of its last digit."""
    for found in NUMBER.findall(text.replace("\N{MINUS SIGN}", "-")):
        top, _, bottom = found.replace(",", "").partition("/")
        slack = 1e-9 if bottom else 0.5 * 10.0 ** -len(top.partition(".")[2])
        yield float(top) / float(bottom or 1), slack


def values(text):
    return [value for value, _ in numbers(text)]


def states(text, value):
    return any(abs(value - number) < slack for number, slack in numbers(text))


def right(title):
    [choice] = [choice for choice in BY_TITLE[title].choices if choice.correct]
    return choice


def offers(title, answer, *mistakes):
    """The right choice is the answer, and each mistake is one of the wrong choices."""
    assert states(right(title).choice_raw, answer)
    wrong = [choice.choice_raw for choice in BY_TITLE[title].choices if not choice.correct]
    assert [value for value in mistakes if not any(states(text, value) for text in wrong)] == []


def explains(title, *computed):
    text = " ".join(choice.feedback_raw for choice in BY_TITLE[title].choices)
    assert [value for value in computed if not states(text, value)] == []


def best(title, score, extreme=min, explained=True):
    """The right choice alone has the best score, and each explanation gives its own score."""
    scores = {choice: score(choice.choice_raw) for choice in BY_TITLE[title].choices}
    assert [c for c in scores if scores[c] == extreme(scores.values())] == [right(title)]
    if explained:
        assert [c.choice_raw for c in scores if not states(c.feedback_raw, scores[c])] == []


def sse(*clusters):
    return sum(np.var(cluster, axis=0).sum() * len(cluster) for cluster in clusters)


def rise(n_a, n_b, distance):
    return sse([0] * int(n_a) + [distance] * int(n_b))


def test_theory():
    trips = cdist([[0, 0], [6, 8]], [[3, 4]])
    offers("What the SSE adds up", (trips**2).sum(), trips.sum(), trips.sum() ** 2, 25)
    _, first, second, last = (s.centers.ravel() for s in km.lloyd_steps([0, 2, 4, 12], [0, 3]))
    assert values(right("One step").choice_raw) == list(first)
    assert (list(second), list(last)) == ([1, 8], [2, 12])
    cluster = np.array([-2, 2] * 5)
    assert sse(cluster) == 40
    offers("A center off the mean", ((cluster - 3) ** 2).sum(), 40 + 3**2, 40 + 10 * 3)


def test_distances():
    x = np.array([1, 2, 3, 4, 20])
    cost = {center: abs(x - center).sum() for center in np.arange(0, 21, 0.5)}
    offers("The center for Manhattan distance", min(cost, key=cost.get), x.mean(), (1 + 20) / 2)
    explains("The center for Manhattan distance", cost[3], cost[6], cost[10.5], cost[4] - cost[3])
    best("Nearest by cosine", lambda row: cosine([2, 1], values(row)))
    codes = np.array([0, 0, 0, 1, 2, 3, 3])
    best("The center of some codes", lambda c: (codes != values(c)).sum(), explained=False)
    offers("The center of some codes", 0, np.median(codes), codes.mean())


def test_loop():
    x = np.array([[0], [4], [20], [21]])
    best("An idle center", lambda c: cdist(x, [[0], [20], values(c)], "sqeuclidean").min(1).sum())
    squared = np.random.default_rng(0).random((100, 3))
    assert list(squared.argmin(axis=0)) == [column.argmin() for column in squared.T]
    X = squared.copy()
    centers = X[:3]
    centers[:] = X.mean(axis=0)
    assert (squared != X).any(axis=1).sum() == 3


def test_scikit_learn():
    def match(labels):
        return adjusted_rand_score([0, 0, 1, 1, 2, 2], values(labels))

    best("The same clustering", match, max, explained=False)
    a, b = np.array([[4, 4, 4], [1, 1, 8]])
    explains("Two yardsticks", a @ a, b @ b, a.sum(), b.sum())
    center = km.lloyd([0, 12], [0], weights=[1, 3]).centers.item()
    offers("A weighted center", center, 6, np.average([0, 12], weights=[1, 9]), 36 / 2)


def test_local_minima():
    x = np.array([0, 1, 2, 5])
    offers("The next draw", 25 / (x**2).sum(), 5 / x.sum(), 1 / 3, 1)
    few, many = (ceil(log(0.05) / log(1 - 0.5**regions)) for regions in (5, 10))
    offers("Twice the map", round(many, -3), few, 2 * few, 4 * few)
    assert states(BY_TITLE["What the guarantee covers"].question_raw, 8 * (log(10) + 2))


def test_split_and_merge():
    offers("The price of a merge", rise(6, 3, 4), 2 * 4, 4**2, 9 * 2**2)
    best("The cheapest pair", lambda pair: rise(*values(pair)))


def test_bisecting():
    best("Which cluster next?", lambda split: np.subtract(*values(split)), max)
    assert km.bisect([0, 2, 3, 5], 3).cost == pytest.approx(4 * sse([0], [2, 3], [5]))
    offers("How many splits for one point?", log2(1024), 1024 / 2, 1024 - 1)


def test_search():
    change = sse([-1, -1, -1], [3, 7]) - sse([-1, -1, -1, 3], [7])
    assert right("Moving to a farther center").choice_raw == f"It falls by {-change:.0f}."

    def gain_of_single_moves(case):
        n, k, d = map(int, values(case))
        X = np.random.default_rng(0).random((n, d))
        run = KMeans(k, init=X[:k], tol=0, max_iter=2000).fit(X)
        sizes, squared = np.bincount(run.labels_), run.transform(X) ** 2
        own = np.arange(n), run.labels_
        leaving = (squared * sizes / np.maximum(sizes - 1, 1))[own]
        joining = squared * sizes / (sizes + 1)
        joining[own] = np.inf
        return np.maximum(leaving - joining.min(axis=1), 0).sum() / run.inertia_

    best("Where single moves pay", gain_of_single_moves, max, explained=False)


def test_choosing_k():
    score = silhouette_samples(np.c_[[0, 2, 6, 8, 10]], [0, 0, 0, 1, 1])[2]
    offers("One point's silhouette", score, -score, (3 - 5) / 3, (3 - 10 / 3) / (10 / 3))


def test_maps():
    def hub(*longitudes):
        places = [[0, longitude] for longitude in longitudes]
        return km.lloyd(places, places[:1], metric=km.GreatCircle()).centers[0, 1]

    offers("Across the date line", hub(170, -160), np.mean([170, -160]), np.mean([170, 160]))
    arrows = np.angle(np.exp(1j * np.radians([0, 0, 0, 120])).sum(), deg=True)
    offers("The center along the equator", hub(0, 0, 0, 120), arrows, 0, 60)
    town, depots = np.array([60.0, 0]), np.array([[60.0, 3], [62, 0]])
    explains("East or north?", *km.GreatCircle().distance(town, depots))


def test_your_data():
    offers("A column's say", 100 * 10**2 / (10**2 + 1000**2), 100 * 10 / (10 + 1000), 50)
    assert values(right("Two new rows").choice_raw) == [(70 - 50) / 10, (90 - 50) / 10]
    kept = np.delete(np.arange(100), [10, 20])
    offers("Labels back into the file", (kept == np.arange(98)).sum())
    table = np.random.default_rng(0).normal(45, 12, (200, 4))
    table[:10, 0] = -999
    clusters = km.kmeans(zscore(table), 5, effort=0.1).clusters
    assert list(range(10)) in [list(rows) for rows in clusters]


def test_speed():
    explains("Where to spend the effort", 90 / 2 + 10, 90 + 10 / 100, 100 / 1.5, 100 * 0.9)
    assert values(right("Bounds after an update").choice_raw) == [4 + 1, 7 - 3]
    offers("A mean from two machines", np.mean([2] * 10 + [6] * 30), np.mean([2, 6]), 2 + 6)

    def shortcut_works(before=lambda x: x, after=lambda x: x):
        x, c = before(1.7e9 + np.c_[[0.0, 1, 10, 11]]), before(1.7e9 + np.array([0.5, 10.5]))
        return list(after(x**2 - 2 * x * c + c**2).argmin(axis=1)) == [0, 0, 1, 1]

    assert shortcut_works(before=lambda x: x - (1.7e9 + 5.5))
    assert not shortcut_works(before=lambda x: x / 1e9)
    assert not shortcut_works(after=abs)
    assert not shortcut_works(after=np.round)
    explains("An exact formula, and wrong labels", np.spacing(1.7e9**2))


def test_customers():
    best("Far apart in logarithms", lambda pair: np.ptp(np.log(values(pair))), max)
    gaps = [1 / np.std(np.arange(100) < percent) for percent in (1, 50, 90)]
    assert gaps[0] == max(gaps)
    explains("A standardized flag", *gaps)


def test_texts():
    def similarity(text):
        rows = CountVectorizer().fit_transform(["transfer from savings to checking", text])
        return 1 - cosine(*rows.toarray())

    best("Nearest as a bag of words", similarity, max)

    def tfidf(word):
        times = re.search(r"once|twice|three|four", word)[0]
        count = ["once", "twice", "three", "four"].index(times) + 1
        return count * TfidfTransformer().fit(np.c_[np.arange(999) < values(word)[0]]).idf_[0]

    best("The heaviest word", tfidf, max)


def test_compression():
    book = 16 * 12 * 8
    offers("Counting the bits", 1000 * log2(16) + book, 4000, 16_000 + book, 12 * 4000 + book)
    offers("A product of codebooks", len(set(product(range(10), repeat=3))), 3 * 10, 3**10)
    seen, new = np.random.default_rng(0).normal(size=(2, 500, 4))
    run = km.lloyd(seen, seen[:50])
    limit = np.percentile(run.point_costs, 95)
    assert (km.assign(new, run.centers).point_costs > limit).mean() > 0.1


def test_mixtures():
    bids = np.array([0.9, 0.1]) * [0.1, 0.3]
    offers("A responsibility", bids[1] / bids.sum(), bids[1], 0.3 / (0.1 + 0.3))


def test_relatives():
    for points in ([0, 6], [0] * 100 + [0.6] * 100):
        assert linkage(np.c_[points], "ward")[-1, 2] == pytest.approx(6)
        explains("Two merges at one height", sse(points), 0.6)
    line = [*range(101), 103]
    assert abs(min(range(1, 102), key=lambda cut: sse(line[:cut], line[cut:])) - 50) <= 1
    assert km.lloyd([0, 4, 7], [2, 7]).cost > sse([0], [4, 7])
    assert comb(499, 4) > 2e9
