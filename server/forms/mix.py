"""The methods in the form: a main one, perhaps a share of another, and their parameters."""

from typing import Annotated, Any, NamedTuple

from pydantic import Field

from ...agents.common.errors import InputError, look_up
from ...agents.common.spec import Number, checker
from ...agents.methods import fixed
from ...agents.methods.base import Method
from ...agents.methods.discriminator import Discriminator
from ...agents.methods.memory_one import MemoryOne
from ...agents.methods.self_evaluating import Random
from ...agents.parts import Parameter
from ...model import Game
from ...model.settings import DilemmaSettings
from ...model.settings.mixes import bare_name, instance_of, is_users_method, method_of
from .. import catalogue, words
from .fields import without_emptied

_percent = checker(Annotated[Number, Field(ge=0, le=100)], "percent")


class MethodPair(NamedTuple):
    main: Any  # a Method with its parameters, a subclass of Learner, or a function
    other: Any  # or None
    percent: float  # of the other

    def by_name(self) -> dict[str, Any]:
        return {bare_name(each): each for each in (self.main, self.other) if each}


def pair_in(mix: Any) -> MethodPair | None:
    """Return a mix as a main method and at most one other, or None if it is not that simple."""
    shares = mix if isinstance(mix, dict) else {mix: 1}
    if isinstance(mix, tuple) or len(shares) > 2 or len({*map(bare_name, shares)}) < len(shares):
        return None
    main, *others = sorted(shares, key=lambda method: -shares[method])
    if not others:
        return MethodPair(instance_of(main), None, 25)
    return MethodPair(instance_of(main), instance_of(others[0]), 100 * shares[others[0]])


def choices(settings: DilemmaSettings, game: Game) -> list[list[str]]:
    """Return [name, label, heading] for each method that can play the game."""
    known = catalogue.methods(settings)
    return [[*each, _heading(known[each[0]])] for each in catalogue.method_choices(settings, game)]


def _heading(method: Any) -> str:
    if is_users_method(method):
        return "Your own"
    if method in (Random, MemoryOne, Discriminator) or method.__module__ == fixed.__name__:
        return "Fixed strategies, which never learn"
    return "Learners"


def form(pair: MethodPair) -> dict[str, Any]:
    return {
        "main": bare_name(pair.main),
        "other": bare_name(pair.other) if pair.other else "",
        "percent": f"{pair.percent:.10g}",
        "fields": {name: _fields(method) for name, method in pair.by_name().items()},
        "words": {name: words.what_each_does(method) for name, method in pair.by_name().items()},
    }


def _fields(method: Any) -> list[dict[str, Any]]:
    """Return fields for a method's own parameters, and any of the model's that it was given."""
    if not isinstance(method, Method):
        return []
    declared = method.declared(Parameter)
    names = dict.fromkeys([*method.own_parameters(), *method.given])
    return [catalogue.field(declared[name], getattr(method, name)) for name in names]


def changed(settings: DilemmaSettings, parts: dict[str, Any]) -> Any:
    """Return the setting `method` with these parts of the form changed.

    The parts are "main", "other", "percent", and parameters such as "adaptive.patience". "first"
    names the method that the form was showing as the main one.
    """
    pair = pair_in(settings.method)
    if pair is None:
        raise InputError("This mix has to be typed.", "method")
    if pair.other and bare_name(pair.other) == parts.get("first"):
        pair = MethodPair(pair.other, pair.main, 100 - pair.percent)
    known = catalogue.methods(settings) | pair.by_name()

    def method(name: Any) -> Any:
        found = instance_of(method_of(known[look_up("method", name, known)]))
        return _with_parameters(found, parts) if isinstance(found, Method) else found

    main = parts.get("main", bare_name(pair.main))
    other = parts.get("other", pair.other and bare_name(pair.other))
    share = _percent(parts.get("percent", pair.percent)) / 100
    if not other or other == main:
        return method(main)
    return {method(main): round(1 - share, 12), method(other): round(share, 12)}


def _with_parameters(method: Method, parts: dict[str, Any]) -> Method:
    """Return the method with those of the typed parameters that are its own."""
    start = f"{method.name}."
    typed = {path.removeprefix(start): v for path, v in parts.items() if path.startswith(start)}
    return type(method)(**without_emptied(method.given | typed))
