"""Draws agents in given colours: as cells of a lattice, nodes of a network, or districts."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection, PathCollection, PolyCollection
from matplotlib.path import Path
from scipy.spatial import KDTree

from ..interface import DilemmaOutline
from ..spaces.regular import Lattice
from ..spaces.shapes import Outlines
from . import positions
from .canvas import plain

MOST_HEXAGONS, MOST_LINKS, MOST_NAMED = 10_000, 20_000, 60
_RISE = 3**0.5 / 2  # from one row of hexagons to the next, in widths of a cell
_CORNERS = np.array([(0, 4), (3, 2), (3, -2), (0, -4), (-3, -2), (-3, 2)]) / 6


class Cells:
    """The cell at (x, y) is drawn at (x, y), with y downwards as in the app."""

    note = ""

    def __init__(self, world: DilemmaOutline, lattice: Lattice) -> None:
        self.world, self.width, self.height = world, lattice.width, lattice.height
        self.is_hexagonal = lattice.neighborhood == "hexagonal"

    def frame(self, ax: Axes) -> None:
        right, tip = self.width - 0.5 + self.is_hexagonal / 2, self.is_hexagonal / 6
        ax.set(xlim=(-0.5, right), ylim=(self.height - 0.5 + tip, -0.5 - tip))
        ax.set_aspect(_RISE if self.is_hexagonal else 1)
        ax.locator_params(integer=True, min_n_ticks=1)
        ax.tick_params(labelsize=8)
        ax.spines[:].set_visible(False)

    def draw(self, ax: Axes, colours: np.ndarray) -> list[Artist]:
        x, y = np.divmod(self.world.cells, self.height)
        if self.is_hexagonal and self.width * self.height <= MOST_HEXAGONS:
            corners = np.column_stack([x + (y % 2 == 0) / 2, y])[:, None] + _CORNERS
            line = min(1, 12 / max(self.width, self.height))
            tiles = PolyCollection([*corners], facecolors=colours / 255, ec="white", lw=line)
            return [ax.add_collection(tiles, autolim=False)]
        pixels = np.zeros((self.height, self.width, 4), np.uint8)  # an empty cell is clear
        pixels[y, x] = colours
        if self.is_hexagonal:  # too small to tell from bricks
            pixels = np.pad(pixels.repeat(2, axis=1), ((0, 0), (0, 1), (0, 0)))
            pixels[::2] = np.roll(pixels[::2], 1, axis=1)
        extent = (-0.5, self.width - 0.5 + self.is_hexagonal / 2, self.height - 0.5, -0.5)
        return [ax.imshow(pixels, extent=extent, interpolation="nearest", aspect=ax.get_aspect())]


class Nodes:
    """Where the app puts them. A few have their names on them."""

    def __init__(self, world: DilemmaOutline) -> None:
        self.world, self.points = world, positions.points(world)
        gaps = KDTree(self.points).query(self.points, k=2)[0][:, 1]
        self.diameter = min(0.22, 0.85 * max(float(np.median(gaps)), 0.2 / len(gaps) ** 0.5))

    @property
    def note(self) -> str:
        count = len(self.world.partners.targets) // 2
        return f"{count:,} links are not drawn" if count > MOST_LINKS else ""

    def frame(self, ax: Axes) -> None:
        rim = 0.02 + self.diameter / 2
        left, top = self.points.max(axis=0) / 2 - 0.5  # to centre what is narrow or lies level
        ax.set(xlim=(left - rim, left + 1 + rim), ylim=(top + 1 + rim, top - rim), aspect=1)
        ax.set_axis_off()

    def draw(self, ax: Axes, colours: np.ndarray) -> list[Artist]:
        if self.world.society.changes_links:
            self.points = positions.points(self.world)
        size, place = self.diameter, {"offsets": self.points, "offset_transform": ax.transData}
        nodes = EllipseCollection(size, size, 0, units="xy", fc=colours / 255, zorder=2, **place)
        drawn = [ax.add_collection(each, autolim=False) for each in (self._links(), nodes)]
        has_room = len(colours) <= positions.LABELLED
        return [*drawn, *(_names(ax, self.world, colours, 9, 9) if has_room else [])]

    def _links(self) -> LineCollection:
        edges = np.zeros((0, 2), int) if self.note else self.world.partners.edges()
        faintness = float(np.clip(12 / np.sqrt(len(edges) + 1), 0.1, 1))
        ends = [*self.points[edges]]
        widths = None if self.note else positions.link_widths(self.world)
        width = faintness * (1 if widths is None else 1.5 * widths)
        return LineCollection(ends, colors="#9aa1ad", lw=width, alpha=faintness, zorder=1)


class Areas:
    """A map's districts, with north at the top. A few have their names on them."""

    note = ""

    def __init__(self, world: DilemmaOutline, outlines: Outlines) -> None:
        self.world, (self.corners, lengths, owners) = world, outlines
        steps, starts = np.full(len(self.corners), Path.LINETO), np.cumsum(lengths) - lengths
        steps[starts] = Path.MOVETO
        cuts = starts[np.flatnonzero(np.diff(owners)) + 1]
        self.paths = [*map(Path, np.split(self.corners, cuts), np.split(steps, cuts))]

    def frame(self, ax: Axes) -> None:
        right, bottom = self.corners.max(axis=0) + 0.01
        ax.set(xlim=(-0.01, right), ylim=(bottom, -0.01), aspect=1)
        ax.set_axis_off()

    def draw(self, ax: Axes, colours: np.ndarray) -> list[Artist]:
        line = min(0.8, 8 / len(colours) ** 0.5)
        areas = PathCollection(self.paths, facecolors=colours / 255, ec="white", lw=line)
        names = _names(ax, self.world, colours, 14, 6) if len(colours) <= MOST_NAMED else []
        return [ax.add_collection(areas, autolim=False), *names]


def _names(
    ax: Axes, world: DilemmaOutline, colours: np.ndarray, letters: int, size: float
) -> list[Artist]:
    inks = np.where(colours[:, :3] @ (0.3, 0.6, 0.1) < 130, "white", "black")
    names = (plain(world.name_of(agent), letters) for agent in range(len(colours)))
    return [
        ax.text(x, y, name, color=str(ink), ha="center", va="center", fontsize=size)
        for (x, y), name, ink in zip(positions.points(world), names, inks, strict=True)
    ]


def shape_of(world: DilemmaOutline) -> Cells | Nodes | Areas:
    if isinstance(world.space, Lattice):
        return Cells(world, world.space)
    outlines = positions.outlines_of(world)
    return Areas(world, outlines) if outlines else Nodes(world)
