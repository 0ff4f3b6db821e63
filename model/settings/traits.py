"""The setting `traits`, from whatever a user may give: text, a dict, a table or a file.

It becomes a dict from each trait's name to a mix of values, or to None for an attribute of the
network. With the entry NAMES, its lists go by those names, and not in the order of the agents.
"""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...agents.common.errors import InputError, quoted
from ...agents.common.spec import number_text
from .. import files
from ..files.networks.cells import plain
from ..files.networks.ties import counted
from ..files.nodes import NAMING, read_nodes
from ..notices import Notice, tell_once
from ..spaces.networks import Network
from ..spaces.regular import Space
from ..traits.values import checked_name, trait_value
from .mixes import Mix, mix_of, mix_text

NAMES = "name"
MAX_TRAITS = 64
GivenTraits = dict[str, Mix]
_LISTS = (list, tuple, range, np.ndarray, pd.Series, pd.Categorical)
_AS_TEXT = "Write a name, and then each value with its share, as in tag:red=0.5,blue=0.5."
_FORMS = 'as in {"tag": {"red": 0.5, "blue": 0.5}} or "tag:red=0.5,blue=0.5", a table, or a Path'


def traits_given(given: Any, space: Space | None) -> GivenTraits:
    entries = _entries(given, space)
    if len(entries) > MAX_TRAITS:
        raise InputError(f"A model has up to {MAX_TRAITS} traits, not {len(entries):,}.")
    found = {checked_name(heading): values for heading, values in entries}
    if len(found) < len(entries):
        raise InputError("Two traits have the same name, apart from letter case or punctuation.")
    return {name: _values(name, values) for name, values in found.items()}


def _entries(given: Any, space: Space | None) -> list[tuple[Any, Any]]:
    if isinstance(given, os.PathLike):
        return by_names(read_nodes(files.read_bytes(given), Path(given).name), space)
    if isinstance(given, pd.DataFrame):
        return _in_frame(given, space)
    if isinstance(given, str):
        entries = [each.partition(":") for each in given.split(";") if each.strip()]
        if any({*name} & {*",="} for name, _, _ in entries):
            raise InputError(_AS_TEXT)
        return [(name, values if colon else None) for name, colon, values in entries]
    if isinstance(given, Mapping):
        return _in_mapping(given)
    if given is None or isinstance(given, list | tuple):
        return [(name, None) for name in given or ()]
    raise InputError(f"traits gives values by name, {_FORMS}; not {quoted(given)}.")


def _in_mapping(given: Mapping) -> list[tuple[Any, Any]]:
    """A Series that has an index of its own goes by that, so all lists must share it."""
    lists = [each for each in given.values() if isinstance(each, _LISTS)]
    named = [each for each in lists if isinstance(each, pd.Series) and not _is_in_order(each)]
    if not named:
        return list(given.items())
    if len(named) < len(lists) or not all(each.index.equals(named[0].index) for each in named):
        raise InputError(
            "A Series goes by its index, and these lists have not all the same one. Join them in "
            "one DataFrame."
        )
    return [(NAMES, named[0].index.tolist()), *given.items()]


def _is_in_order(table: pd.DataFrame | pd.Series) -> bool:
    return table.index.equals(pd.RangeIndex(len(table)))


def _in_frame(table: pd.DataFrame, space: Space | None) -> list[tuple[Any, Any]]:
    """Rows go by a column such as `name`, or by their index. With neither, they go in order."""
    if table.columns.has_duplicates:
        raise InputError(
            f"Two columns are headed {quoted(table.columns[table.columns.duplicated()][0])}."
        )
    columns = {str(heading): values.tolist() for heading, values in table.items()}
    if any(plain(heading) in NAMING for heading in columns):
        return by_names(columns, space)
    if _is_in_order(table):
        return list(columns.items())
    return by_names({NAMES: table.index.tolist(), **columns}, space)


