"""Where each column lies in memory, given what the parts in use declare.

A world's memory is a few blocks, which are NumPy arrays:

    agents   a record for each agent, of the engine's Stored numbers
    own      a record for each agent, of its parts' parameters and memory
    notes    a record for each agent, of its notes
    rules    one record, of the social rules' parameters
    tables   a row for each state of each agent, with all tables side by side

Each number that is stored `apart`, and each declared Block, is a block of its own.
"""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ....agents.common.errors import InputError
from ....agents.methods.base import Method
from ....agents.parts import (
    Array,
    Block,
    Declared,
    Lifetime,
    Memory,
    Parameter,
    Part,
    Scalar,
    Stored,
    Table,
    Trait,
)
from ...measures.adding import CLOCK
from ...measures.base import Extreme, Measure, Sum, Sums, Tally
from ...society.rule import SOCIETY

MAX_CELLS = 250_000_000  # of an agent's tables, for one state. A NumPy record holds 2 GB.
# Compiled code writes notes on scrap paper. These names read the copies that it keeps.
ALIASES = {
    "kept_evaluation": "note.evaluation.float",
    "kept_bonus": "note.bonus.float",
    "kept_label": "note.noted_label.int",
}


class Actions(NamedTuple):
    counts: tuple[int, ...] = (2,)  # for each role
    are_c_and_d: bool = True

    @property
    def tallied(self) -> list[str]:
        """Columns of a row for each role: what it earned, and how often it played each action."""
        if self == Actions():  # The measures say all that there is to say of C and D.
            return []
        names = ["reward", *range(max(self.counts))]
        return [f"role.{role}.{name}" for role in range(len(self.counts)) for name in names]


class Slot(NamedTuple):
    """Element i of a column lies `offset + i * stride` bytes into its block."""

    block: str
    offset: int
    stride: int
    dtype: np.dtype
    field: str = ""  # if the block holds records


class CycleTallies:
    """Where the tallies of one cycle lie: whole sums, then real ones, then maxima and minima."""

    def __init__(self, measures: tuple[type[Measure], ...]) -> None:
        tallies = [tally for each in measures for tally in each.tallies()]
        whole = [each for each in tallies if isinstance(each, Sum) and each.kind is not float]
        real = [each for each in tallies if isinstance(each, Sum | Sums) and each not in whole]
        self.extremes = [each for each in tallies if isinstance(each, Extreme)]
        self.whole_count = len(whole)
        self.sum_columns: list[str] = []  # for each sum, the column of a row that it is added to
        self.places: dict[str, int] = {}  # by key
        for each in (*whole, *real):
            self.places[each.key] = len(self.sum_columns)
            self.sum_columns += each.columns
        for place, extreme in enumerate(self.extremes, len(self.sum_columns)):
            self.places[extreme.key] = place
        self.count = len(self.sum_columns) + len(self.extremes)


