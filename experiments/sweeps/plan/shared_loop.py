"""A sweep over methods that compiles one loop for them all, where a plain one needs one each."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from ....model.engine.state.roster import Roster
from ....model.settings import RoomySettings
from ....model.settings.mixes import name_of
from .sweep import Sweep


class SharedLoopSweep(Sweep):
    """Its keys, seeds and numbers are those of a plain Sweep."""

    _spare: tuple[Any, ...] = ()

    def with_room_for(self, methods: Iterable[Any]) -> Self:
        """Compile these in too, so that other sweeps among them need no other loop."""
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
    """What is compiled for it, whatever its parameters."""
    roster = Roster()
    roster.enrol(method)
    return roster.played[0]
