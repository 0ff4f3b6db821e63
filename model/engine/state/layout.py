"""Where each column lies in memory, given the parts that are in use."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ....agents.code.fingerprint import is_library
from ....agents.common.errors import InputError
from ....agents.parts import Array, Memory, Note, Notes, Parameter, Part, Table
from ...measures.base import Extreme, Measure, Sum, Sums
from ...society.rule import SOCIETY
from .recording import AGENT_ROW, CLOCK

MAX_CELLS = 250_000_000  # of an agent's tables, for one state. A NumPy record holds 2 GB.


def record(fields: Any) -> np.dtype:
    return np.dtype(list(fields), align=True)


# What the engine keeps of each agent. Large populations are bound by memory, so it is small.
AGENT = record(
    {
        "previous_reward": "f8",
        "first_row": "u4",  # where its tables start, counted in states
        "states": "u4",
        "state": "u4",
        "next_state": "u4",
        "first_partner": "u4",  # where its list starts in partner_list
        "partners": "u4",
        "first_neighbor": "u4",
        "neighbors": "u4",
        "first_payoff": "u4",
        "defectors": "u4",
        "sights": "u4",
        "label": "u2",
        "method": "u2",
        "betrayed": "?",
        "modeless": "?",
        "is_watched": "?",
        "forced": "i1",
        "cause": "u1",
        "role": "u1",
        "actions": "u1",
        "partner_actions": "u1",
    }.items()
)
# What others read of it lies apart, to be read quickly.
PUBLIC = {
    "choice": "u1",
    "action": "u1",
    "reward": "f8",
    "mode": "i1",
    "conditions": "u1",
    "met": "u4",
    "trail": "f8",
}
# The whole numbers that are kept of a traced agent in each cycle; see tracing.py.
TRACED = {
    **{"state": "u4", "next_state": "u4", "met": "u4", "label": "u2"},
    **dict.fromkeys(("action", "cause", "mode", "conditions"), "i1"),
}
LISTS = {
    "tables": "f8",  # a row for each state of each agent, with all tables side by side
    "partner_list": "u4",
    "neighbor_list": "u4",
    "payoffs": "f8",
    "payoff_range": "f8",
    "verdicts": "f8",
    "watched": "u4",
    "tallies": "f8",  # the open row, and as much again for each further block
    "partials": "f8",  # each block's sums of one cycle
    "rows": "f8",
    "gates": "i8",
    **dict.fromkeys(("last_change", "learnt_in", "preferred"), "i8"),  # see agents/preferences.py
    "outcome": "i8",  # see loop.py
    "trail_from": "i8",
    "trace": "f8",
    **{f"trace_{name}": kind for name, kind in TRACED.items()},
    "visits": "i8",  # for each row of the tables
    # For social rules; see society.py.
    **dict.fromkeys(("templates", "kept_words", "heirlooms", "payoff_starts", "cramped"), "i8"),
    **dict.fromkeys(("order", "near_starts", "near_list", "reach_starts", "reach_list"), "u4"),
    **{"occupant": "i4", "cuts": "i4", "label_methods": "u2", "blank_rows": "f8"},
    # For leading an agent through recorded moves; see leading.py.
    **{"led_moves": "u1", "led_rewards": "f8", "led_jobs": "i8", "led_words": "i8"},
    **{"led_tables": "f8", "led_chances": "f8", "led_modes": "i1"},
}
BY_METHOD = ("agents", "defectors", "reward", "absent")  # the last columns of a row, for each label
SCALARS = (
    *("key", "cycle", "stop", "size", "width", "watching", "keeps_notes", "blocks"),
    *("thread", "threads", "fault", "tally", "phase", "first", "last", "payoff_count"),
    *("capacity", "tabulated", "founders", "cells", "group", "match_length"),
    *("traced", "traced_from", "traced_cycles", "traced_columns"),
    *("led", "led_state", "led_from", "led_to", "carries", "run", "runs", "move", "result"),
)


class Actions(NamedTuple):
    counts: tuple[int, ...] = (2,)  # for each role
    are_c_and_d: bool = True

    @property
    def tallied(self) -> list[str]:
        """Columns of a row for each role: what it earned, and how often it played each action."""
        names = ["reward", *range(max(self.counts))] * (self != Actions())
        return [f"role.{role}.{name}" for role in range(len(self.counts)) for name in names]


class Structure(NamedTuple):
    """All that a compiled loop is made for. No rate or seed is part of it."""

    stored: tuple[type[Part], ...]  # whose declarations every agent has room for
    methods: tuple[type[Part], ...]
    game: type[Part]
    actions: Actions
    observation: type[Part]
    is_stacked: bool  # whether a state is anything but the last cycle
    measures: tuple[type[Measure], ...]  # all that a row has room for
    measuring: tuple[type[Measure], ...]
    by_method: bool
    follows_policy: bool  # whether changes of a greedy action are noticed
    society: tuple[type[Part], ...]  # the rules in use
    has_loners: bool  # whether an agent can be without partners
    neighbors_follow: bool  # whether neighbours change with partners
    traces: bool  # see tracing.py
    known: tuple[tuple[str, Any], ...]  # scalars, and columns as (start, step), that are constant

    @property
    def parts(self) -> tuple[type[Part], ...]:
        """Those whose code is played."""
        return (*self.methods, self.game, *self.measuring, *self.society)

    @property
    def users_parts(self) -> list[type[Part]]:
        """Those among them that a user wrote, or that hold a user's rule."""
        return [part for part in self.parts if not is_library(part) or hasattr(part, "function")]

    @property
    def is_built_in(self) -> bool:
        """If not, users' code may store numbers that ours never would."""
        return all(map(is_library, (*self.methods, self.game, *self.measures, *self.society)))

    @property
    def tallies(self) -> "CycleTallies":
        return CycleTallies(self.measuring)

    @property
    def layout(self) -> "Layout":
        return layout_of(self.stored, self.measures, self.actions)


