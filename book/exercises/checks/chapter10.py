"""The checks of worksheet 10."""

import numpy as np

import kmeans_lib as km
from kmeans_lib.metrics.sphere import EARTH_RADIUS_KM, to_degrees, to_vectors
from kmeans_lib.support.arrays import Floats

from .kinds import Case, Function, Mistakes, Sheet, Value

SPHERE = km.GreatCircle()
ISLANDS = km.lloyd([[0, 170], [0, -170]], [[0, 170]], metric=SPHERE, weights=[1, 3])
TOWNS = np.array([[60.0, 0], [60, 180]])

TOO_HIGH = {"the dot product rounds to just above 1, which has no arccosine.": np.nan}
TOO_LOW = {"for opposite places the dot product can round to just below -1.": np.nan}


def trip(a: Floats, b: Floats, mistakes: Mistakes) -> Case:
    return Case({"a": a, "b": b}, SPHERE.distance(a, b), mistakes)


def draw_places(rng: np.random.Generator) -> Floats:
    return rng.uniform([-80, -180], [80, 180], (3, 2))


def draw_trip(rng: np.random.Generator) -> Case:
    a, b, _ = draw_places(rng)
    return trip(a, b, {})


def draw_middle(rng: np.random.Generator) -> Case:
    places = draw_places(rng)
    center = km.lloyd(to_vectors(places), [[1, 0, 0]], metric=km.Cosine()).centers
    return Case({"places": places}, to_degrees(center[0]))


def on_a_globe(place: Floats) -> Floats:
    """Make longitudes 180 and -180 one place, on a globe where a degree is just under 1."""
    return 40 * to_vectors(place)


def draw_towns(rng: np.random.Generator) -> Case:
    trips, populations = rng.uniform(0, 500, 6), rng.uniform(1, 100, 6)
    median = km.lloyd(trips, [0], metric=km.Minkowski(1), weights=populations).centers
    return Case({"trips": trips, "populations": populations}, median.item())


# Which latitudes round badly can depend on the machine, so we try them all.
MERIDIAN = np.column_stack([np.arange(90.0), np.zeros(90)])

CHECKS: Sheet = {
    "10.1": {
        "longitude": Value(
            ISLANDS.centers[0, 1],
            {
                "you averaged flat degrees, and went the long way around.": -85,
                "you gave both islands the same weight.": 180,
                "that is the right place. Give its usual name, between -180 and 180.": 185,
            },
        )
    },
    "10.2": {
        "angle": Value(
            np.degrees(SPHERE.distance(*TOWNS) / EARTH_RADIUS_KM),
            {"that is the trip due east, which is not the shortest.": 90},
        ),
        "latitude": Value(
            km.lloyd(TOWNS, [[70, 0]], metric=SPHERE).centers[0, 0],
            {"you averaged the latitudes. The shortest way runs nearer to the pole.": 60},
        ),
    },
    "10.3": {
        "distance": Function(
            [
                *(trip(place, place, TOO_HIGH) for place in MERIDIAN),
                *(trip(place, np.array([-place[0], 180]), TOO_LOW) for place in MERIDIAN),
            ],
            draw_trip,
        )
    },
    "10.4": {
        "middle": Function(
            [
                Case(
                    {"places": [[0, 179], [0, -179]]},
                    [0, 180],
                    {"a mean of longitudes, or arctan, lands on the opposite side.": [0, 0]},
                ),
                Case(
                    {"places": [[0, 1], [0, -1]]},
                    [0, 0],
                    {"there is still a seam, at longitude 0.": [0, 180]},
                ),
                Case(
                    {"places": [[60, 0], [60, 90]]},
                    [67.7923, 45],
                    {"it averages latitudes, or takes the mean arrow to have length 1.": [60, 45]},
                ),
            ],
            draw_middle,
            on_a_globe,
        )
    },
    "10.5": {
        "median_trip": Function(
            [
                Case(
                    {"trips": [50, 40, 10, 30, 20], "populations": [1, 8, 1, 1, 1]},
                    40,
                    {
                        "it counts towns, and not people.": 30,
                        "the trips are sorted, but the populations keep their old order.": 20,
                    },
                ),
                Case(
                    {"trips": [10, 20], "populations": [5, 5]},
                    10,
                    {"exactly half of the people is enough.": 20},
                ),
                Case(
                    {"trips": [10, 20], "populations": [1, 2]},
                    20,
                    {"half of an odd number of people must not be rounded down.": 10},
                ),
            ],
            draw_towns,
        )
    },
}
