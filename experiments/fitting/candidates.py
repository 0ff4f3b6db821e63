"""A method as a candidate: what its code needs, and which of its parameters are fitted."""

import math
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import cached_property
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from ...agents.code.fingerprint import functions_reached, is_library, users_functions
from ...agents.code.loads import attributes_asked, attributes_read
from ...agents.common.errors import InputError
from ...agents.common.spec import read_shorthand, write_shorthand
from ...agents.methods import METHODS
from ...agents.methods.base import SHARED, Method
from ...agents.own_choice import turns_to_method
from ...agents.parts import Parameter, Table, Trait
from ...model.actions import has_c_and_d
from ...model.engine.loop.likelihood import states_its_chances
from ...model.engine.state.roster import Roster
from ...model.games.game import Game, Names
from ...model.loaded import LOADED, draws_unseeded
from ...model.settings.mixes import bare_name, is_own_class, loaded_methods, method_of
from ...model.worlds.compatibility import needs_c_and_d

NARROW = 1000  # the widest declared range that is searched
COLDEST, HOTTEST = 0.005, 5.0  # temperatures, as multiples of the range of payoffs
_OF_PAYOFFS = {"reward", "previous_reward", "neighbor_reward", "partner_reward", "payoff_of"}
_OF_PAYOFFS |= {"lowest_payoff", "highest_payoff"}
_OF_LUCK = {"luck", "draw", "common_draw", "random", "rng"}


class Range(NamedTuple):
    """Where a parameter is looked for. Before the data, all parts of it are equally likely."""

    parameter: Parameter
    low: float
    high: float
    by_ratio: bool = False

    def at(self, shares: np.ndarray) -> np.ndarray:
        """Return the values that lie these shares of the way along the range."""
        if self.by_ratio:
            return self.low * (self.high / self.low) ** shares
        if self.parameter.kind is float:
            return self.low + shares * (self.high - self.low)
        return np.minimum(np.floor(self.low + shares * (self.high - self.low + 1)), self.high)


class Candidate:
    """One of the methods that a fit compares, given as text, a class, an instance or a rule."""

    def __init__(self, method: Any) -> None:
        method, self.start = _split_start(method)
        self.method, roster = method_of(method), Roster()
        roster.enrol(self.method)
        self.kind, self.played = roster.classes[0], roster.played[0]
        self.is_agent = is_own_class(self.method)  # a subclass of Learner, which runs in Python
        # A method's own text leaves out a value that is its default, but it is held all the same.
        self.typed = _typed(method, self.kind)
        shown = self.typed if self.start is None else self.typed | {"start": self.start}
        self.name = write_shorthand(bare_name(self.method), [], dict(sorted(shown.items())))
        if self.kind.brought_phases():
            raise InputError(
                f"{self.name} cannot be fitted: it has a phase of its own or a public memory, and "
                "in a fit its partners only make their recorded moves."
            )
        if traits := self.kind.declared(Trait):
            raise InputError(
                f"{self.name} cannot be fitted: it uses the trait {min(traits)}, and a fit knows "
                "only moves."
            )
        if "noise" in self.typed:
            raise InputError(f"Leave noise out of {self.name}: the chance of a slip is fitted.")
        if self.is_agent and self._own_names & {"steps", "time"}:
            raise InputError(
                f"Mesa's clock stands still in a fit. In {self.name}, use model.cycle."
            )

    @cached_property
    def _code(self) -> set[FunctionType]:
        """The functions of its method that are run when it is led."""
        asked = "chance_of" if states_its_chances(self.kind) else "choose"
        return functions_reached(self.kind, "begin", "learn", asked)

    @cached_property
    def names(self) -> set[str]:
        """The attributes that its code reads, such as its parameters."""
        return self._own_names.union(*map(attributes_read, self._code))

    @cached_property
    def _asked(self) -> set[str]:
        """What its code reads of `now`, or of the agent if it is a subclass of Learner."""
        code = () if self._only_chooses else self._code
        return self._own_names.union(*(attributes_asked(each, self.kind) for each in code))

    @property
    def needs_payoffs(self) -> bool:
        return bool(_OF_PAYOFFS & self._asked)

    @property
    def draws_luck(self) -> bool:
        return bool(_OF_LUCK & self._asked) or any(map(draws_unseeded, self._agents_code))

    @property
    def is_learner(self) -> bool:
        return bool(self.kind.declared(Table)) and not self._only_chooses

    @property
    def _only_chooses(self) -> bool:
        """Whether it is a subclass of Learner that never uses the learning that it inherits."""
        is_own = self.is_agent and not is_library(self.method.choose)
        return is_own and not turns_to_method(self.method)

    @cached_property
    def _agents_code(self) -> list[FunctionType]:
        return users_functions(self.method) if self.is_agent else []

    @property
    def _own_names(self) -> set[str]:
        return {name for each in self._agents_code for name in attributes_read(each)}

    def ranges(self, payoffs: tuple[float, float], held: Container[str]) -> dict[str, Range]:
        """Return the range of each parameter that its code reads, unless it is given or `held`."""
        if self.is_agent:
            return {}
        found = {}
        for name, parameter in self.kind.declared(Parameter).items():
            if parameter.fit and name in self.names and name not in held and self._is_open(name):
                found[name] = _range_of(parameter, payoffs)
        return {name: each for name, each in found.items() if each and each.low < each.high}

    def _is_open(self, name: str) -> bool:
        """Whether the parameter was given no value, and may take one beside those that were."""
        if name in self.typed:
            return False
        with suppress(InputError):  # as for the temperature of `imitate`, under its rule `best`
            self.kind.implied({**self.typed, name: self.kind.declarations[name].start})
            return True
        return False


