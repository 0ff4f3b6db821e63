"""Users' values as JSON data, from which they come back the same, and as shared as they were."""

import base64
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...agents.common.errors import InputError
from ...agents.learner import Action
from ...agents.player import Player

_SCALARS = (type(None), bool, int, float, str)
_NUMERIC = "biuf"  # NumPy's kinds of number


class Packer:
    """A value that is no scalar becomes [kind, content]. One seen before becomes ["same", n]."""

    def __init__(self, players: Sequence[Player] = (), tables: np.ndarray | None = None) -> None:
        self._players = players
        self._seen: dict[int, tuple[int, Any]] = {}  # by id; holding the value keeps its id
        self._memories = set() if tables is None else {id(_memory_of(tables))}

    def pack(self, value: Any, what: str) -> Any:
        try:
            return self._packed(value)
        except (TypeError, RecursionError) as error:
            raise InputError(
                f"Cannot save {what}: {error}. A saved run holds numbers, text, agents, arrays, "
                "and lists, tuples and dicts of those."
            ) from None

    def _packed(self, value: Any) -> Any:
        kind = type(value)
        if kind in _SCALARS:
            return value
        if kind is Action:
            return ["action", int(value)]
        if kind is tuple:
            return ["tuple", [*map(self._packed, value)]]
        if isinstance(value, np.generic) and value.dtype.kind in _NUMERIC:
            return ["number", _array_data(value)]
        if isinstance(value, np.str_):
            return str(value)
        if isinstance(value, Player) and value in self._players[value.index : value.index + 1]:
            return ["agent", value.index]
        if id(value) in self._seen:
            return ["same", self._seen[id(value)][0]]
        self._seen[id(value)] = len(self._seen), value
        if kind is list:
            return ["list", [*map(self._packed, value)]]
        if kind is dict:
            return ["dict", [[*map(self._packed, item)] for item in value.items()]]
        if kind is np.ndarray and value.dtype.kind in _NUMERIC:
            return ["array", self._array(value)]
        raise TypeError(f"it holds a {kind.__name__}")

    def _array(self, array: np.ndarray) -> list[Any]:
        if (memory := id(_memory_of(array))) in self._memories:
            raise TypeError("it is a view of another array, and would come back as a copy")
        self._memories.add(memory)
        return _array_data(array)


def _memory_of(array: Any) -> Any:
    return array if getattr(array, "base", None) is None else _memory_of(array.base)


def _array_data(array: Any) -> list[Any]:
    return [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]


class Unpacker:
    """Takes values in the order in which they were packed. Damaged data raises some error."""

    def __init__(self, player_at: Callable[[int], Player]) -> None:
        self._player_at = player_at
        self._seen: list[Any] = []

    def unpack(self, data: Any) -> Any:
        if type(data) in _SCALARS:
            return data
        match data:
            case "action", number:
                return Action(number)
            case "tuple", items:
                return tuple(map(self.unpack, items))
            case "number", content:
                return _array_from(*content)[()]
            case "agent", int(index):
                return self._player_at(index)
            case "same", number:
                return self._seen[number]
            case "array", content:
                return self._kept(_array_from(*content))
            case "list", items:
                (value := self._kept([])).extend(map(self.unpack, items))
                return value
            case "dict", items:
                (value := self._kept({})).update(map(self.unpack, item) for item in items)
                return value
        raise ValueError("a value of an unknown kind")

    def _kept(self, value: Any) -> Any:
        self._seen.append(value)
        return value


def _array_from(dtype: str, shape: list[int], text: str) -> np.ndarray:
    if np.dtype(dtype).kind not in _NUMERIC:
        raise ValueError("an array that holds no numbers")
    return np.frombuffer(base64.b64decode(text), dtype).reshape(shape).copy()
