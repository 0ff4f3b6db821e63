"""Where a graph says that its nodes lie, and how such places fit into a picture."""

from contextlib import suppress

import numpy as np

from ..files.maps.earth import fits_degrees, flattened
from ..files.maps.points import coordinate_headings
from ..files.networks.ties import Ties


def positions_in(ties: Ties, nodes: list[str]) -> np.ndarray | None:
    """Return each node's x and y: its `pos`, its x and y, or its longitude and latitude.

    They only serve to draw it, so there are none unless every node has two numbers.
    """
    headings, in_degrees = coordinate_headings(ties.attributes)
    with suppress(KeyError, TypeError, ValueError):
        if ties.positions:
            found, in_degrees = np.array([ties.positions[node] for node in nodes], float), False
        else:
            found = np.array([[ties.attributes[h][n] for h in headings] for n in nodes], float)
        is_usable = found.shape == (len(nodes), 2) and (np.abs(found) < 1e100).all()
        if is_usable and np.ptp(found, axis=0).any():
            return flattened(found) if in_degrees and fits_degrees(found) else found
    return None


def in_unit_square(points: np.ndarray, frame: np.ndarray | None = None) -> np.ndarray:
    """Shrink points, whose y runs upwards, into a picture whose y runs down from 0 to at most 1.

    Their proportions stay. The picture just holds the points of `frame`, by default themselves.
    """
    frame = points if frame is None else frame
    top_left = frame[:, 0].min(), frame[:, 1].max()
    return (points - top_left) * (1, -1) / (np.ptp(frame, axis=0).max() or 1)
