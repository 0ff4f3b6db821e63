"""The sweep that plays a tournament's matches of one length."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from ...model.engine.roster import Roster
from ...model.mixes import name_of
from ...model.settings import RoomySettings
from ..plan import Sweep


class Matches(Sweep):
    """It varies `method` over pairs. Keys, seeds and numbers are those of a plain Sweep."""

    _spare: tuple[Any, ...] = ()

    def with_room_for(self, methods: Iterable[Any]) -> "Matches":
        """Compile these in too, so that any choice among them needs no other loop."""
        other = self.replace()
        other._spare = tuple(methods)
        return other

    @cached_property
    def played(self) -> dict[str, Any]:
        roster, pairs = Roster(), (settings.methods() for settings in self.all_settings)
        for method in dict.fromkeys(each for some in (*pairs, self._spare) for each in some):
            roster.enrol(method)
        entrants = tuple(sorted(roster.played, key=name_of))
        return {
            key: RoomySettings.of_settings(settings, entrants)
            for key, settings in super().played.items()
        }
