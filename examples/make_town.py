"""Draws the made-up town that `space="town"` loads, and writes it as GeoJSON.

    python examples/make_town.py town.geojson

Districts are the cells around random points, which lie closer near the middle. A river divides
them, and only its bridges link the two banks.
"""

import json
import sys
from itertools import product
from pathlib import Path

import numpy as np
import shapely

DISTRICTS, WIDTH, HEIGHT = 300, 7000, 5000  # the last two in metres
BRIDGES = (-1500, -200, 1300)  # how far north each lies
METRES_A_DEGREE = 111_195  # The town lies at sea, where the equator meets the zero meridian.
FIRSTS = "Alder Ash Beech Birch Brook Clay Elm Fern Flint Hazel Holly Lark Mill Moss Oak Reed Rose Stone Thorn Willow"  # noqa: E501
SECONDS = "bank bury croft dale field ford gate green hill holme lea mead moor thorpe wick wood"


def outskirts():
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    reach = 0.88 + 0.07 * np.sin(3 * angles + 1) + 0.05 * np.sin(5 * angles)
    return shapely.Polygon(
        np.c_[WIDTH * np.cos(angles), HEIGHT * np.sin(angles)] * reach[:, None] / 2
    )


def river_at(north):
    return 450 * np.sin(north / 800) + 0.1 * north


def cells_in(area, count, rng):
    """Moving each point to the middle of its cell, a few times, makes the cells more even."""
    points = rng.normal(0, (WIDTH / 3.2, HEIGHT / 3.2), (20 * count, 2))
    points = points[shapely.contains_xy(area, *points.T)][:count]
    for _ in range(4):
        whole = shapely.voronoi_polygons(shapely.multipoints(points), extend_to=area, ordered=True)
        cells = shapely.intersection(shapely.get_parts(whole), area)
        points = shapely.get_coordinates(shapely.centroid(cells))
    return cells


def banks():
    """Return the land on each side. At a bridge the river has no width, so the two sides touch."""
    north = np.arange(-HEIGHT, HEIGHT + 1, 100)
    is_bridge = np.abs(north[:, None] - BRIDGES).min(axis=1) <= 100
    for side, sign in (("west", -1), ("east", 1)):
        shore = np.c_[river_at(north) + sign * 45 * ~is_bridge, north]
        half = shapely.Polygon([*shore, (sign * WIDTH, HEIGHT), (sign * WIDTH, -HEIGHT)])
        yield side, shapely.intersection(half, outskirts())


def features():
    rng = np.random.default_rng(1)
    names = iter(rng.permutation([a + b for a, b in product(FIRSTS.split(), SECONDS.split())]))
    for side, land in banks():
        for cell in cells_in(land, DISTRICTS // 2, rng):
            east, north = cell.centroid.coords[0]
            income = 24 + north / 300 + abs(east) / 400 + rng.normal(0, 2.5)
            columns = {"name": str(next(names)), "side": side, "income": round(income, 1)}
            in_degrees = shapely.transform(cell, lambda xy: (xy / METRES_A_DEGREE).round(6))
            geometry = shapely.orient_polygons(in_degrees).__geo_interface__
            yield {"type": "Feature", "properties": columns, "geometry": geometry}


if __name__ == "__main__":
    lines = ",\n".join(json.dumps(each, separators=(",", ":")) for each in features())
    text = f'{{"type":"FeatureCollection","features":[\n{lines}\n]}}\n'
    Path(sys.argv[1] if sys.argv[1:] else "town.geojson").write_text(text, "utf-8")
