"""Maps beside libpysal, what weights and regions cost, and a map in the app."""

import tempfile
from pathlib import Path

import geopandas
import libpysal
import numpy as np
import shapely
from app import RATE
from browser import Tab, chromium, running
from societies import an_agent_cycle
from timing import heading, row, seconds

from dilemmas import Map

PEER = {"queen": libpysal.weights.Queen, "rook": libpysal.weights.Rook}
GAMES = {  # with the game that half of the agents play in its place
    "prisoners-dilemma": "independent",
    "rock-paper-scissors": "rock-paper-scissors:total=true",
    "commons": "commons:harvest=6",
}


def districts(count, longest_side=None):
    """The cells around random points. Real borders have more vertices, as with `longest_side`."""
    points = np.random.default_rng().random((count, 2))
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(points)))
    cells = shapely.clip_by_rect(cells, 0, 0, 1, 1)
    cells = shapely.segmentize(cells, longest_side) if longest_side else cells
    return geopandas.GeoDataFrame({"east": shapely.bounds(cells)[:, 0]}, geometry=cells, crs=4326)


def linking():
    heading("From geometry to links; libpysal takes", "queen", "rook", "Reading GeoJSON too")
    for count in (1000, 10_000, 100_000):
        frame, cells = districts(count), []
        for rule, peer in PEER.items():
            ours = seconds(lambda: Map(frame, contiguity=rule).links(0))  # noqa: B023
            theirs = seconds(lambda: peer.from_dataframe(frame, use_index=False))  # noqa: B023
            cells.append(f"{ours:.3g} s; {theirs / ours:.1f} times as long")
        data = frame.to_json().encode()
        row(f"{count:,} districts", *cells, seconds(lambda: Map.from_bytes(data, "m.json")))  # noqa: B023


def playing():
    heading(
        "An agent-cycle of AR; then times that", "Plain", "Weights", "Regions", "moran", "clusters"
    )
    for count in (300, 30_000):
        plain = Map(districts(count), contiguity="rook")
        for game, other in GAMES.items():
            usual = {"space": plain, "game": game, "observe": "majority", "compiled": True}
            changes = (
                {"space": plain.relinked(weights="border")},
                {"place": {"east>0.5": {"game": other}}},
                {"measures": "moran"},
                {"measures": "clusters"},
            )
            before = an_agent_cycle(**usual)
            ratios = (f"{an_agent_cycle(**usual | each) / before:.2f}" for each in changes)
            row(f"`{game}`, {count:,} districts", before, *ratios)


def watching(tab, frame):
    with tempfile.TemporaryDirectory() as folder:
        frame.to_file(path := Path(folder) / "map.geojson")
        loading = seconds(lambda: tab.upload("map", path.name, path.read_bytes()), 1)
    tab.go(1000)
    rates = []
    for colouring in ("mode", "recent_mode"):
        tab.choose("Colour by", colouring)
        tab.choose("Speed", "1000000000000")
        tab.button("Play").click()
        rates.append(f"{tab.page.evaluate(RATE, 5)[0]:.0f}")
        tab.click("Pause")
    vertices = shapely.get_num_coordinates(frame.geometry).sum()
    row(f"{len(frame):,} districts, {vertices:,} vertices", loading, *rates)


def main():
    linking()
    playing()
    heading("In the app", "Loading", "Frames a second, flat out", "By recent modes")
    with running() as server, chromium() as browser:
        tab = Tab(browser, server.url)
        tab.choose("Who plays with whom", "map")
        for frame in (districts(300), districts(3000), districts(3000, 0.001), districts(20_000)):
            watching(tab, frame)
