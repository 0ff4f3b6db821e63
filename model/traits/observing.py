"""Observing a trait: an agent sees its own, and the commonest among its partners."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ...agents.now import Now
from ...agents.parts import phase, view
from ...agents.parts.traits import PRESENT
from ...agents.turn import Turn
from ..observations import Observation, Scene
from .columns import grouping
from .known import KnownTrait


@lru_cache(maxsize=256)
def observation_of(trait: KnownTrait) -> type[Observation]:
    groups, labels = grouping(trait, PRESENT), trait.labels
    kinds = len(labels) ** 2

    def sight(now: Now) -> int:
        group = view(groups, now.world, now.index)
        return group.of(now.index) * group.count + group.commonest(now)

    def looked(agent: Turn, state: int, now: Now) -> int:
        """Return the state with what the agent sees now in place of what it saw last."""
        return state - state % kinds + sight(now) if agent.states > 1 else 0

    class Meeting(Observation):
        """Its own value, and its partners': 'red meets blue'."""

        between = ", then "

        @staticmethod
        def count(scene: Scene) -> Any:
            return kinds

        def see(self, agent: Turn, actions: Sequence[int]) -> int:
            """What it saw when it chose."""
            return agent.state % kinds

        @phase(before="choose")
        def look(self, now: Now) -> None:
            """Its partners may be new, so it acts on what it sees now."""
            agent = view(Turn, self.world, self.index)
            if agent.partners:
                agent.state = looked(agent, agent.state, now)

        @staticmethod
        def name(seen: int, scene: Scene) -> str:
            own, theirs = divmod(seen, len(labels))
            return f"{labels[own]} meets {labels[theirs]}"

    class ChangingMeeting(Meeting):
        @phase(before="learn")
        def look_again(self, now: Now) -> None:
            """It learns from what it would see of the same partners, after this cycle's changes."""
            agent = view(Turn, self.world, self.index)
            if agent.partners:
                agent.next_state = looked(agent, agent.next_state, now)

    return ChangingMeeting if trait.changes else Meeting
