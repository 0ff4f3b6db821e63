"""Longitude and latitude, on an Earth that is taken for a sphere. That errs by up to 0.6%."""

import numpy as np

RADIUS = 6_371_008.8  # the mean, in metres
_FURTHEST_NORTH = 85  # that is drawn, in degrees


def fits_degrees(points: np.ndarray) -> bool:
    """Return whether these could be longitudes and latitudes. Some maps count up to 360 east."""
    return bool((np.abs(points) <= (360.001, 90.001)).all())


def flattened(degrees: np.ndarray) -> np.ndarray:
    """Return Mercator's x and y, in which small shapes keep their form."""
    east, north = np.radians(degrees.clip((-np.inf, -_FURTHEST_NORTH), (np.inf, _FURTHEST_NORTH))).T
    return RADIUS * np.column_stack([east, np.arcsinh(np.tan(north))])


def metres_a_unit(degrees: np.ndarray) -> np.ndarray:
    """Return how long one unit of `flattened` really is, at each of these points."""
    return np.cos(np.radians(degrees[:, 1].clip(-_FURTHEST_NORTH, _FURTHEST_NORTH)))


def in_space(degrees: np.ndarray) -> np.ndarray:
    """Return three coordinates in metres. Who is nearest there is nearest on the ground too."""
    east, north = np.radians(degrees).T
    ring = np.cos(north)
    return RADIUS * np.column_stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)])


def chord_of(metres: float) -> float:
    """Return the distance through the Earth between two points that are this far apart on it."""
    return 2 * RADIUS * np.sin(min(metres / RADIUS, np.pi) / 2)


def arc_of(chords: np.ndarray) -> np.ndarray:
    """The reverse of `chord_of`."""
    return 2 * RADIUS * np.arcsin(np.minimum(chords / (2 * RADIUS), 1))
