"""Which districts touch. Real borders overlap and leave slivers, so shared vertices will not do."""

import numpy as np
import shapely

from .. import limits

SLIVER = 1e-3  # the widest gap that is bridged, as a share of the median district's width
_ROUNDING = 1e-6  # as a share of that gap: shapes that are this near simply touch
_SHORTEST_BORDER = 20  # gaps, where two districts do not fit exactly. Less is only a corner.
_AT_ONCE = 256  # districts whose boxes are looked up together, which bounds the memory
_BYTES_A_PAIR = 250
_OUTWARDS = np.array([-1, -1, 1, 1])  # for each side of a box
_FITS_EXACTLY = "F***1****"  # in DE-9IM: the insides are apart, and the borders share a line


class Districts:
    def __init__(self, polygons: np.ndarray) -> None:
        self.polygons, self.tree = polygons, shapely.STRtree(polygons)
        self.areas = shapely.area(polygons)
        self.gap = SLIVER * float(np.sqrt(np.median(self.areas)))
        self.boxes = shapely.bounds(polygons) + self.gap * _OUTWARDS

    def queen(self) -> np.ndarray:
        """Return the pairs that share a point, overlap, or have only a sliver between them."""
        pairs = self._with_overlapping_boxes()
        shapely.prepare(self.polygons)
        touch = shapely.dwithin(*self.polygons[pairs.T], _ROUNDING * self.gap)
        are_near = ~touch
        are_near[~touch] = shapely.dwithin(*self.polygons[pairs[~touch].T], self.gap)
        shapely.destroy_prepared(self.polygons)
        touch[are_near] = [self._has_only_a_sliver(*pair) for pair in pairs[are_near]]
        return pairs[touch]

    def rook(self) -> np.ndarray:
        """Return the pairs that share a stretch of border."""
        pairs = self.queen()
        share = self._fit_exactly(pairs)
        unsure = ~share & (self._shared_box_size(pairs) > _SHORTEST_BORDER * self.gap)
        lengths = np.array([self._rough_border(*pair).length for pair in pairs[unsure]])
        share[unsure] = lengths > _SHORTEST_BORDER * self.gap
        return pairs[share]

    def borders(self, pairs: np.ndarray) -> np.ndarray:
        """Return the border between the two of each pair, as lines."""
        fit, found = self._fit_exactly(pairs), np.empty(len(pairs), object)
        found[fit] = shapely.intersection(*self.polygons[pairs[fit].T])
        found[~fit] = [self._rough_border(*pair) for pair in pairs[~fit]]
        return found

    def _with_overlapping_boxes(self) -> np.ndarray:
        found, count = [], 0
        for start in range(0, len(self.boxes), _AT_ONCE):
            first, second = self.tree.query(shapely.box(*self.boxes[start : start + _AT_ONCE].T))
            found.append(np.column_stack([first + start, second])[first + start < second])
            count += len(found[-1])
            remedy = "See whether many of them lie on top of each other."
            limits.check_memory(count * _BYTES_A_PAIR, "Linking these districts", remedy, "space")
        return np.concatenate(found)

    def _has_only_a_sliver(self, first: int, second: int) -> bool:
        """Return whether no third district lies between two that nearly touch.

        On a clean map one always does. It is looked for halfway along their border.
        """
        halfway = self._rough_border(first, second).centroid
        if halfway.is_empty:
            return False
        ways = shapely.shortest_line(halfway, self.polygons[[first, second]])
        _, crossed = self.tree.query(ways, "dwithin", _ROUNDING * self.gap)
        return {*crossed} <= {first, second}

    def _fit_exactly(self, pairs: np.ndarray) -> np.ndarray:
        return shapely.relate_pattern(*self.polygons[pairs.T], _FITS_EXACTLY)

    def _shared_box_size(self, pairs: np.ndarray) -> np.ndarray:
        """Return the width plus the height of the box in which a pair's border must lie."""
        both = self.boxes[pairs]
        return (both[:, :, 2:].min(axis=1) - both[:, :, :2].max(axis=1)).sum(axis=1)

    def _rough_border(self, first: int, second: int) -> shapely.Geometry:
        """Return the part of the smaller one's outline that lies in or just beside the other."""
        smaller, larger = sorted([first, second], key=self.areas.__getitem__)
        box = self.boxes[smaller] + self.gap * _OUTWARDS
        widened = shapely.clip_by_rect(self.polygons[larger], *box).buffer(self.gap, quad_segs=2)
        return self.polygons[smaller].boundary.intersection(widened)
