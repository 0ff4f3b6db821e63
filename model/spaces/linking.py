"""How a map's places are linked, and how much each link counts."""

from functools import partial
from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator
from scipy.spatial import KDTree

from ...agents.common.errors import InputError, look_up
from ...agents.common.spec import Number, Spec
from .. import limits
from ..files.maps import earth
from .contiguity import Districts
from .links import Links
from .regular import Count
from .shapes import Shapes

USUAL_NEAREST = 6
_BYTES_A_LINK = 250  # while a map is being built
_CONTIGUITY = {"queen": "touch (queen)", "rook": "share a stretch of border (rook)"}
WEIGHTS = {"border": "the length of the border", "distance": "1 / distance"}


def _one_of(name: str, choices: dict[str, str]) -> AfterValidator:
    return AfterValidator(partial(look_up, f"choice of {name}", known=choices))


class Linking(Spec):
    """The options of a map. At most one of the first three is given."""

    contiguity: Annotated[str, _one_of("contiguity", _CONTIGUITY)] | None = None
    nearest: Count | None = None
    within: Annotated[Number, Field(gt=0)] | None = None
    weights: Annotated[str, _one_of("weights", WEIGHTS)] | None = None

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if len(rules := [name for name in self.changed() if name != "weights"]) > 1:
            raise InputError(f"{rules[0]} and {rules[1]} are two ways to link. Give one.", "space")
        if self.weights == "border" and rules and self.contiguity != "rook":
            raise InputError(
                "Only districts that share a stretch of border have its length as a weight. Use "
                'contiguity="rook", or weights="distance".',
                "space",
            )
        return self

    def filled_in(self, shapes: Shapes) -> Self:
        """Return the options with the rule that applies to these shapes, if none is given."""
        if not shapes.are_areas and (self.contiguity or self.weights == "border"):
            raise InputError(
                "The map holds points, which have no borders. Link them by nearest or within.",
                "space",
            )
        if self.contiguity or self.nearest or self.within:
            return self
        if shapes.are_areas:
            return self.replace(contiguity="rook" if self.weights == "border" else "queen")
        return self.replace(nearest=min(USUAL_NEAREST, len(shapes.geometries) - 1))

    def in_words(self, shapes: Shapes) -> str:
        if self.contiguity:
            rule = f"they {_CONTIGUITY[self.contiguity]}"
        elif self.nearest:
            rule = f"either is among the other's {self.nearest:,} nearest"
        else:
            unit = "metres" if shapes.in_degrees else "of the map's units"
            rule = f"they are within {self.within:g} {unit}"
        weighed = f" Each link counts by {WEIGHTS[self.weights]}." if self.weights else ""
        return f"Two are linked if {rule}.{weighed}"


def edges_among(shapes: Shapes, linking: Linking) -> np.ndarray:
    """Return each link once, in rising order."""
    if linking.nearest:
        pairs = _nearest(_spots(shapes), linking.nearest)
    elif linking.within:
        pairs = _within(shapes, linking.within)
    else:
        districts = Districts(shapes.in_one_piece)
        pairs = districts.rook() if linking.contiguity == "rook" else districts.queen()
    return Links.from_edges(len(shapes.geometries), pairs).edges()


def weights_of(shapes: Shapes, edges: np.ndarray, kind: str) -> np.ndarray:
    """Return a weight for each edge. Their mean is 1, so that the map's unit does not matter."""
    if kind == "border":
        weights = shapes.lengths_of(Districts(shapes.in_one_piece).borders(edges))
    else:
        spots = _spots(shapes)
        chords = np.linalg.norm(spots[edges[:, 0]] - spots[edges[:, 1]], axis=1)
        weights = 1 / _above_zero(earth.arc_of(chords) if shapes.in_degrees else chords)
    weights = _above_zero(weights)
    return weights / weights.mean()


def typical_distance(shapes: Shapes) -> float:
    """Return a distance within which most places have a handful of others."""
    spots = _spots(shapes)
    furthest = KDTree(spots).query(spots, [min(USUAL_NEAREST + 1, len(spots))])[0]
    return float(np.median(_above_zero(furthest.ravel())))


def _above_zero(lengths: np.ndarray) -> np.ndarray:
    """Two homes at one address count as the nearest two that are apart."""
    return np.where(lengths > 0, lengths, min(lengths[lengths > 0], default=1.0))


def _spots(shapes: Shapes) -> np.ndarray:
    return earth.in_space(shapes.centres()) if shapes.in_degrees else shapes.centres()


def _nearest(spots: np.ndarray, count: int) -> np.ndarray:
    size = len(spots)
    if count >= size:
        raise InputError(f"nearest is {count:,}, but each has only {size - 1:,} others.", "space")
    _check_room(size * count, "Link each to fewer.")
    found = KDTree(spots).query(spots, count + 1)[1]
    is_other = found != np.arange(size)[:, None]
    is_other[is_other.all(axis=1), -1] = False  # So many share its spot that it missed itself.
    return np.column_stack([np.repeat(np.arange(size), count), found[is_other]])


def _within(shapes: Shapes, distance: float) -> np.ndarray:
    if not shapes.crs and earth.fits_degrees(shapes.frame) and distance > 360:
        raise InputError(
            f"within={distance:g} would link everybody, as the coordinates are taken as flat. If "
            "they are degrees, head them longitude and latitude, or add the .prj file.",
            "space",
        )
    tree = KDTree(_spots(shapes))
    reach = earth.chord_of(distance) if shapes.in_degrees else distance
    _check_room(tree.count_neighbors(tree, reach) / 2, "Use a shorter distance.")
    return tree.query_pairs(reach, output_type="ndarray")


def _check_room(links: float, remedy: str) -> None:
    limits.check_memory(links * _BYTES_A_LINK, f"About {links:,.0f} links", remedy, "space")
