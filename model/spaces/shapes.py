"""A map's districts or points: where they lie, how they are drawn, and how they are saved."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely

from ...agents.common.errors import InputError
from ...agents.common.spec import Spec
from .. import files
from ..files.maps import earth
from ..files.maps.features import AREAS, check_vertices
from .positions import in_unit_square

MOST_DRAWN = 100_000  # vertices. With more, borders are simplified for the picture.
_FINENESS = 8000  # steps across the picture, within which a simplified border stays


class Outlines(NamedTuple):
    """The rings of all districts, outer ones and holes, in a picture whose y runs down."""

    corners: np.ndarray  # x and y from 0 to 1, ring after ring
    lengths: np.ndarray  # how many corners each ring has
    owners: np.ndarray  # each ring's agent, in rising order


class _ShapesData(Spec):
    wkt: list[str]
    crs: str = ""


@dataclass(frozen=True, eq=False)
class Shapes:
    geometries: np.ndarray  # shapely's: all polygons, or all points
    crs: str  # the system of coordinates, or "" if that is not known

    @cached_property
    def are_areas(self) -> bool:
        return bool(shapely.get_dimensions(self.geometries[0]) == AREAS)

    @cached_property
    def frame(self) -> np.ndarray:
        """The south-western corner of the whole, and the north-eastern."""
        return shapely.total_bounds(self.geometries).reshape(2, 2)

    @cached_property
    def in_degrees(self) -> bool:
        """Many files claim degrees and hold metres, so the numbers must bear the claim out."""
        is_projected = re.match(r"(?i)PROJ|LOCAL|ENG", self.crs)
        return bool(self.crs) and not is_projected and earth.fits_degrees(self.frame)

    @cached_property
    def in_one_piece(self) -> np.ndarray:
        """The geometries. If the date line cuts them, longitudes count on past 180 degrees."""
        if self.in_degrees and np.ptp(self.frame[:, 0]) > 180:
            joined = shapely.transform(self.geometries, lambda xy: np.c_[xy[:, 0] % 360, xy[:, 1]])
            if np.ptp(shapely.total_bounds(joined)[::2]) < 180:
                return shapely.make_valid(joined, method="structure")
        return self.geometries

    def centres(self) -> np.ndarray:
        return shapely.get_coordinates(shapely.centroid(self.in_one_piece))

    def lengths_of(self, lines: np.ndarray) -> np.ndarray:
        """Return the length of each of these lines on the map, in metres if that is in degrees."""
        if not self.in_degrees:
            return shapely.length(lines)
        boxes = shapely.bounds(lines)
        middles = boxes[:, :2] / 2 + boxes[:, 2:] / 2
        flat = shapely.length(shapely.transform(lines, earth.flattened))
        return np.nan_to_num(flat * earth.metres_a_unit(middles))

    # Drawing

    def _in_picture(self, points: np.ndarray) -> np.ndarray:
        frame = shapely.total_bounds(self.in_one_piece).reshape(2, 2)
        if self.in_degrees:
            points, frame = earth.flattened(points), earth.flattened(frame)
        return in_unit_square(points, frame)

    @cached_property
    def drawn_at(self) -> np.ndarray:
        """A point inside each shape. The centre of a bent district may lie outside it."""
        return self._in_picture(
            shapely.get_coordinates(shapely.point_on_surface(self.in_one_piece))
        )

    @cached_property
    def outlines(self) -> Outlines:
        drawn = shapely.transform(self.in_one_piece, self._in_picture)
        if shapely.get_num_coordinates(drawn).sum() > MOST_DRAWN:
            drawn = shapely.simplify(drawn, 1 / _FINENESS)
        # Holes must wind the other way, or they would be filled.
        polygons, owners = shapely.get_parts(shapely.orient_polygons(drawn), return_index=True)
        rings, parents = shapely.get_rings(polygons, return_index=True)
        lengths = shapely.get_num_coordinates(rings)
        return Outlines(shapely.get_coordinates(rings), lengths, owners[parents])

    # Saving

    @classmethod
    def of(cls, given: Any) -> "Shapes":
        """From `to_data`, which may have come from a file."""
        if isinstance(given, Shapes):
            return given
        data = _ShapesData.of(given)
        check_vertices(sum(text.count(",") + 1 for text in data.wkt))
        kinds = {text.partition(" (")[0] for text in data.wkt}
        if not kinds or not (kinds <= {"POLYGON", "MULTIPOLYGON"} or kinds == {"POINT"}):
            raise InputError("A map's shapes are all polygons, or all points.")
        with files.reading("as a map"):
            geometries = shapely.from_wkt(data.wkt)
        if not (np.abs(shapely.bounds(geometries)) < 1e100).all():
            raise InputError("A shape of the map is empty, or lies infinitely far away.")
        return cls(geometries, data.crs)

    @cached_property
    def _texts(self) -> list[str]:
        return shapely.to_wkt(self.geometries, rounding_precision=-1).tolist()

    def to_data(self) -> dict[str, Any]:
        return {"wkt": self._texts, "crs": self.crs}

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Shapes) and self.to_data() == other.to_data())

    def __deepcopy__(self, memo: Any) -> "Shapes":
        return self  # It never changes.
