"""Settings from a command line or a sweep file, where games, spaces and traits may be files."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...agents.common.errors import InputError, unknown
from ...agents.common.spec import checker, read_shorthand
from ..files import lower_keys
from ..files.maps.reader import holds_a_map
from ..games.game import Game
from ..spaces.linking import WEIGHTS, Linking
from ..spaces.maps import TOWN, Map
from ..spaces.networks import Network

_OPTIONS = {  # for reading each kind of file
    "game": ("interpolate",),
    "network": ("mutual", "missing", "weights"),
    "map": (*Linking.model_fields, "names"),
}
_OF_SPACES = "|".join((*_OPTIONS["network"], *_OPTIONS["map"]))
_WITH_OPTIONS = re.compile(rf"(?i)(?!\s*{TOWN}:)(.+):\s*((?:{_OF_SPACES})\s*=.*)")


def with_files(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Files are looked for in `folder`."""

    def resolved(name: str, value: Any) -> Any:
        if isinstance(value, str) and _WITH_OPTIONS.fullmatch(value):
            value = file_and_options(value)
        if isinstance(value, Mapping) and "file" in (options := lower_keys(dict(value))):
            return _read(name, options, folder)
        return folder / value if names_a_file(value, folder) else value

    def placed(given: Any) -> Any:
        has_game = isinstance(given, Mapping) and "game" in given
        return {**given, "game": resolved("game", given["game"])} if has_game else given

    in_files = ("game", "space", "neighbors")
    found = {name: resolved(name, v) if name in in_files else v for name, v in values.items()}
    if isinstance(places := values.get("place"), Mapping):
        found["place"] = {where: placed(given) for where, given in places.items()}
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


_as_flag = checker(bool, "interpolate")


def _read(name: str, given: dict[str, Any], folder: Path) -> Game | Network:
    options = dict(given)
    path = folder / checker(str, "file")(options.pop("file"))
    kind = "game" if name == "game" else _kind_of_space(path, options)
    if option := min(options.keys() - _OPTIONS[kind], default=None):
        owner = next((each for each in _OPTIONS if option in _OPTIONS[each]), None)
        if owner is None:
            raise unknown("setting", option, ("file", *_OPTIONS[kind]))
        ours = "a map" if kind == "map" else name
        raise InputError(f"{option} applies to a {owner} file, not to {ours}.", name)
    if kind == "game":
        return Game.from_file(path, _as_flag(options.get("interpolate", False)))
    return (Map if kind == "map" else Network).from_file(path, **options)


def _kind_of_space(path: Path, options: dict[str, Any]) -> str:
    has_map_options = any(name in _OPTIONS["map"] for name in options if name != "weights")
    has_map_weights = str(options.get("weights")).lower() in WEIGHTS
    return "map" if has_map_options or has_map_weights or holds_a_map(path) else "network"
