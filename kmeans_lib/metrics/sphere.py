"""Distances and centers on the surface of the Earth."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from kmeans_lib.metrics.base import Metric, Shortcut
from kmeans_lib.metrics.minkowski import SSE
from kmeans_lib.support.arrays import SAME_PLACE, Floats

EARTH_RADIUS_KM = 6371.0088  # The mean radius of the WGS 84 ellipsoid.
LATITUDE = re.compile(r"(?<![a-z])lat(?![a-z])|latitud|breite|纬度|緯度|широта")
LONGITUDE = re.compile(r"(?<![a-z])(lon|long|lng)(?![a-z])|longitud|länge|经度|経度|долгота")


@dataclass(frozen=True)
class GreatCircle(Metric):
    """The shortest way over a spherical Earth, in km, between rows of (latitude, longitude).

    Both are in degrees. A point costs the square of its distance, and the center is the place
    on the sphere that minimizes the sum.

    Parameters
    ----------
    longitude_first
        Whether the rows, and so the centers, are (longitude, latitude). A DataFrame needs no
        telling if its columns have names such as "lon" and "lat".

    Examples
    --------
    >>> import kmeans_lib as km
    >>> across_the_date_line = [[0, 175], [0, -165]]
    >>> result = km.kmeans(across_the_date_line, 1, metric=km.GreatCircle())
    >>> print(f"longitude {result.centers[0, 1]:.0f}")
    longitude -175
    """

    longitude_first: bool = False

    def distance(self, a: Floats, b: Floats) -> Floats:
        u, v = self._vectors(a), self._vectors(b)
        return _kilometers(SSE.distance(u, v), SSE.distance(u, -v))

    def cost(self, distances: Floats) -> Floats:
        return distances**2

    def center(self, points: Floats, weights: Floats, start: Floats) -> Floats:
        vectors, shares = self._vectors(points), weights / weights.sum()
        center = _walk_downhill(vectors, shares, self._vectors(start))
        if np.einsum("ij,j->i", vectors, center).min() < 0:
            center = _lowest_hollow(vectors, shares, center)
        return self._unless_worse(self._places(center), start, points, weights)

    def _shortcut(self) -> Shortcut:
        return Shortcut(2, 2, self._vectors, self._places, _from_chords, _pulls)

    def _for_columns(self, names: list[str]) -> Metric:
        words = [re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower() for name in names]
        leaning = [bool(LONGITUDE.search(w)) - bool(LATITUDE.search(w)) for w in words]
        first, last = leaning[0], leaning[-1]
        return self if first == last else replace(self, longitude_first=first > last)

    def _check(self, points: Floats, name: str) -> None:
        if points.shape[1] != 2:
            raise ValueError(f"{name} must have two columns, latitude and longitude, in degrees.")
        latitudes, longitudes = self._turned(points).T
        for values, word, limit in (latitudes, "latitude", 90), (longitudes, "longitude", 360):
            row = abs(values).argmax()
            if abs(values[row]) > limit:
                raise ValueError(
                    f"{name} row {row} has {word} {values[row]:g}, outside -{limit} to {limit}: "
                    "give latitude first, then longitude, in degrees, or set longitude_first."
                )

    def _turned(self, places: Floats) -> Floats:
        return np.flip(places, axis=-1) if self.longitude_first else places

    def _vectors(self, places: Floats) -> Floats:
        return to_vectors(self._turned(places))

    def _places(self, vectors: Floats) -> Floats:
        return self._turned(to_degrees(vectors))


def to_vectors(places: Floats) -> Floats:
    """From (latitude, longitude) in degrees to (x, y, z) on the sphere of radius 1."""
    latitude, longitude = np.radians(places, dtype=float).T
    ring = np.cos(latitude)
    return np.array([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)]).T


def to_degrees(vectors: Floats) -> Floats:
    """From (x, y, z) to the (latitude, longitude) of the place that it points to."""
    x, y, z = np.asarray(vectors).T
    return np.asarray(np.degrees([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]).T)


def _kilometers(chords: Floats, to_opposite: Floats) -> Floats:
    # Unlike arccos, this keeps its digits for near neighbors and for opposite points.
    return np.where(chords < SAME_PLACE, 0, 2 * EARTH_RADIUS_KM * np.arctan2(chords, to_opposite))


def _from_chords(chords: Floats) -> Floats:
    return _kilometers(chords, np.sqrt(abs(4 - chords**2)))


def _pulls(chords: Floats) -> Floats:
    """Each angle over its sine: a far point pulls harder along the surface than through it."""
    sines = (chords / 2).clip(1e-8, 1 - 1e-8)  # Of half the angle.
    return np.asarray(np.arcsin(sines) / (sines * np.sqrt(1 - sines**2)))


def _walk_downhill(vectors: Floats, shares: Floats, center: Floats) -> Floats:
    """Draw a flat map true to distances from the center, move to the mean on it, and repeat."""
    for _ in range(500):
        gaps = vectors.T - center[:, None]
        drops = np.einsum("ji,j->i", gaps, center)
        headings = gaps - center[:, None] * drops
        sines = np.maximum(np.sqrt(np.einsum("ji,ji->i", headings, headings)), 1e-15)
        move = np.einsum("ji,i->j", headings, shares * np.arctan2(sines, 1 + drops) / sines)
        stride = max(math.hypot(*move), 1e-300)
        center = center * math.cos(stride) + move * (math.sin(stride) / stride)
        center /= math.hypot(*center)
        if stride < 1e-12:
            break
    return center


def _lowest_hollow(vectors: Floats, shares: Floats, center: Floats) -> Floats:
    """Points that fill more than a hemisphere can make several hollows: look for the others."""

    def costs(places: Floats) -> Floats:
        cosines = np.einsum("pj,ij->pi", places, vectors).clip(-1, 1)
        return np.array(np.einsum("pi,i->p", np.arccos(cosines) ** 2, shares))

    # Lookouts are spread evenly over the sphere, along a spiral that turns by the golden angle.
    latitudes = np.degrees(np.arcsin(np.linspace(-1, 1, 200)))
    lookouts = to_vectors(np.column_stack([latitudes, 137.5 * np.arange(200)]))
    heights = np.concatenate([costs(some) for some in np.split(lookouts, 20)])
    # Each hollow has a lookout within 0.2 radians, where the cost is at most 0.2 ** 2 higher.
    ceiling = costs(center[None])[0] + 0.2**2
    hopeful = [i for i in heights.argsort()[:8] if heights[i] < ceiling]
    hollows = np.array([center, *(_walk_downhill(vectors, shares, lookouts[i]) for i in hopeful)])
    return np.array(hollows[costs(hollows).argmin()])
