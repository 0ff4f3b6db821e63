"""One description of a run, for Python, the command line, sweeps, links and saved files."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import compress
from math import ceil
from numbers import Integral, Real
from typing import Annotated, Any, ClassVar, Self

import pandas as pd
from pydantic import (
    BeforeValidator,
    Field,
    PlainValidator,
    ValidationInfo,
    create_model,
    model_validator,
)

from ..agents.errors import InputError, look_up, quoted, unknown
from ..agents.fingerprint import is_library
from ..agents.methods.base import SHARED
from ..agents.methods.pqh import PQh
from ..agents.parts import Memory, Parameter
from ..agents.printing import AsTable, as_call, brief
from ..agents.rules import ACTION_NAMES
from ..agents.spec import Spec, Whole, checker, number_text
from . import compatibility, measures
from .actions import action_number
from .games import catalogue
from .games.game import Game
from .games.payoffs import Payoff
from .measure import Measure, is_measure
from .mixes import (
    LOADED,
    Mix,
    check_seeded,
    is_own_class,
    method_of,
    mix_data,
    mix_of,
    mix_text,
    name_of,
    own_by_name,
    values_in,
)
from .observations import OBSERVATIONS, Scene
from .society.catalogue import KINDS, rule_of
from .spaces.networks import space_of
from .spaces.regular import FEW_PARTNERS, Count, Group, Space

MAX_SEED = 2**63 - 1
Seed = Annotated[Whole, Field(ge=0, le=MAX_SEED)]
FEW_STATES, FEW_COUNTS = 4096, 256  # beyond which the default observation is a coarser one
_BREAKDOWNS = ("played_", "reward_", "cooperation_", "share_", "row_", "column_")
DEFAULT_METHOD = "AR"
History = Annotated[Whole, Field(ge=0, le=1000)]


def _start(value: Any) -> str | None:
    """The first move, by its name or as #number, or None to leave it to the method."""
    if not (value is None or isinstance(value, str | Integral)):
        raise InputError(f"start is an action's name or number, not {quoted(value)}.")
    text = f"#{value:d}" if isinstance(value, Integral) else str(value).strip()
    return None if text.lower() == "none" else text.upper() if text in ("c", "d") else text


# What may differ between agents, and the check on one value of it.
AGENT_CHECKS: dict[str, Callable[[Any], Any]] = {
    "method": method_of,
    **{name: parameter.check for name, parameter in SHARED.items()},
}
_DEALT = {**AGENT_CHECKS, "start": _start}
_radius = checker(Annotated[Whole, Field(ge=0, le=1000)], "neighbors")
_payoffs = checker(list[Payoff], "matrix")


class Settings(AsTable, Spec):
    kind: ClassVar[str]
    headline: ClassVar[tuple[str, ...]]  # the settings that every title and summary names
    seed: Seed | None = None

    def __repr__(self) -> str:
        return as_call(type(self).__name__, self.changed() if vars(self) else {})

    __str__ = __repr__

    def _display(self) -> tuple[str, pd.DataFrame]:
        shown = {name: brief.repr(value) for name, value in self}
        return type(self).__name__, pd.DataFrame([shown], ["value"]).T

    def seeded(self) -> Self:
        """These settings, with a seed drawn if they have none."""
        seed = secrets.randbelow(10**9) if self.seed is None else self.seed
        return self.model_copy(update={"seed": seed})

    def to_data(self, changed_only: bool = False) -> dict[str, Any]:
        """Plain data that the constructor reads back."""
        fields = self.changed() if changed_only else dict(self)
        return {name: _data(name, value) for name, value in fields.items()}

    def text(self, name: str) -> str:
        """One setting in one short line, as tables show it."""
        value = getattr(self, name)
        if name == "place":
            return "; ".join(f"{at}: {_placed_text(values)}" for at, values in value.items())
        if name == "matrix":
            return ",".join(number_text(payoff) for row in value for cell in row for payoff in cell)
        return str(value) if isinstance(value, Game | Space) else mix_text(value)

    def own_code(self) -> list[Any]:
        """The user's classes and functions among these settings."""
        return []

    def has_own_agents(self) -> bool:
        return any(map(is_own_class, self.own_code()))


