"""State that a user's code has added to a model, as it goes into a saved run and comes back."""

import json
from typing import Any

import numpy as np

from ..agents.errors import InputError, quoted
from . import overrides


def own_state_of(model: Any) -> dict[str, Any]:
    """Refuses whatever could not be brought back exactly."""
    if overrides.has_events(model):
        raise InputError("Cannot save while Mesa events are scheduled: they are code.")
    if len(model.agents) != len(model.players):
        raise InputError("Cannot save agents that were added beside the model's players.")
    if not hasattr(model.datacollector, "own_columns"):
        raise InputError("Cannot save a plain DataCollector's data. Use dilemmas.model.Collector.")
    of_agents = {str(agent.index): _attributes(agent) for agent in model.customised}
    return {
        "attributes": {"model": _attributes(model), **of_agents},
        "own_columns": _exact(model.datacollector.own_columns(), "the data of your own reporters"),
    }


def _attributes(owner: Any) -> dict[str, Any]:
    attributes = owner.own_attributes().items()
    return {name: _exact(value, f"{type(owner).__name__}.{name}") for name, value in attributes}


def _exact(value: Any, what: str) -> Any:
    """The value as JSON will give it back, unless that would not be the same."""
    try:
        copy = json.loads(json.dumps(value, default=np.generic.item))
        same_kind = type(copy) is type(value) or not isinstance(value, dict | list)
        if same_kind and (copy == value or repr(copy) == repr(value)):
            return copy
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"Cannot save {what}: a saved run holds only numbers, text, lists and dicts with text keys."
    )


def restore_own_state(model: Any, header: dict[str, Any]) -> None:
    overrides.cancel_events(model)  # the constructor's, which had fired when the run was saved
    for key, attributes in header["attributes"].items():
        owner = model if key == "model" else model.players[model.index_of(int(key))]
        ours = set(dir(owner)) - {*owner.own_attributes(), "running"}
        for name, value in attributes.items():
            default = getattr(type(owner), name, print)  # a plain class attribute is the user's
            if name in ours and (callable(default) or hasattr(default, "__get__")):
                raise InputError(f"The saved run is damaged (attribute {quoted(name)}).")
            setattr(owner, name, value)
    model.datacollector.keep_columns(header["own_columns"])