def by_names(columns: dict[str, list], space: Space | None) -> list[tuple[Any, Any]]:
    """Find the column that names the agents. Where they have only numbers, rows may go in order.

    Any other column with a heading such as `label` is a trait only if its values repeat.
    """
    headed = [each for each in columns if plain(each) in NAMING]
    texts = {each: [*map(number_text, columns[each])] for each in headed or [*columns][:1]}
    if isinstance(space, Network):
        nodes = set(space.nodes)
        chosen = [max(texts, key=lambda each: len(nodes.intersection(texts[each])))]
    else:
        chosen = [each for each in texts if _are_numbers(texts[each], each in headed)][:1]
    unique = [each for each in headed if len({*texts[each]}) == len(texts[each])]
    left_out = {*chosen, *unique, NAMES}
    others = [entry for entry in columns.items() if entry[0] not in left_out]
    return [*((NAMES, texts[each]) for each in chosen), *others]


def _are_numbers(texts: list[str], is_headed_so: bool) -> bool:
    """Whether a column gives the agents' numbers. With another heading, it must count them off."""
    numbers = sorted(int(text) for text in texts if text.isdecimal() and len(text) < 10)
    counts = (list(range(first, first + len(texts))) for first in (0, 1))
    return len(numbers) == len(texts) and (is_headed_so or numbers in counts)


def _values(name: str, given: Any) -> Mix:
    if isinstance(given, _LISTS) and not isinstance(given, list | tuple):
        given = np.ravel(given).tolist()  # A grid's rows follow one another, as its agents do.
    if name == NAMES:
        if not isinstance(given, list | tuple):
            raise InputError(f"{NAMES} lists the agents whom the other lists are about.")
        return tuple(map(str, given))
    with files.errors_in(f"The trait {name}"):
        return mix_of(given, trait_value)


def rows_of_agents(names: tuple[str, ...], space: Space) -> np.ndarray:
    """Return each agent's place among `names`. Agents without names go by number, from 1 or 0."""
    rows = {name: row for row, name in enumerate(names)}
    if len(rows) < len(names):
        twice = next(name for row, name in enumerate(names) if rows[name] != row)
        raise _misnamed(f"two rows for {quoted(twice)}" if twice else "rows with no name", names)
    from_0 = not isinstance(space, Network) and "0" in rows
    agents = [str(i) if from_0 else space.name_of(i) for i in range(space.agent_count)]
    if lacking := [name for name in agents if name not in rows]:
        raise _misnamed(f"no row for {some_agents(lacking)}", names)
    return np.array([rows[name] for name in agents])


def _misnamed(fault: str, names: tuple[str, ...]) -> InputError:
    begins = f"; it begins with {quoted(names[0])}" if names and names[0] else ""
    return InputError(
        f"The table of traits has {fault}. Its column `name`, or else its first, should name each "
        f"agent once{begins}.",
        "traits",
    )


def tell_of_spare_rows(names: tuple[str, ...], space: Space) -> None:
    if spare := sorted({*range(len(names))} - {*rows_of_agents(names, space).tolist()}):
        count, first = counted(len(spare), "row"), quoted(names[spare[0]])
        tell_once(
            Notice(f"Not used in the table of traits: {count} for no agent, such as {first}.")
        )


def some_agents(names: list[str]) -> str:
    first = quoted(names[0])
    return f"agent {first}" if len(names) == 1 else f"{len(names):,} agents, such as {first}"


def traits_text(traits: GivenTraits) -> str:
    return "; ".join(n if mix is None else f"{n}:{mix_text(mix)}" for n, mix in traits.items())


def names_in(given: Any) -> tuple[str, ...]:
    """Return the traits' names in a list, or in a text with commas."""
    listed = given.split(",") if isinstance(given, str) else given or ()
    if not isinstance(listed, Iterable):
        raise InputError(f"heritable names traits, as in 'tag,size', not {quoted(given)}.")
    return tuple(sorted({checked_name(name) for name in listed if str(name).strip()}))