def _placed_text(values: dict[str, Any]) -> str:
    return " ".join(f"{name}={mix_text(value)}" for name, value in values.items())


def _data(name: str, value: Any) -> Any:
    if name == "place":
        return {at: {k: mix_data(v) for k, v in values.items()} for at, values in value.items()}
    return value.to_data() if isinstance(value, Game | Space) else mix_data(value)


def _per_agent(name: str) -> PlainValidator:
    return PlainValidator(partial(mix_of, check=_DEALT[name]))


def _neighbors(value: Any) -> int | Space:
    """A radius in links (0 is nobody, 1 the partners), or a second space."""
    if isinstance(value, str):
        value = {"none": 0, "partners": 1}.get(value.strip().lower(), value)
    if isinstance(value, str) and value.strip()[:1].isalpha():
        return space_of(value)
    return _radius(value) if isinstance(value, str | Real) else space_of(value)


def _observe(value: Any) -> str | None:
    choice = look_up("observation", "auto" if value is None else value, ("auto", *OBSERVATIONS))
    return None if choice == "auto" else choice


@lru_cache(maxsize=16)
def _group_of(size: int) -> Group:
    return Group(size=size)


def _fits(observation: str, scene: Scene, most: int) -> bool:
    return OBSERVATIONS[observation].count(scene._replace(partners=ceil(scene.partners))) <= most


def _place(places: Any, others: ValidationInfo) -> dict[str, dict[str, Any]]:
    if not isinstance(places, Mapping):
        raise InputError(f"place should map positions to methods, not {quoted(places)}.")
    own = own_by_name(values_in(others.data.get("method", DEFAULT_METHOD)))
    checks, checked = _DEALT | {"method": lambda method: method_of(method, own)}, {}
    for where, given in places.items():
        values = given if isinstance(given, Mapping) else {"method": given}
        for name in values.keys() - _DEALT.keys():
            raise unknown("setting of an agent", name, _DEALT)
        position = ",".join(map(str, where)) if isinstance(where, tuple) else str(where)
        checked[position] = {name: checks[name](value) for name, value in values.items()}
    return checked


def _measures(given: Any) -> tuple[type[Measure], ...]:
    """Users' measures, or the names of those that have been loaded from files."""
    listed = given.split(",") if isinstance(given, str) else given
    known = {name: v for name, v in LOADED.items() if is_measure(v)}
    found = [
        known[look_up("measure", each, known)] if isinstance(each, str) else each
        for each in (listed if isinstance(listed, list | tuple) else [listed])
    ]
    taken = _taken(())
    for each in found:
        if not is_measure(each):
            raise InputError(f"A measure is a subclass of Measure or Mean, not {quoted(each)}.")
        for name in taken & _columns_of([each]):
            raise InputError(f"There is already a column {name}. Give yours another name.")
        taken |= _columns_of([each])
        check_seeded(each, each.name)
    return tuple(found)


def _taken(own: Sequence[type[Measure]]) -> set[str]:
    return {"cycle", "span", "trial", "seed", *_columns_of((*measures.BUILT_IN, *own))}


def _columns_of(some: Sequence[type[Measure]]) -> set[str]:
    return {name for measure in some for name in (measure.name, *measure.titles)}


class _Arrangement(Settings):
    game: Annotated[Any, PlainValidator(Game.of)] = Game.named("prisoners-dilemma")
    method: Annotated[Mix, _per_agent("method")] = DEFAULT_METHOD
    size: Count | None = None
    space: Annotated[Any, PlainValidator(lambda s: s if s is None else space_of(s))] = None
    neighbors: Annotated[Any, PlainValidator(_neighbors)] = 1
    observe: Annotated[str | None, PlainValidator(_observe)] = None


