"""Results by place: a table of the agents, the map with that table, and Moran's I."""

from typing import Any

import numpy as np
import pandas as pd

from ...agents.common.errors import InputError, quoted, unknown
from ...agents.now import SAT_OUT
from ...agents.parts.traits import PRESENT
from ...agents.rules import NO_MODE, NR
from ..files.maps.geojson import geojson_bytes
from ..measures.base import Results
from ..measures.spatial import morans_i
from ..spaces.maps import Map
from ..spaces.networks import Network
from ..traits.values import trait_name, trait_value
from .dilemma import DilemmaWorld
from .traits import trait_table

_OF_A_MOVE = {  # the agent columns that are numbers, and where each is stored
    "action": "action",
    "reward": "reward",
    "mode": "mode",
    "evaluation": "kept_evaluation",
    "lambda": "kept_bonus",
}


def agent_table(world: DilemmaWorld, means: Results) -> pd.DataFrame:
    """Return a row for each agent, by its name: its method and game now, and these means."""
    of_agents = {
        "method": pd.Categorical.from_codes(world.storage["label"].astype(int), world.labels),
        "game": pd.Categorical.from_codes(
            world.regions.of_agents.astype(int), world.regions.labels
        ),
        "partners": world.partners.degrees,
    }
    table = pd.DataFrame(of_agents | means, trait_table(world).index)
    return table if world.actions.are_c_and_d else table.drop(columns="cooperation")


def map_with(world: DilemmaWorld, table: pd.DataFrame) -> bytes:
    """Return the map as GeoJSON, with the table, the present traits and its own columns."""
    space = map_of(world)
    results = table.reset_index().items()
    traits = trait_table(world)
    is_new = [not _is_as_in(space, name, values) for name, values in traits.items()]
    columns = [*results, *traits.loc[:, is_new].items(), *space.columns.items()]
    names, *others = ((heading, list(values)) for heading, values in columns)
    listed = [names, *(each for each in others if each[1] != names[1])]
    return geojson_bytes(space.shapes.geometries, listed, space.shapes.crs)


def _is_as_in(space: Map, name: str, values: pd.Series) -> bool:
    """Return whether a trait is still just one of the map's own columns."""
    return bool(space.columns) and space.traits.get(name) == tuple(values)


def map_of(world: DilemmaWorld) -> Map:
    if not isinstance(world.space, Map):
        raise InputError("Only a map can be written as GeoJSON, and this space is none.", "space")
    return world.space


def moran_of(world: DilemmaWorld, given: Any) -> float:
    values = _named(world, given) if isinstance(given, str) else _in_order(world, given)
    return morans_i(world.partners, _as_numbers(values))


def _named(world: DilemmaWorld, given: str) -> Any:
    name = trait_name(given)
    attributes = world.space.attributes if isinstance(world.space, Network) else {}
    if name in world.traits:
        return world.traits[name].as_column(world.storage[PRESENT + name])
    if name in attributes:
        return attributes[name]
    if name not in _OF_A_MOVE:
        raise unknown("trait or column", given, (*world.traits, *attributes, *_OF_A_MOVE))
    if not world.cycle:
        raise InputError(f"Nobody has a {name} yet: step or run the model first.")
    values, is_absent = world.storage[_OF_A_MOVE[name]], world.storage["cause"] == SAT_OUT
    if name == "mode":
        values, is_absent = values == NR, is_absent | (values == NO_MODE)
    return np.where(is_absent, np.nan, values)


def _in_order(world: DilemmaWorld, given: Any) -> np.ndarray:
    """A Series whose index has the agents' names goes by those, and any other by its order."""
    if isinstance(given, pd.Series) and not pd.api.types.is_integer_dtype(given.index):
        names = trait_table(world).index
        if given.index.has_duplicates or len(names.difference(given.index)):
            raise InputError("A Series goes by its index, which should name each agent once.")
        given = given[names]
    elif isinstance(given, pd.Series) and not given.index.is_monotonic_increasing:
        raise InputError(
            "This Series is not in the order of its index, and either could be the agents'. Give "
            "series.sort_index(), or series.to_numpy()."
        )
    values = np.ravel(np.asarray(given, object))
    if len(values) != world.size:
        raise InputError(
            f"Moran's I takes a name, or one value for each of the {world.size:,} agents, not "
            f"{quoted(given)}."
        )
    return values


def _as_numbers(values: Any) -> np.ndarray:
    """Two words count as 0 and 1, and a blank as NaN."""
    found = [*map(trait_value, np.asarray(values, object))]
    if words := sorted({each for each in found if isinstance(each, str)}):
        if len({*found} - {None}) > 2:
            raise InputError(
                f"Moran's I takes numbers or two words, and here {quoted(words[0])} is one of many."
            )
        found = [None if each is None else float(each == words[0]) for each in found]
    return np.array(found, float)
