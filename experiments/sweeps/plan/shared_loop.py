"""A sweep over methods that compiles one loop for them all, where a plain one needs one each."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from ....model.interface import code_of
from ....model.settings import RoomySettings
from ....model.settings.mixes import name_of
from .sweep import Sweep


class SharedLoopSweep(Sweep):
    """A sweep with the keys, seeds and numbers of a plain one, whose methods share one loop."""

    _spare: tuple[Any, ...] = ()

    def with_room_for(self, methods: Iterable[Any]) -> Self:
        """Return a copy whose loop has these methods too, so that later sweeps can share it."""
        other = self.replace()
        other.make_room_for(methods)
        return other

    def make_room_for(self, methods: Iterable[Any]) -> None:
        """Do the same in place, which is too late once `played` has been read."""
        self._spare = tuple(methods)

    @cached_property
    def played(self) -> dict[str, Any]:
        own = (method for settings in self.all_settings for method in settings.methods())
        codes = dict.fromkeys(map(code_of, dict.fromkeys((*self._spare, *own))))
        entrants = tuple(sorted(codes, key=name_of))
        return {
            key: RoomySettings.of_settings(settings, entrants)
            for key, settings in super().played.items()
        }