class Slot(NamedTuple):
    """Element i of a column lies `offset + i * stride` bytes into its block."""

    block: str
    offset: int
    stride: int
    dtype: np.dtype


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
        declared = {d.key: d for p in (*stored, *measures) for d in _declarations(p)}
        self.declared: dict[str, Any] = {k: d for k, d in declared.items() if not is_for_all(d)}
        most = max(actions.counts)  # a role with fewer leaves room unused
        tallies = [tally for each in measures for tally in each.tallies()]
        arrays = [each for each in (*declared.values(), *tallies) if isinstance(each, Array)]
        self.shapes = {each.key: each.shape(most, most) for each in arrays}
        _check_size({each: self.shapes[each.key] for each in arrays if isinstance(each, Table)})
        self.tables: dict[str, int] = {}  # where each table by state starts in a row
        self.row_width = 0
        for table in (d for d in declared.values() if isinstance(d, Table) and d.by_state):
            self.tables[table.key] = self.row_width
            self.row_width += int(np.prod(self.shapes[table.key]))
        rest = sorted((d for d in declared.values() if d.key not in self.tables), key=_widest_first)
        own: list[list[Any]] = [[], [], []]  # a method's parameters, its memory, and all else
        for each in (d for d in rest if d.role != "note" and not is_for_all(d)):
            own[2 if getattr(each, "owner", "") else each.role != "parameter"].append(each)
        parts = [record([*map(self._field, each)]) for each in own]
        self.parameter_words = _words_in(parts[0])
        self.method_words = self.parameter_words + _words_in(parts[1])
        self.dtypes = {
            "agents": AGENT,
            "own": _one_after_another(parts),
            "rules": record(self._field(d) for d in rest if is_for_all(d)),
            "notes": record(self._field(d) for d in rest if d.role == "note"),
            "agent_rows": AGENT_ROW,
            **{name: np.dtype(code) for name, code in {**PUBLIC, **LISTS}.items()},
        }
        self.sums = [column for tally in tallies for column in tally.columns]
        self.row_names = (*CLOCK, *self.sums, *actions.tallied)
        self.slots = dict(slot for block in self.dtypes.items() for slot in _slots(*block))
        # Compiled code writes notes on scrap paper. These names read the copies that it keeps.
        self.aliases = {f"kept_{name}": f"note.{name}.float" for name in ("evaluation", "bonus")}
        self.aliases["kept_label"] = "note.noted_label.int"
        self.slots["words"] = Slot("own", 0, 8, np.dtype("i8"))  # the same memory, as plain words
        self.slots |= {alias: self.slots[key] for alias, key in self.aliases.items()}

    def _field(self, declared: Any) -> tuple:
        key = declared.key
        return (key, "f8", self.shapes[key]) if key in self.shapes else (key, declared.dtype)


layout_of = lru_cache(maxsize=64)(Layout)


def _check_size(shapes: dict[Table, tuple[int, ...]]) -> None:
    sizes = {table: math.prod(shape) for table, shape in shapes.items()}
    if sum(sizes.values()) > MAX_CELLS:
        largest = max(sizes, key=sizes.__getitem__)
        raise InputError(
            f"The table {largest.name} is too large: it has {sizes[largest]:,} numbers, and all of "
            f"an agent's tables may have {MAX_CELLS:,}.",
            "method",
        )


def _declarations(part: type[Part]) -> Any:
    return part.declared(Parameter, Memory, Note, Notes, Table).values()


def is_for_all(declared: Any) -> bool:
    """A social rule's parameters are stored once, and not for each agent."""
    return isinstance(declared, Parameter) and declared.owner.startswith(SOCIETY)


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


def _widest_first(declared: Any) -> bool:
    return getattr(declared, "kind", float) is bool


def _slots(block: str, dtype: np.dtype) -> Any:
    if dtype.fields is None:
        yield block, Slot(block, 0, dtype.itemsize, dtype)
    for name, (kind, offset, *_) in (dtype.fields or {}).items():
        key = f"row_{name}" if block == "agent_rows" else name
        yield key, Slot(block, offset, dtype.itemsize * (block != "rules"), kind)


def aligned_zeros(size: int) -> np.ndarray:
    """Zeros that start on a 64-byte cache line, so that no state's values straddle two."""
    block = np.zeros(size + 8)
    start = -block.ctypes.data % 64 // 8
    return block[start : start + size]