def _split_start(method: Any) -> tuple[Any, str | None]:
    """Split 'tit-for-tat:start=D' into the method and the first move that it is made to play."""
    if not isinstance(method, str):
        return method, None
    name, plain, named = read_shorthand(method)
    if "start" not in named or _has_own_start(method_of(name)):
        return method, None
    start = named.pop("start")
    return write_shorthand(name, plain, named), start


def _has_own_start(method: Any) -> bool:
    return isinstance(method, Method) and "start" in map(str.lower, method.own_parameters())


def _typed(method: Any, kind: type[Method]) -> dict[str, Any]:
    """Return the parameters that the user wrote for this method, even at their defaults."""
    if not isinstance(method, str):
        return method.typed if isinstance(method, Method) else {}
    named, declared = read_shorthand(method)[2], kind.declared(Parameter)
    return {n: each.check(named[n.lower()]) for n, each in declared.items() if n.lower() in named}


def _range_of(parameter: Parameter, payoffs: tuple[float, float]) -> Range | None:
    """Return where to look for a parameter, or None if its bounds are too wide to search."""
    spread = (payoffs[1] - payoffs[0]) or 1.0
    if parameter.key == SHARED["temperature"].key:
        return Range(parameter, spread * COLDEST, spread * HOTTEST, by_ratio=True)
    if parameter.kind is bool:
        return Range(parameter, 0, 1)
    if isinstance(parameter.fit, tuple):
        low, high = parameter.fit
    elif parameter.fit == "payoffs":
        low, high = payoffs
    else:
        low, high = -math.inf, math.inf
    step, bounds = 1 if parameter.kind is int else 1e-6, parameter.bounds
    low = max(low, bounds.get("ge", bounds.get("gt", -math.inf) + step))
    high = min(high, bounds.get("le", bounds.get("lt", math.inf) - step))
    is_searched = math.isfinite(high - low) and (parameter.fit is not True or high - low <= NARROW)
    return Range(parameter, low, high) if is_searched else None


def constant_methods(names: Sequence[Sequence[str]]) -> list[str]:
    """Name a constant method for each action that all roles have, other than C and D."""
    first = 2 if has_c_and_d(map(tuple, names)) else 0
    return [f"always:plays={action}" for action in range(first, min(map(len, names)))]


def all_able(game: Game, names: Names, most_partners: int, has_payoffs: bool) -> list[Candidate]:
    """Return the built-in and loaded methods that can play, and need no unknown payoffs."""
    is_dilemma = has_c_and_d(names)
    only_if_named = ("always", "discriminator", "empathic")
    methods = [name for name in METHODS if name not in (*only_if_named, *LOADED)]
    methods += [*constant_methods(names), *loaded_methods()]
    return [
        each
        for each in map(Candidate, methods)
        if (has_payoffs or not each.needs_payoffs)
        and (is_dilemma or not needs_c_and_d(each.kind))
        and not (each.kind.for_pairs and most_partners > 1)
        and not (each.kind.for_one_role and len(names) > 1)
        and (game.counts_offers or not each.kind.for_offers)
    ]