_parameters: Any = {n: (Annotated[Mix, _per_agent(n)], each.start) for n, each in SHARED.items()}
_WithParameters: Any = create_model("_WithParameters", __base__=_Arrangement, **_parameters)


class DilemmaSettings(_WithParameters):
    """The defaults are the paper's. docs/reference.md describes each setting."""

    kind: ClassVar[str] = "dilemma"
    headline: ClassVar[tuple[str, ...]] = ("game", "method")
    initial_q: Payoff = 0.0
    place: Annotated[Any, PlainValidator(_place)] = {}
    memory: History = 1
    start: Annotated[Mix, _per_agent("start")] = None
    measures: Annotated[Any, PlainValidator(_measures)] = ()
    selection: Annotated[Any, PlainValidator(partial(rule_of, "selection"))] = None
    matching: Annotated[Any, PlainValidator(partial(rule_of, "matching"))] = None
    rewiring: Annotated[Any, PlainValidator(partial(rule_of, "rewiring"))] = None
    movement: Annotated[Any, PlainValidator(partial(rule_of, "movement"))] = None

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.space and self.size and self.size != self.space.agent_count:
            count = self.space.agent_count
            raise InputError(f"size is {self.size}, but the space holds {count} agents.", "size")
        size = self.actual_space().agent_count
        for name in _DEALT:
            if isinstance(listed := getattr(self, name), tuple) and len(listed) != size:
                raise InputError(f"{name} lists {len(listed)} values for {size} agents.", name)
        own = {m if callable(m) else type(m) for m in self.methods() if not isinstance(m, str)}
        names = [name_of(each) for each in own]
        if len(set(names)) < len(names):
            raise InputError("Two of your methods have the same name. Rename one.", "method")
        scene = self.scene()
        compatibility.check_society(self)
        if self.observe == "share" and not compatibility.has_c_and_d((scene.own, scene.other)):
            raise InputError(f"{self.game.name} has no D to see. Use 'majority'.", "observe")
        if self.observe == "stock" and not scene.sights:
            raise InputError(f"{self.game.name} has no stock or other state to see.", "observe")
        for start in values_in(self.start) if scene.own == scene.other else ():
            action_number(start, scene.own, "start")
        for name in self.game.stage.declared(Memory):
            if name in _taken(self.measures) or name.startswith(_BREAKDOWNS):
                raise InputError(f"{name} is a name for other columns. Rename that memory.", "game")
        return self

    def rules(self) -> dict[str, Any]:
        """The social rules that are given, by setting."""
        return {name: rule for name in KINDS if (rule := getattr(self, name))}

    def scene(self) -> Scene:
        """For an agent with about the mean number of partners."""
        partners = self.actual_space().mean_degree
        names = self.game.action_names(max(1, round(partners)) + 1)
        return Scene(partners, names[0], names[-1], self.game.stage.sights)

    def actual_space(self) -> Space:
        listed = len(self.method) if isinstance(self.method, tuple) else 0
        return self.space or _group_of(self.size or listed or self.game.players)

    def observation(self) -> str:
        """What agents observe. By default it follows from the game and space, never the seed."""
        if self.observe:
            return self.observe
        scene = self.scene()
        few = scene._replace(partners=min(scene.partners, FEW_PARTNERS))
        is_small = self.actual_space().has_few_partners and _fits("joint", few, FEW_STATES)
        is_small &= not (self.rewiring or self.movement)
        return "joint" if is_small and not scene.sights else self.coarse_observation()

    def coarse_observation(self) -> str:
        """The default where partners are many."""
        if (scene := self.scene()).sights:
            return "stock"
        if self.rewiring or self.movement:
            return "share" if scene.own == ACTION_NAMES else "majority"
        is_small = len(scene.own) == len(scene.other) == 2 or _fits("count", scene, FEW_COUNTS)
        return "count" if is_small else "majority"

    def methods(self) -> list[Any]:
        placed = (values["method"] for values in self.place.values() if "method" in values)
        return list(dict.fromkeys([*values_in(self.method), *placed]))

    def room_for(self) -> tuple[Any, ...]:
        """Methods that its loop is to hold, played or not. They change no result."""
        return ()

    def own_code(self) -> list[Any]:
        game = type(self.game.stage)
        game_code = game if catalogue.is_users(game) else getattr(self.game, "function", "")
        used = (*self.methods(), *self.measures, game_code)
        used += tuple(type(rule) for rule in self.rules().values() if not is_library(type(rule)))
        return [each for each in used if not isinstance(each, str)]


