"""State that a user's code has added to a model, as it goes into a saved run and comes back."""

from typing import TYPE_CHECKING, Any

from ...agents.common.errors import InputError, quoted
from ..engine.mesa import overrides
from .plain_data import Packer, Unpacker

if TYPE_CHECKING:
    from ..base import CycleModel

# Methods that play never calls. A user's value of the same name is only in the way of that one.
_MAY_BE_HIDDEN = (
    *("animate", "at", "history", "plot", "policies", "policy", "what_if"),
    *("agent_means", "game_of", "moran", "to_geojson"),
)


def own_state_of(model: "CycleModel") -> dict[str, Any]:
    """Refuses whatever could not be brought back exactly."""
    if overrides.has_events(model):
        raise InputError("Cannot save while Mesa events are scheduled: they are code.")
    players = () if model._our_members.are_awaited else model.players
    if players and len(model.agents) != len(players):
        raise InputError("Cannot save agents that were added beside the model's players.")
    if not hasattr(model.datacollector, "own_columns"):
        raise InputError("Cannot save a plain DataCollector's data. Use dilemmas.model.Collector.")
    packer = Packer(players, model.world.storage.blocks["tables"])
    owners = {"model": model, **{str(i): model.players[i] for i in _customised(model)}}
    return {
        "attributes": {key: _attributes(owner, packer) for key, owner in owners.items()},
        "own_columns": packer.pack(model.datacollector.own_columns(), "your reporters' data"),
    }


def _customised(model: "CycleModel") -> list[int]:
    return sorted(agent.index for agent in model._our_members.customised)


def _attributes(owner: Any, packer: Packer) -> dict[str, Any]:
    attributes = owner._own_attributes().items()
    return {name: packer.pack(v, f"{type(owner).__name__}.{name}") for name, v in attributes}


def restore_own_state(model: "CycleModel", header: dict[str, Any]) -> None:
    overrides.cancel_events(model)  # the constructor's, which had fired when the run was saved
    unpacker = Unpacker(lambda index: model.players[index])
    for key, attributes in header["attributes"].items():
        owner = model if key == "model" else model.players[model._index_of(int(key))]
        ours = set(object.__dir__(owner)) - {*owner._own_attributes(), "running", *_MAY_BE_HIDDEN}
        for name, value in attributes.items():
            default = getattr(type(owner), name, print)  # a plain class attribute is the user's
            if name in ours and (callable(default) or hasattr(default, "__get__")):
                raise InputError(f"The saved run is damaged (attribute {quoted(name)}).")
            setattr(owner, name, unpacker.unpack(value))
    collector = model.datacollector
    collector.keep_columns(columns := unpacker.unpack(header["own_columns"]))
    if any(each.get("cycle") for each in columns.values()):  # fail now if they are damaged
        collector.get_model_vars_dataframe()
        collector.get_agent_vars_dataframe()
