"""The circle nearest to points, some of which may be far off it."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import median_filter
from scipy.signal import fftconvolve

Points = NDArray[np.complex128]

TRIALS = 60
STRAY = 6.0  # standard deviations
STRETCHES, NEIGHBOURS = 8, 121


class Circle(NamedTuple):
    centre: complex
    radius: float
    radius_error: float  # relative
    scatter: float
    kept: NDArray[np.bool_]


def wild_points(points: Points) -> NDArray[np.bool_]:
    """Points of a track, in order of time, that are not where the bob can have been."""
    windows = sliding_window_view(np.pad(points, 3, mode="reflect"), 7)
    path = np.median(windows.real, axis=1) + 1j * np.median(windows.imag, axis=1)
    reach = np.abs(points - complex(np.median(points.real), np.median(points.imag)))
    pace = sliding_window_view(np.pad(np.abs(np.diff(path)), (8, 9)), 17).max(axis=1)
    off = np.abs(points - path)
    wild = off > 3 * pace + 8 * np.quantile(off, 0.75) + 0.05 * np.quantile(reach, 0.75)
    # A tracker that is lost for long, or that writes (0, 0), leaves a gap around the swing.
    outer = np.sort(reach)[int(0.7 * len(points)) :]
    for edge in outer[:-1][(outer[1:] > 2 * outer[:-1]) & (outer[:-1] > 0)]:
        inner, rest = points[reach <= edge], points[reach > edge]
        moves = np.median(np.abs(np.diff(inner))) < inner.std() / 2 < edge  # not noise at rest
        if moves and rest.std() < 3 * edge:
            return wild | (reach > edge)
    return wild


def fit_circle(points: Points) -> Circle | None:
    """The least squares of the distances from the circle, or None for points on a line."""
    middle = complex(np.median(points.real), np.median(points.imag))
    size = float(np.quantile(np.abs(points - middle), 0.95))
    if size == 0:
        return None
    z = (points - middle) / size
    if (centre := _start(z)) is None:
        return None
    kept = on_circle(z, centre, 1.0)
    for _ in range(10):
        centre = _refined(z[kept], centre)
        if abs(centre) > 1e5:
            return None
        before, kept = kept, on_circle(z, centre, 1.0)
        if np.array_equal(before, kept):
            break
    distances = np.abs(z[kept] - centre)
    radius, misses = distances.mean(), distances - distances.mean()
    scatter = math.sqrt(misses @ misses / max(len(misses) - 3, 1))
    outward = (z[kept] - centre) / distances
    slopes = np.column_stack([outward.real, outward.imag, np.ones(len(outward))])
    weights = np.linalg.pinv(slopes, rcond=0)[2]
    # Misses that persist average out less than noise does. But those of a slightly conical swing,
    # outside on the way there and inside on the way back, cancel within each stretch.
    stretch = max(1, len(misses) // STRETCHES)
    pulls = fftconvolve(weights * misses, np.ones(stretch)) / math.sqrt(stretch)
    error = max(scatter * np.linalg.norm(weights), np.linalg.norm(pulls)) / radius
    return Circle(middle + centre * size, radius * size, float(error), scatter * size, kept)


def on_circle(points: Points, centre: complex, size: float) -> NDArray[np.bool_]:
    """Which points lie about as far from the centre as most do. `size` is that of the swing."""
    distances = np.abs(points - centre)
    misses = np.abs(distances - np.median(distances))
    # The first, wide swings of a long film scatter more than the rest, and belong to it still.
    # A tracker that has slipped is off by the same for a while, which is no scatter.
    usual = partial(median_filter, size=min(NEIGHBOURS, len(misses)), mode="mirror")
    nearby = usual(np.abs(distances - usual(distances))) / 0.6745
    least = np.clip(STRAY * nearby, 0.01 * size, 0.1 * size)
    return np.asarray(misses <= np.maximum(STRAY * np.quantile(misses, 0.8) / 1.28, least))


def _start(z: Points) -> complex | None:
    """The best centre of circles through three points, one from each third of the swing."""
    z = z[:: max(1, len(z) // 2000)]
    near = z[np.abs(z) < 3]
    along = (near * np.exp(-0.5j * np.angle(np.sum((near - near.mean()) ** 2)))).real
    low, high = np.quantile(along, [0.02, 0.98])
    thirds = np.digitize(along, [0.75 * low + 0.25 * high, 0.25 * low + 0.75 * high])
    groups = [near[thirds == i] if np.any(thirds == i) else near for i in range(3)]
    random = np.random.default_rng(0)
    a, b, c = (random.choice(group, TRIALS) for group in groups)
    area = ((b - a).conj() * (c - a)).imag
    a, b, c, area = (each[np.abs(area) > 1e-9] for each in (a, b - a, c - a, area))
    if not len(area):
        return None
    centres = a + (np.abs(b) ** 2 * c - np.abs(c) ** 2 * b) / (2j * area)
    misses = np.abs(np.abs(z - centres[:, None]) - np.abs(a - centres)[:, None])
    # Capped, so that a stray point counts for no more than a plain miss.
    cap = STRAY * np.quantile(misses, 0.8, axis=1).min() + 0.01
    return complex(centres[np.argmin(np.sum(np.minimum(misses, cap) ** 2, axis=1))])


def _refined(z: Points, centre: complex) -> complex:
    """Gauss-Newton steps on the centre; the best radius for a centre is the mean distance."""
    for _ in range(50):
        distances = np.abs(z - centre)
        outward = (z - centre) / np.maximum(distances, 1e-12)
        outward -= outward.mean()
        slopes = np.column_stack([outward.real, outward.imag])
        step = complex(*np.linalg.lstsq(slopes, distances - distances.mean())[0])
        least = 1e-9 * distances.mean()
        while abs(step) > least and np.abs(z - centre - step).var() > distances.var():
            step /= 2
        centre += step
        if abs(step) <= least or abs(centre) > 1e5:
            break
    return centre
