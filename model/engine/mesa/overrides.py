"""Finds where a user's code replaces ours, so that `run()` never skips it."""

from typing import Any

from ....agents.learner import Learner
from ....agents.player import Player


def agents_in_python(model: Any) -> dict[int, set[str]]:
    """The agents that the compiled loop cannot stand in for, with what each overrides."""
    if model._awaits_players and _is_unchanged(Learner):
        return {}
    suspects = set(model._customised)
    for kind, agents in model.agents_by_type.items():
        if issubclass(kind, Player) and next(iter(agents))._overrides():
            suspects.update(agents)
    found = {agent.index: agent._overrides() for agent in suspects}
    return {index: names for index, names in sorted(found.items()) if names}


def _is_unchanged(kind: type[Player]) -> bool:
    return all(getattr(kind, hook) is ours for hook, ours in kind._originals.items())


def needs_single_steps(model: Any) -> bool:
    """Whether the user has changed how the model steps, or has scheduled Mesa events."""
    return (
        getattr(model._user_step, "__func__", None) is not model._originals["step"]
        or getattr(model.play_cycle, "__func__", None) is not model._originals["play_cycle"]
        or model.step != model._wrapped_step
        or has_events(model)
        or hasattr(model, "simulator")
    )


def has_events(model: Any) -> bool:
    return len(getattr(model, "_event_list", ())) > 1  # one is Mesa's own, for the next step


def cancel_events(model: Any) -> None:
    if has_events(model):
        for event in model._event_list.peek_ahead(len(model._event_list)):
            if getattr(event.fn(), "__self__", None) is not model._default_schedule:
                event.cancel()
