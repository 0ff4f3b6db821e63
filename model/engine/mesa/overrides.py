"""Finds where a user's code replaces ours, so that the loop never skips it."""

from typing import TYPE_CHECKING

from ....agents.learner import Learner
from ....agents.player import Player

if TYPE_CHECKING:
    from ...base import CycleModel


def agents_in_python(model: "CycleModel") -> dict[int, set[str]]:
    """The agents that the loop cannot stand in for, by rising index, with what each overrides."""
    members = model._our_members
    if members.overriding is None:
        suspects = set(members.with_own_hooks)
        for kind in _changed_classes(model):
            suspects.update(model.agents_by_type[kind])
        found = {agent.index: agent._overrides() for agent in suspects}
        members.overriding = {index: names for index, names in sorted(found.items()) if names}
    return members.overriding


def changes_the_cycle(model: "CycleModel") -> bool:
    """Whether any agent's turn, or the order of the turns, is a user's. Every step asks."""
    if getattr(model.play_cycle, "__func__", None) is not model._originals["play_cycle"]:
        return True
    own_hooks = (agent._overrides() for agent in model._our_members.with_own_hooks)
    return bool(_changed_classes(model)) or any(own_hooks)


def _changed_classes(model: "CycleModel") -> list[type[Player]]:
    kinds = [Learner] if model._our_members.are_awaited else model.agents_by_type
    return [kind for kind in kinds if issubclass(kind, Player) and kind._has_own_hooks()]


def needs_single_steps(model: "CycleModel") -> bool:
    """Whether the user has changed how the model steps, or has scheduled Mesa events."""
    return (
        getattr(model._user_step, "__func__", None) is not model._originals["step"]
        or getattr(model.play_cycle, "__func__", None) is not model._originals["play_cycle"]
        or model.step != model._wrapped_step
        or has_events(model)
        or "simulator" in model.__dict__
    )


def has_events(model: "CycleModel") -> bool:
    events = model.__dict__.get("_event_list", ())  # which Mesa 3.3 lacks
    return len(events) > 1  # One is Mesa's own, for the next step.


def cancel_events(model: "CycleModel") -> None:
    if has_events(model):
        for event in model._event_list.peek_ahead(len(model._event_list)):
            if getattr(event.fn(), "__self__", None) is not model._default_schedule:
                event.cancel()
