"""Reads the TOML file that describes a sweep. Files named in it are looked for beside it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ....agents.common.errors import InputError
from ....agents.methods import METHODS
from ....model import files
from ....model.loaded import LOADED
from ....model.settings.from_files import with_files
from ....model.society.catalogue import KINDS
from .points import Point, points_of
from .shares import SHARE


def read_sweep(path: Path) -> dict[str, Any]:
    """Return the fields of a `Sweep`, with the games, networks and points that it names read."""
    data, folder = files.read_bytes(path, 2**24), path.parent
    with files.errors_in(path.name):
        table = files.toml_of(data)
        if not table:
            raise InputError("The file is empty.")
        fixed, varied = (files.lower_keys(table.get(name, {})) for name in ("settings", "vary"))
        if not (isinstance(fixed, dict) and isinstance(varied, dict)):
            raise InputError("settings and vary should be sections: [settings] and [vary].")
        return table | {
            "settings": with_files(fixed, folder),
            "vary": varied_with_files(_dotted(varied), folder),
            "points": points_with_files(table.get("points"), folder),
        }


def varied_with_files(varied: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Read any files that the varied values name, from this folder."""
    return {
        name: [with_files({name: v}, folder)[name] for v in values]
        if isinstance(values, list)
        else values
        for name, values in varied.items()
    }


def points_with_files(given: Any, folder: Path) -> list[Point] | None:
    """Return the design points, with any files that they name read.

    Text is the name of a CSV file of points, beside which games and networks are then looked for.
    """
    if isinstance(given, str):
        given, folder = folder / given, (folder / given).parent
    elif isinstance(given, list):
        given = [_dotted(files.lower_keys(p)) if isinstance(p, dict) else p for p in given]
    points = points_of(files.lower_keys(given))
    return points and [with_files(point, folder) for point in points]


def _dotted(values: Mapping[str, Any]) -> dict[str, Any]:
    """Turn method = { rate = ... }, which is how TOML reads method.rate, into that axis."""
    dotted: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, dict) and _are_parameters(name, value):
            dotted |= _dotted({f"{name}.{key}": v for key, v in files.lower_keys(value).items()})
        else:
            dotted[name] = value
    return dotted


def _are_parameters(name: str, table: dict[str, Any]) -> bool:
    """Whether a table holds parameters, rather than a mix's shares or a game's description."""
    keys = {key.partition(":")[0].lower() for key in table}
    if not keys:
        return False
    if name == "method":
        return keys.isdisjoint(each.lower() for each in (*METHODS, *LOADED))
    if name == "game":
        return keys.isdisjoint({"c", "d", "file", "matrix"})
    return name in KINDS or name.partition(".")[0] == SHARE
