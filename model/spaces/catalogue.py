"""Any space, from its description."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

import networkx as nx

from ...agents.common.errors import InputError, look_up, quoted
from ...agents.common.other_names import ours_for
from ...agents.common.spec import read_shorthand
from ..files.maps.reader import holds_a_map, names_a_map
from .maps import TOWN, Map, town
from .matching import Matched
from .networks import Network
from .random_networks import RandomGraph, RandomRegular, ScaleFree, SmallWorld
from .regular import Group, Lattice, Ring, Space

_KINDS = (Group, Lattice, Ring, SmallWorld, ScaleFree, RandomGraph, RandomRegular, Matched)
SPACES: dict[str, type[Space]] = {space.kind: space for space in _KINDS}


def space_of(space: object) -> Space:
    """Return the space for whatever a user may give as `space`. Only a `Path` is a file."""
    if isinstance(space, Space):
        return space
    if isinstance(space, nx.Graph):
        return Network.from_graph(space)
    if isinstance(space, os.PathLike):
        return (Map if holds_a_map(Path(space)) else Network).from_file(space)
    if isinstance(space, str):
        return _from_text(space)
    if isinstance(space, Mapping) and "type" not in space:
        fields = dict(space)
        kinds: dict[str, type[Space]] = {**SPACES, Network.kind: Network, Map.kind: Map}
        return kinds[look_up("space", fields.pop("kind", Network.kind), kinds)].of(fields)
    if isinstance(space, Mapping) or hasattr(type(space), "__geo_interface__"):
        return Map(space)
    raise InputError(f"space should be a space, a graph or its description, not {quoted(space)}.")


def _from_text(text: str) -> Space:
    file_name = re.sub(r":\s*\w+\s*=.*", "", text)  # without any options
    if names_a_map(file_name) or file_name.lower().endswith(".csv"):
        raise InputError(
            f"Here a file is given as a Path, such as Path({quoted(file_name)}). To give options "
            "too, use Map.from_file or Network.from_file."
        )
    kind, plain, named = read_shorthand(text)
    ours = look_up("space", kind, [*SPACES, TOWN])
    if ours == TOWN:
        if plain:
            raise InputError("Name each option of the town, as in town:contiguity=rook.")
        return town(**named)
    if plain[1:] and SPACES[ours].model_fields.get("seed") and not ours_for(kind, {}, [ours]):
        raise InputError(  # NetworkX takes other numbers there, such as half the degree
            f"Name each number after the size, as in {ours}:{plain[0]},degree=4."
        )
    sizes = plain[0].lower().replace("×", "x").split("x") if plain else []
    return SPACES[ours](*sizes, *plain[1:], **named)
