"""Whether a subclass's moves have anything to do with the method behind it."""

from functools import lru_cache
from types import FunctionType
from typing import Any

from .code.fingerprint import outside_values, users_functions
from .code.loads import attributes_read, loads_of
from .player import Player

_OF_THE_METHOD = {"choose", "q_act", "q_recog", "q_tables"}


def ignores_its_method(agent: Player, base: type) -> bool:
    """True of an agent with its own `choose`, if it names no `method` and never turns to one."""
    kind: Any = type(agent)
    if "choose" in vars(agent):
        return not turns_to_method(vars(agent)["choose"])
    return _class_ignores(kind, base, kind.choose)


@lru_cache(maxsize=64)
def _class_ignores(kind: Any, base: Any, choose: Any) -> bool:
    own = {name for each in kind.__mro__ if each not in base.__mro__ for name in vars(each)}
    return not (own & {"method", "pick_mode", "evaluate"} or turns_to_method(kind, choose))


def turns_to_method(*code: Any) -> bool:
    """Whether this code asks the agent's method for a choice, or reads what that has learnt."""
    return any(
        _OF_THE_METHOD & attributes_read(function)
        or _asks_a_class(function)
        or _reads_mode(function)
        for function in users_functions(*code)
    )


def _asks_a_class(function: FunctionType) -> bool:
    """As in Learner.choose(self), and unlike np.choose(...)."""
    loads = (load for load in loads_of(function) if load.attributes[-1:] == ("choose",))
    classes = (outside_values(function).get(load.owner) for load in loads)
    return any(isinstance(each, type) and issubclass(each, Player) for each in classes)


def _reads_mode(function: FunctionType) -> bool:
    """Of the agent that it is given. Many other things have a `mode`."""
    agent = function.__code__.co_varnames[:1]
    paths = (load.attributes for load in loads_of(function) if load.variable in agent)
    return any(path[:1] == ("mode",) or path[:2] == ("now", "mode") for path in paths)