class Layout:
    def __init__(
        self, stored: tuple[type[Part], ...], measures: tuple[type[Measure], ...], actions: Actions
    ) -> None:
        parts = (*stored, *measures)
        declared = _declared_by(parts, Declared, Array)
        tallies = [tally for each in measures for tally in each.tallies()]
        # By key: what methods, games and rules declare for each agent, and what the engine does.
        self.declared = {key: each for key, each in declared.items() if not _is_for_all(each)}
        self.stored = _declared_by(parts, Stored)
        self.lists = _declared_by(parts, Block)
        self.scalars = tuple(_declared_by(parts, Scalar))
        most = max(actions.counts)  # A role with fewer actions leaves room unused.
        arrays = [each for each in (*declared.values(), *tallies) if isinstance(each, Array)]
        self.shapes = {each.key: each.shape(most, most) for each in arrays}
        _check_size({each: self.shapes[each.key] for each in arrays if isinstance(each, Table)})
        self._lay_out_tables()
        self._lay_out_blocks([each for key, each in declared.items() if key not in self.tables])
        self.header = (*self.dtypes, *self.scalars)  # what a compiled loop is given, in order
        self.sums = [column for tally in tallies for column in tally.columns]
        self.row_names = (*CLOCK, *self.sums, *actions.tallied)

    def keys_with(self, *lifetimes: Lifetime) -> list[str]:
        """The keys of the agents' columns and tables that have one of these lifetimes."""
        declared = self.stored | self.declared
        return [key for key, each in declared.items() if each.lifetime in lifetimes]

    @property
    def carried_blocks(self) -> list[str]:
        """Apart from the tables, the blocks that hold what one cycle leaves to the next."""
        keys = (key for key in self.keys_with(Lifetime.KEPT) if key not in self.tables)
        return list(dict.fromkeys(self.slots[key].block for key in keys))

    def blank_memory(self, method: type[Method]) -> dict[str, Any]:
        """By key, what an agent gets who takes up this method: its starts, and 0 for others'."""
        starts = {each.key: each.start for each in method.declared(Memory, Table).values()}
        return {key: starts.get(key, 0) for key in self._of_methods}

    def blank_rows(self, starts: dict[str, float], first_rewards: np.ndarray) -> np.ndarray:
        """Two rows of the tables: a blank one, and one to add to it over 1 - gamma.

        The tables named in `starts` begin with those values, and expect the `first_rewards`.
        """
        rows = np.zeros((2, self.row_width))
        for key, first in self.tables.items():
            columns = slice(first, first + math.prod(self.shapes[key]))
            rows[0, columns] = starts.get(key, self.declared[key].start)
            rows[1, columns] = first_rewards if key in starts else 0
        return rows

    def _lay_out_tables(self) -> None:
        self.tables: dict[str, int] = {}  # where each table by state starts in a row
        self.row_width = 0
        for key, each in self.declared.items():
            if isinstance(each, Table) and each.by_state:
                self.tables[key] = self.row_width
                self.row_width += math.prod(self.shapes[key])

    def _lay_out_blocks(self, declared: list[Any]) -> None:
        groups: dict[str, list[Any]] = {name: [] for name in _GROUPS}
        for each in sorted(declared, key=_is_a_flag):
            groups[_group_of(each)].append(each)
        records = {name: _record(map(self._field, group)) for name, group in groups.items()}
        # Selection copies a method's parameters, and blanks its memory, as runs of words.
        self.parameter_words = _words_in(records["parameters"])
        self.method_words = self.parameter_words + _words_in(records["memory"])
        self._of_methods = [each.key for each in groups["memory"]]
        widest_first = sorted(self.stored.values(), key=lambda each: -each.dtype.itemsize)
        self.dtypes = {
            "agents": _record(self._field(each) for each in widest_first if not each.apart),
            "own": _one_after_another([records[n] for n in ("parameters", "memory", "others")]),
            "rules": records["rules"],
            "notes": records["notes"],
            "tables": np.dtype("f8"),
            **{key: each.dtype for key, each in self.stored.items() if each.apart},
            **{key: each.dtype for key, each in self.lists.items()},
        }
        self.slots = dict(slot for block in self.dtypes for slot in self._slots_in(block))
        self.slots["words"] = Slot("own", 0, 8, np.dtype("i8"))  # the same memory, as plain words
        self.slots |= {alias: self.slots[key] for alias, key in ALIASES.items()}

    def _field(self, declared: Any) -> tuple:
        key = declared.key
        return (key, "f8", self.shapes[key]) if key in self.shapes else (key, declared.dtype)

    def _slots_in(self, block: str) -> Iterator[tuple[str, Slot]]:
        dtype = self.dtypes[block]
        if dtype.fields is None:
            yield block, Slot(block, 0, dtype.itemsize, dtype)
        stride = 0 if block == "rules" else dtype.itemsize
        for name, (kind, offset, *_) in (dtype.fields or {}).items():
            key = f"{block}_{name}" if block in self.lists else name
            yield key, Slot(block, offset, stride, kind, name)


layout_of = lru_cache(maxsize=64)(Layout)
_GROUPS = ("parameters", "memory", "others", "rules", "notes")


def _group_of(declared: Declared | Array) -> str:
    """The first two groups are a method's, and "others" are a game's or a social rule's."""
    if _is_for_all(declared):
        return "rules"
    if declared.lifetime is Lifetime.NOTED:
        return "notes"
    if declared.owner:
        return "others"
    return "parameters" if isinstance(declared, Parameter) else "memory"


def _declared_by(parts: Iterable[type[Part]], *kinds: type) -> dict[str, Any]:
    """By key. Tallies belong to a cycle and traits to the world, so both are left out."""
    found = (each for part in parts for each in part.declared(*kinds).values())
    return {each.key: each for each in found if not isinstance(each, Tally | Sums | Trait)}


def _is_for_all(declared: Declared | Array) -> bool:
    """A social rule's parameters are stored once, and not for each agent."""
    return isinstance(declared, Parameter) and declared.owner.startswith(SOCIETY)


def _is_a_flag(declared: Declared | Array) -> bool:
    return isinstance(declared, Declared) and declared.kind is bool


def _record(fields: Iterable[tuple]) -> np.dtype:
    return np.dtype(list(fields), align=True)


def _check_size(shapes: dict[Table, tuple[int, ...]]) -> None:
    sizes = {table: math.prod(shape) for table, shape in shapes.items()}
    if sum(sizes.values()) > MAX_CELLS:
        largest = max(sizes, key=sizes.__getitem__)
        raise InputError(
            f"The table {largest.name} is too large: it has {sizes[largest]:,} numbers, and all of "
            f"an agent's tables may have {MAX_CELLS:,}.",
            "method",
        )


def _words_in(part: np.dtype) -> int:
    return -(-part.itemsize // 8)


def _one_after_another(parts: list[np.dtype]) -> np.dtype:
    """One record, in which each of these starts on a new word."""
    fields: list[tuple[str, np.dtype, int]] = []
    start = 0
    for part in parts:
        fields += [(name, kind, start + at) for name, (kind, at, *_) in (part.fields or {}).items()]
        start += 8 * _words_in(part)
    names, formats, offsets = map(list, zip(*fields, strict=True))
    described: Any = {"names": names, "formats": formats, "offsets": offsets, "itemsize": start}
    return np.dtype(described)
