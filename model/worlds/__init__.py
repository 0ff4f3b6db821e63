"""Each model's world: how it is built from settings, changed, and turned into results."""

from typing import Any

from ..engine.world import World
from ..settings import Settings
from .bargaining import BargainingWorld
from .dilemma import DilemmaWorld

WORLDS: dict[str, type[World]] = {"dilemma": DilemmaWorld, "bargaining": BargainingWorld}


def world_of(settings: Settings, seed: int) -> World:
    """A world at cycle 0, with no Mesa model around it."""
    kind: Any = WORLDS[settings.kind]
    return kind(settings.model_copy(update={"seed": seed}))
