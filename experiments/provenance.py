"""What made a result: versions, and digests of the code that plays."""

import json
import os
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .. import agents, model
from ..agents.compiler import digest_of
from ..agents.errors import InputError
from ..model import files

RECORD = "settings.json"


@cache
def code_digest() -> str:
    """Changes when a rule, a game or a model is edited."""
    folders = (Path(package.__file__ or "").parent for package in (agents, model))
    return digest_of(path for folder in folders for path in folder.glob("*.py"))


def versions() -> dict[str, str]:
    found = {name: version(name) for name in ("dilemmas", "mesa", "numba", "numpy", "networkx")}
    return {**found, "python": platform.python_version(), "code": code_digest()}


def write_record(folder: Path, description: dict[str, Any]) -> None:
    with files.replacing(folder / RECORD) as draft:
        draft.write_text(json.dumps({**description, "versions": versions()}, indent=1), "utf-8")


def claim_folder(path: str | os.PathLike, ours_if: str | None = None) -> Path:
    """Make a folder for results. One that exists must be empty, or contain `ours_if`."""
    folder = Path(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = [each.name for each in folder.iterdir() if not each.name.startswith(".")]
    except OSError as error:
        raise InputError(f"Cannot use the folder {path}: {error.strerror}.") from None
    others = [name for name in names if not name.lower().endswith(".toml")]
    if others and ours_if not in names:
        raise InputError(
            f"{path} already holds other files, such as {others[0]}. Use a new folder."
        )
    return folder
