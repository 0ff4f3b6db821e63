"""What made a result: versions, and digests of the code that plays."""

import hashlib
import json
import os
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from .. import agents, model
from ..agents.compiler import digest_of
from ..agents.errors import InputError
from ..agents.own_rules import outside_values
from ..model import files

RECORD = "settings.json"


@cache
def code_digest() -> str:
    """Changes when a rule, a game or a model is edited."""
    folders = (Path(package.__file__ or "").parent for package in (agents, model))
    return digest_of(path for folder in folders for path in folder.glob("*.py"))


def digest_of_own(code: list[Any]) -> str:
    """Changes when one of a user's classes or functions does."""
    return hashlib.sha256(repr([_essence(each) for each in code]).encode()).hexdigest()[:12]


def _essence(value: Any) -> Any:
    """What a class or function does, without anything that varies between processes."""
    if isinstance(value, type):
        own = (
            base for base in value.__mro__ if not base.__module__.startswith(("dilemmas.", "mesa"))
        )
        return [
            _essence(v)
            for base in own
            for k, v in vars(base).items()
            if k[:2] != "__" or k == "__init__"
        ]
    if isinstance(value, FunctionType):
        numbers = [v for v in outside_values(value) if isinstance(v, int | float | bytes | tuple)]
        return _essence(value.__code__), numbers, value.__defaults__
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, [_essence(each) for each in value.co_consts]
    if isinstance(value, dict):
        return {key: _essence(each) for key, each in value.items()}
    return value if isinstance(value, int | float | str | tuple) else type(value).__name__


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
