"""Games, spaces, the Mesa models and their compiled loops."""

import os
from collections.abc import Callable, Iterable
from typing import Any

from ..agents.common.errors import InputError
from ..agents.imitation import NOBODY
from .bargaining import BargainingModel
from .base import CycleModel
from .dilemma import DilemmaModel
from .engine.mesa.collector import Collector
from .games.bargain import BargainingGame
from .games.game import Game
from .games.stage import StageGame
from .measures.base import Maximum, Mean, Measure, Minimum, Sum, Sums
from .past.errors import NoPast
from .past.policies import Policy
from .past.what_if import WhatIf
from .saves import saving
from .settings import BargainingSettings, DilemmaSettings
from .society.matching import Matching
from .society.movement import STAY, Movement
from .society.reputation import Norm
from .society.rewiring import Rewiring
from .society.selection import Selection
from .spaces.maps import Map
from .spaces.matching import Matched
from .spaces.networks import Network
from .spaces.random_networks import RandomGraph, RandomRegular, ScaleFree, SmallWorld
from .spaces.regular import Group, Lattice, Ring
from .worlds.interventions import TablesReset

MODELS: dict[str, Callable[..., CycleModel]] = {
    "dilemma": DilemmaModel,
    "bargaining": BargainingModel,
}


def load(path: str | os.PathLike, methods: Iterable[Any] = ()) -> Any:
    """Read a saved model of either kind. `methods` are your own classes and rules that it uses."""
    return saving.load(path, [DilemmaModel, BargainingModel], methods)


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
    "Map",
    "Matched",
    "Matching",
    "Maximum",
    "Mean",
    "Measure",
    "Minimum",
    "Movement",
    "NOBODY",
    "Network",
    "NoPast",
    "Norm",
    "Policy",
    "RandomGraph",
    "RandomRegular",
    "Rewiring",
    "Ring",
    "STAY",
    "ScaleFree",
    "Selection",
    "SmallWorld",
    "StageGame",
    "Sum",
    "Sums",
    "TablesReset",
    "WhatIf",
    "load",
]
