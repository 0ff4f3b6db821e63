"""Settings from a command line or a sweep file, where games, networks and traits may be files."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...agents.common.errors import InputError
from ...agents.common.spec import Spec, read_shorthand
from ..files import lower_keys
from ..games.game import Game
from ..spaces.networks import Network

_WITH_OPTIONS = re.compile(r"(?i)(.+):\s*((?:mutual|missing)\s*=.*)")
_OPTIONS = {"game": ("interpolate",), "network": ("mutual", "missing")}


def with_files(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Files are looked for in `folder`."""

    def resolved(name: str, value: Any) -> Any:
        if isinstance(value, str) and _WITH_OPTIONS.fullmatch(value):
            value = file_and_options(value)
        if isinstance(value, Mapping) and "file" in (options := lower_keys(dict(value))):
            return _read(name, options, folder)
        return folder / value if names_a_file(value, folder) else value

    in_files = ("game", "space", "neighbors")
    found = {name: resolved(name, v) if name in in_files else v for name, v in values.items()}
    traits = values.get("traits", "")
    if names_a_file(traits, folder) and ":" not in traits[2:]:  # which leaves room for C:
        found["traits"] = folder / traits
    return found


def file_and_options(text: str) -> dict[str, str]:
    """From 'class.csv' or 'class.csv:missing=9,10,mutual=both'."""
    if not (match := _WITH_OPTIONS.fullmatch(text)):
        return {"file": text}
    options = re.sub(r",(?!\s*\w+\s*=)", " ", match[2])  # so that a list stays one value
    return {**read_shorthand(f":{options}")[2], "file": match[1]}


def names_a_file(value: Any, folder: Path = Path()) -> bool:
    """Whether there is such a file, or the text looks like the name of one."""
    if not isinstance(value, str):
        return False
    value = file_and_options(value)["file"]
    with suppress(OSError):  # too long for a name
        if (folder / value).exists() and not (folder / value).is_dir():
            return True
    return Path(value).suffix[1:].isalpha() or "/" in value


class _FileSetting(Spec):
    file: str
    interpolate: bool = False
    mutual: str | None = None
    missing: Any = None  # which the network checks


def _read(name: str, options: dict[str, Any], folder: Path) -> Game | Network:
    given = _FileSetting.of(options)
    other = "network" if name == "game" else "game"
    if misplaced := [option for option in _OPTIONS[other] if option in options]:
        raise InputError(f"{misplaced[0]} applies to a {other} file, not to {name}.", name)
    if name == "game":
        return Game.from_file(folder / given.file, given.interpolate)
    return Network.from_file(folder / given.file, given.mutual, given.missing)