class RoomySettings(DilemmaSettings):
    """For a world with room for further methods, so that many such worlds share one loop."""

    entrants: Any = ()  # as `Roster.played` has them

    @classmethod
    def of_settings(cls, settings: Settings, entrants: tuple[Any, ...]) -> Self:
        return cls.model_construct(**dict(settings), entrants=entrants)

    def room_for(self) -> tuple[Any, ...]:
        return self.entrants


def observing_alike(compared: Sequence[Any]) -> list[Any]:
    """Settings to compare, in which all that leave `observe` open get the coarsest default.

    Else a difference between them might come from the observation, which nobody asked to vary.
    """
    is_open = [getattr(s, "observe", "") is None and not s.game.stage.sights for s in compared]
    defaults = (settings.observation() for settings in compress(compared, is_open))
    shared = {"observe": max(defaults, key=list(OBSERVATIONS).index, default=None)}
    games = (settings.game for settings in compress(compared, is_open))
    if shared["observe"] == "share" and any(game.actions != ACTION_NAMES for game in games):
        shared["observe"] = "majority"
    return [s.model_copy(update=shared) if o else s for s, o in zip(compared, is_open, strict=True)]


def _both(value: Any) -> Any:
    """One value stands for both players."""
    values = value.split(",") if isinstance(value, str) else value
    values = values.tolist() if hasattr(values, "tolist") else values
    values = list(values) if isinstance(values, list | tuple) else [values]
    if len(values) not in (1, 2):
        raise InputError(f"Give one value for both players or one for each, not {quoted(value)}.")
    return values * (2 // len(values))


def _matrix(value: Any) -> tuple:
    """matrix[action 1][action 2] = (payoff 1, payoff 2); also those eight numbers in a row."""
    cells = value.tolist() if hasattr(value, "tolist") else value
    cells = cells.replace(",", " ").replace(";", " ").split() if isinstance(cells, str) else cells
    for _ in range(2):
        if isinstance(cells, list | tuple) and all(_is_pair(cell) for cell in cells):
            cells = [inner for cell in cells for inner in cell]
    if not isinstance(cells, list | tuple) or len(cells) != 8:
        raise InputError("matrix needs 2 x 2 cells, each with both players' payoffs: 8 numbers.")
    a, b, c, d, e, f, g, h = _payoffs(cells)
    return ((a, b), (c, d)), ((e, f), (g, h))


def _is_pair(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2


def _of_each_player(parameter: Parameter) -> PlainValidator:
    return PlainValidator(lambda value: tuple(map(parameter.check, _both(value))))


class _Bargain(Settings):
    history: Annotated[tuple[History, History], BeforeValidator(_both)] = (3, 3)
    matrix: Annotated[Any, PlainValidator(_matrix)] = _matrix([8, 4, 2, 3, 6, 2, 4, 6])
    temperature: Annotated[Any, _of_each_player(SHARED["temperature"])] = (0.4, 0.2)


_parameters = {
    name: (Annotated[Any, _of_each_player(each)], (each.start, each.start))
    for name, each in PQh.own_parameters().items()
}
_WithPlayers: Any = create_model("_WithPlayers", __base__=_Bargain, **_parameters)


class BargainingSettings(_WithPlayers):
    """Each pair is (player 1, player 2). docs/results.md says which defaults are inferred."""

    kind: ClassVar[str] = "bargaining"
    headline: ClassVar[tuple[str, ...]] = ("history",)


SETTINGS: dict[str, type[Settings]] = {"dilemma": DilemmaSettings, "bargaining": BargainingSettings}
