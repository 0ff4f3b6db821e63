"""settings.json: what made a result, and with which versions."""

import json
import os
import platform
from functools import cache
from importlib.metadata import version
from typing import Any

from ...agents.common.errors import InputError
from ...model import files
from .folders import Folder, latest

RECORD = "settings.json"
_PACKAGES = ("dilemmas", "mesa", "numba", "numpy", "networkx")


@cache
def versions() -> dict[str, str]:
    return {**{name: version(name) for name in _PACKAGES}, "python": platform.python_version()}


def write_record(folder: Folder, description: dict[str, Any]) -> None:
    with folder.writing(RECORD) as draft:
        draft.write_text(json.dumps({**description, "versions": versions()}, indent=1), "utf-8")


def read_record(folder: str | os.PathLike) -> dict[str, Any]:
    """Return what settings.json holds, or nothing if it is missing or is no longer a record."""
    path = latest(folder, RECORD)
    try:
        record = json.loads(files.read_bytes(path))
    except (InputError, ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def changed_versions(folder: str | os.PathLike) -> list[str]:
    """Say how each installed version differs from the one that wrote this folder."""
    then = read_record(folder).get("versions")
    return [
        f"{name} was {then[name]} and is now {now}"
        for name, now in versions().items()
        if isinstance(then, dict) and then.get(name, now) != now
    ]
