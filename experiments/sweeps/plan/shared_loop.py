"""A sweep over methods that compiles one loop for them all, where a plain one needs one each."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from ....model.engine.state.roster import Roster
from ....model.settings import RoomySettings
from ....model.settings.mixes import name_of
from .sweep import Sweep


class SharedLoopSweep(Sweep):
    """A sweep with the keys, seeds and numbers of a plain one, whose methods share one loop."""

    _spare: tuple[Any, ...] = ()

    def with_room_for(self, methods: Iterable[Any]) -> Self:
        """Return a copy whose loop has these methods too, so that later sweeps can share it."""
        other = self.replace()
        other._spare = tuple(methods)
        return other

    @cached_property
    def played(self) -> dict[str, Any]:
        own = (method for settings in self.all_settings for method in settings.methods())
        codes = dict.fromkeys(map(_code_of, dict.fromkeys((*self._spare, *own))))
        entrants = tuple(sorted(codes, key=name_of))
        return {
            key: RoomySettings.of_settings(settings, entrants)
            for key, settings in super().played.items()
        }


def _code_of(method: Any) -> Any:
    """Return what is compiled for a method, whatever its parameters."""
    roster = Roster()
    roster.enrol(method)
    return roster.played[0]
