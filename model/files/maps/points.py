"""A table of points: a row of headings, and then a row for each place."""

from collections.abc import Iterable

import numpy as np
import shapely

from ....agents.common.errors import InputError, quoted
from ..networks.cells import MISSING, plain
from ..nodes import columns_in
from ..tables import value_of
from .earth import fits_degrees
from .features import LON_LAT, Features

_IN_DEGREES = ("longitude", "lon", "long", "lng"), ("latitude", "lat")
_FLAT = ("x", "easting"), ("y", "northing")


def coordinate_headings(headings: Iterable[str]) -> tuple[list[str], bool]:
    """Return the headings of east and north, if there are both, and whether they mean degrees."""
    known = {plain(heading): heading for heading in headings}
    for sides in (_IN_DEGREES, _FLAT):
        found = [[known[word] for word in words if word in known] for words in sides]
        if all(found):
            return [each[0] for each in found], sides is _IN_DEGREES
    return [], False


def read_points(data: bytes) -> Features:
    columns = columns_in(data)
    headings, in_degrees = coordinate_headings(columns)
    if not headings:
        raise InputError(
            "A table of points needs the columns longitude and latitude, or x and y. This one "
            f"begins with {quoted(next(iter(columns)))}."
        )
    points = np.column_stack([_numbers(heading, columns.pop(heading)) for heading in headings])
    is_given = ~np.isnan(points).any(axis=1)
    if in_degrees and not fits_degrees(points[is_given]):
        raise InputError(
            "A latitude lies between -90 and 90, and a longitude between -180 and 360. See whether "
            "the two are swapped. If they are metres, head them x and y."
        )
    geometries = np.full(len(points), None, object)
    geometries[is_given] = shapely.points(points[is_given])
    return Features("a table of points", geometries, columns, LON_LAT if in_degrees else "")


def _numbers(heading: str, cells: list[float | str]) -> list[float]:
    numbers = [value_of(cell) if isinstance(cell, str) else cell for cell in cells]
    for cell, number in zip(cells, numbers, strict=True):
        if number is None and cell and cell not in MISSING:
            raise InputError(f"{heading} holds plain numbers, such as 13.405, not {quoted(cell)}.")
    return [np.nan if number is None else number for number in numbers]
