"""A world's state as named arrays and plain data, free of how it is laid out in memory."""

from typing import Any

import numpy as np

from ...agents.common.errors import InputError, quoted
from ...agents.luck import MAX_CYCLES
from ...agents.methods.base import SHARED
from ...agents.now import FREE, Noted
from ...agents.parts import Lifetime, Note
from ..games.stage import OWNER
from ..settings.mixes import is_own_class
from ..society.rule import SOCIETY
from ..spaces.links import Links
from .state import sizes
from .state.integrity import require
from .world import World

MAX_SAVED = 1e220  # no Q-value can pass it by learning
State = dict[str, Any]
_OF_PARTS = ("memory.", "table.", "parameter.", OWNER, SOCIETY)  # how their keys begin


def state_of(world: World) -> State:
    """A copy of all that play or interventions can change."""
    storage = world.storage
    state = {
        **world.game_state(),
        "labelled": list(world.roster.labelled),
        "played": list(world.roster.played),
        "changed_for_all": world.society.changed,
        "trail_from": world.trail_from,
        "sized_for": world.sized_for.copy(),
        "partner_counts": world.partners.degrees,
        "partners": world.partners.targets,
        **{key: storage.copy_of(key) for key in _saved_keys(world)},
    }
    if world.neighbors is not world.partners:
        state.update(neighbor_counts=world.neighbors.degrees, neighbors=world.neighbors.targets)
    return state


def difference(world: World, known: State) -> str | None:
    """The name of a kept column in which the world differs from that state, if there is one."""
    layout = world.storage.layout
    for key in layout.keys_with(Lifetime.KEPT):
        if key not in known or not np.array_equal(world.storage.copy_of(key), known[key], True):
            return (layout.stored | layout.declared)[key].name
    return None


def _saved_keys(world: World) -> list[str]:
    return world.storage.layout.keys_with(Lifetime.KEPT, Lifetime.NOTED)


def restore(world: World, state: State) -> None:
    """Go back to a state. It may come from a file, so all that indexes memory is checked."""
    _rearrange(world, state)
    _check_ranges(world, state)
    _start_what_is_new(world, state)
    storage, saved = world.storage, _saved_keys(world)
    for key, values in state.items():
        if key in saved:
            _fill(world, key, values)
        elif key.startswith(_OF_PARTS) and key not in storage.layout.declared:
            raise _no_longer_declared(key)
    if world.structure.is_built_in:  # Users' code may write any value.
        for parameter in SHARED.values():
            parameter.check(storage[parameter.key].min())
            parameter.check(storage[parameter.key].max())
    world.check_restored()
    if world.society.rules:
        world.society.check_restored(storage, world.partners, len(world.labels))
        world.refresh()


def _rearrange(world: World, state: State) -> None:
    """Blank storage, for the state's links, methods and game."""
    size = world.size
    partners = neighbors = _links(state["partner_counts"], state["partners"], world.partners)
    if "neighbors" in state:
        neighbors = _links(state["neighbor_counts"], state["neighbors"], world.neighbors)
    require(len(set(state["labelled"])) == len(state["labelled"]), "methods")
    require(not any(map(is_own_class, state["played"])), "methods")
    world.roster = world.roster.with_methods(state["labelled"], state["played"])
    world.restore_game(state)
    sized_for = state.get("sized_for", partners.degrees)
    require(sized_for.shape == (size,) and sized_for.dtype.kind == "i", "links")
    require((sized_for >= 0) & (sized_for < size), "links")
    world.sized_for, world.trail_from = sized_for, int(state.get("trail_from", MAX_CYCLES))
    changed = state.get("changed_for_all", {}).items()
    world.society.changed = {name: SHARED[name].check(value) for name, value in changed}
    world.arrange(partners, neighbors)


def _start_what_is_new(world: World, state: State) -> None:
    """What a method has come to declare since the state was saved starts as the method says."""
    storage = world.storage
    new = (storage.layout.declared.keys() & storage.layout.slots.keys()) - state.keys()
    for place, kind in enumerate(world.roster.classes):
        for each in (each for each in kind.declarations.values() if each.key in new):
            storage[each.key][state["method"] == place] = getattr(each, "start", 0)


def _fill(world: World, key: str, values: Any) -> None:
    storage, layout = world.storage, world.storage.layout
    if key in layout.tables:
        rows = storage.rows_of()
        require(values.shape == (rows.sum(), *layout.shapes[key]), "size of the tables")
        require(np.abs(values) <= MAX_SAVED, "Q-values")
        storage.table(key)[rows] = values
    else:
        require(values.shape == storage[key].shape, "number of agents")
        require(values.dtype.kind == storage[key].dtype.kind, key)
        is_users = key in layout.declared and not world.structure.is_built_in
        require(is_users or key.startswith(("memory.", "trail")) or np.isfinite(values), key)
        storage[key][:] = values


def _no_longer_declared(key: str) -> InputError:
    """A key is like "game.memory.stock.float", or "table.q_act.state.action.0"."""
    words = key.split(".")
    *owners, _, name = words[:2] if "table." in key else words[:-1]
    owner = owners[-1] if owners else "method"
    return InputError(f"This run holds {quoted(name)}, which its {owner} no longer declares so.")


def _check_ranges(world: World, state: State) -> None:
    roster, storage = world.roster, world.storage
    noted = {name: state[each.key] for name, each in Noted.declared(Note).items()}
    require(noted["noted_partners"].shape == (world.size,), "number of agents")
    require((noted["noted_partners"] >= 0) & (noted["noted_partners"] < world.size), "partners")
    then = sizes.state_counts(world.sights(world.sizes_for(noted["noted_partners"])), world.history)
    require(then < 2**32, "partners")
    for values, low, high, what in (
        (state["state"], 0, storage["states"], "states"),
        (state["next_state"], 0, storage["states"], "states"),
        (state["defectors"], 0, world.size, "defectors"),
        (state["forced"], FREE, storage["actions"], "forced moves"),
        (state["action"], 0, storage["actions"], "actions"),
        (state["choice"], 0, storage["actions"], "actions"),
        (state["mode"], 0, 3, "modes"),
        (state["label"], 0, len(roster.labelled), "methods"),
        (state["method"], 0, len(roster.played), "methods"),
        (noted["noted_label"], 0, len(roster.labelled), "methods"),
        (noted["noted_method"], 0, len(roster.played), "methods"),
        (noted["noted_state"], 0, then, "states"),
        (noted["noted_next_state"], 0, then, "states"),
    ):
        require(values.shape == (world.size,), "number of agents")
        require((low <= values) & (values < high), what)


def _links(counts: Any, targets: Any, present: Links) -> Links:
    """Links that have weights never change, so the present ones must be those of the state."""
    size = present.size
    if present.weights is not None:
        require(np.array_equal(counts, present.degrees), "links")
        require(np.array_equal(targets, present.targets), "links")
        return present
    require(counts.shape == (size,) and counts.dtype.kind == "i", "links")
    require((counts >= 0) & (counts < size), "links")
    require(targets.shape == (counts.sum(),) and targets.dtype.kind == "u", "links")
    require(targets < size, "links")
    return Links.from_counts(counts, targets)
