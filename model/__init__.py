"""Games, spaces, the Mesa models and their compiled loops."""

import os
from collections.abc import Iterable
from typing import Any

from ..agents.errors import InputError
from . import saving
from .bargaining import BargainingModel
from .bargaining_game import BargainingGame
from .base import CycleModel
from .collector import Collector
from .dilemma import DilemmaModel
from .games import Game
from .interventions import TablesReset
from .networks import Network, RandomGraph, RandomRegular, ScaleFree, SmallWorld
from .settings import BargainingSettings, DilemmaSettings
from .spaces import Group, Lattice, Ring

MODELS: dict[str, type[CycleModel]] = {"dilemma": DilemmaModel, "bargaining": BargainingModel}


def load(path: str | os.PathLike, methods: Iterable[Any] = ()) -> Any:
    """Read a saved model of either kind. `methods` are your own classes and rules that it uses."""
    return saving.load(path, list(MODELS.values()), methods)


__all__ = [
    "MODELS",
    "BargainingGame",
    "BargainingModel",
    "BargainingSettings",
    "Collector",
    "DilemmaModel",
    "DilemmaSettings",
    "Game",
    "Group",
    "InputError",
    "Lattice",
    "Network",
    "RandomGraph",
    "RandomRegular",
    "Ring",
    "ScaleFree",
    "SmallWorld",
    "TablesReset",
    "load",
]
