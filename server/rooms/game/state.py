"""A game's state, such as the commons' stock, as the class sees it."""

from contextlib import suppress
from typing import NamedTuple

from ....agents.common.errors import InputError
from ....agents.parts import Memory
from ....model.measures.built_in import of_state
from .play import Play


class Gauge(NamedTuple):
    name: str
    title: str  # under which rounds store it
    start: float
    is_share: bool


def gauges(play: Play) -> list[Gauge]:
    """Return the game's memories. If its code is not loaded, the stored rounds name them."""
    with suppress(InputError):
        stage = play.plan.played.stage
        return [
            Gauge(name, memory.title, getattr(stage, name), bool(measure.shares))
            for (name, memory), measure in zip(
                stage.declared(Memory).items(), of_state(stage), strict=True
            )
        ]
    stored = play.rounds[0]["state"] if play.rounds else {}
    return [Gauge(title, title, values[0], False) for title, values in stored.items()]


def level_now(play: Play, gauge: Gauge, seat: int) -> float:
    return play.rounds[-1]["state"][gauge.title][seat] if play.rounds else gauge.start
