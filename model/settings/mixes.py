"""A setting that may differ between agents: one value, a value for each agent, or shares."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from inspect import isfunction
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ...agents.common.errors import InputError, look_up, quoted
from ...agents.common.spec import Number, check_commas, checker, number_text, read_shorthand
from ...agents.learner import Learner
from ...agents.luck import shuffled
from ...agents.methods import METHODS, TAKEN_NAMES
from ...agents.methods.base import Method
from ...agents.parts import Parameter, Part
from ...agents.person import Person
from ..loaded import LOADED, check_seeded

Mix = Any  # a value, a tuple of values, or a dict from values to shares
OURS: dict[str, Any] = {**METHODS, Person.name: Person}  # a person plays only in class games
check_share = checker(Annotated[Number, Field(ge=0, le=1)], "A share")


def is_own_class(method: Any) -> bool:
    return isinstance(method, type) and issubclass(method, Learner)


def method_of(method: Any, own: Mapping[str, Any] | None = None) -> Any:
    """A built-in method as text, or a user's: a Method, a subclass of Learner or a function.

    Text may also name one of `own`, or of the methods that have been loaded from files.
    """
    if isinstance(method, str):
        known = {**LOADED, **(own or {})}
        method = _named(method, {k: v for k, v in known.items() if is_users_method(v)})
    method = getattr(method, "py_func", method)  # of a function that Numba has compiled
    if isinstance(method, type) and issubclass(method, Method):
        method = method()
    if isinstance(method, Method) and OURS.get(method.name) is type(method):
        return str(method)
    if not (isinstance(method, Method) or is_own_class(method) or isfunction(method)):
        raise InputError(
            f"A method is a name, a Method, a Learner subclass or a function, not {quoted(method)}."
        )
    if (name := bare_name(method)) in TAKEN_NAMES:
        raise InputError(f"{name} is a built-in method's name. Choose another.")
    if not is_own_class(method):
        check_seeded(type(method) if isinstance(method, Method) else method, name)
    return method


def own_by_name(methods: Iterable[Any]) -> dict[str, Any]:
    """The user's among these. Text names them before it counts as another name for one of ours."""
    return {bare_name(each): each for each in methods if not isinstance(each, str)}


def loaded_methods() -> list[Any]:
    return list(filter(is_users_method, LOADED.values()))


def is_users_method(value: Any) -> bool:
    """Among what a user has written: not a game, a measure or a social rule. Text is ours."""
    if isinstance(value, type):
        return issubclass(value, Method | Learner)
    return not isinstance(value, str)


def _named(text: str, own: Mapping[str, Any]) -> Any:
    name, plain, parameters = read_shorthand(text)
    known = {**OURS, **own}
    found = known[name if name in known else look_up("method", name, {**METHODS, **own})]
    kind = type(found) if isinstance(found, Method) else found
    is_method = isinstance(kind, type) and issubclass(kind, Method)
    if plain or (parameters and not is_method):
        raise InputError(f"Name each parameter of {name}, as in adaptive:patience=50.")
    return _with_parameters(kind, **parameters) if is_method else found


@lru_cache(maxsize=256)  # every world reads its methods' text several times
def _with_parameters(kind: type[Method], /, **parameters: str) -> Method:
    names = {each.lower(): each for each in kind.declared(Parameter)}
    return kind(**{names.get(name, name): value for name, value in parameters.items()})


def instance_of(method: str | Method) -> Method:
    """From what `method_of` gives for a built-in method or a Method."""
    return _named(method, {}) if isinstance(method, str) else method


def name_of(value: Any) -> str:
    if isinstance(value, type) and issubclass(value, Part):
        return value.name  # type: ignore[attr-defined]  # methods, games and measures have one
    return getattr(value, "__name__", None) or number_text(value)


def bare_name(value: Any) -> str:
    """Without any parameters."""
    return name_of(value).partition(":")[0]


def mix_of(given: Any, check: Callable[[Any], Any]) -> Mix:
    """Also reads the text forms 'NM,AR' and 'AR=0.9,always-D=0.1'."""
    if isinstance(given, str):
        entries = _entries(given)
        if any(share is not None for _, share in entries):
            return _shares([(value, share or "") for value, share in entries], check)
        given = [value for value, _ in entries] if len(entries) > 1 else given
    if isinstance(given, Mapping):
        if any(isinstance(share, Mapping) for share in given.values()):
            raise InputError('In TOML, put quotes around a number that has a share: "0.1" = 0.5.')
        return _shares(list(given.items()), check)
    if isinstance(given, np.ndarray):
        given = given.ravel().tolist()
    if isinstance(given, list | tuple):
        if any(isinstance(value, list | tuple | dict | np.ndarray) for value in given):
            raise InputError("Give one value for each agent, in one flat list.")
        checked = {value: check(value) for value in dict.fromkeys(given)}
        return tuple(checked[value] for value in given)
    return check(given)


def methods_in(text: str) -> list[str]:
    """From 'AR,ewa:phi=1,rho=0,grim', whose second has two parameters. `;` separates too."""
    entries = [entry for part in text.split(";") for entry in _entries(part)]
    for value, share in entries:
        if share is not None:
            raise InputError(
                f"{quoted(f'{value}={share}'.strip())} is not a method. Parameters follow a "
                "colon, as in bush-mosteller:aspiration=1,rate=0.2."
            )
    return [value.strip() for value, _ in entries if value.strip()]


def _entries(text: str) -> list[tuple[str, str | None]]:
    """Values with their shares. In 'ewa:phi=1,rho=0=0.5,AR=0.5' the first has two parameters."""
    check_commas(text)
    entries: list[tuple[str, str | None]] = []
    for part in text.split(","):
        key = part.partition("=")[0].strip().lower()
        takes_parameters = bool(entries) and ":" in entries[-1][0] and entries[-1][1] is None
        is_method = ":" in key or key in map(str.lower, (*METHODS, *LOADED))
        is_parameter = takes_parameters and "=" in part and not is_method
        start = entries.pop()[0] + "," if is_parameter else ""
        own_signs = 1 if is_parameter or ":" in part else 0  # a further = comes before a share
        if part.count("=") > own_signs:
            value, _, share = part.rpartition("=")
            entries.append((start + value, share))
        else:
            entries.append((start + part, None))
    return entries


def _shares(pairs: list[tuple[Any, Any]], check: Callable[[Any], Any]) -> dict[Any, float]:
    shares = {check(value): check_share(share) for value, share in pairs}
    if len(shares) < len(pairs):
        raise InputError("A value is given two shares.")
    if abs(sum(shares.values()) - 1) > 0.0101:  # so that 0.33 three times will do
        raise InputError(f"Shares must add up to 1, not {sum(shares.values()):g}.")
    return dict(sorted(shares.items(), key=lambda item: name_of(item[0])))


def mix_data(mix: Mix) -> Any:
    """Plain data, in which users' own methods go by their names."""
    if isinstance(mix, dict):
        return {name_of(value): share for value, share in mix.items()}
    if isinstance(mix, tuple):
        return [mix_data(value) for value in mix]
    return name_of(mix) if callable(mix) or isinstance(mix, Part) else mix


def mix_text(mix: Mix) -> str:
    if isinstance(mix, dict):
        return ",".join(f"{name_of(value)}={share}" for value, share in mix.items())
    return ",".join(map(name_of, mix)) if isinstance(mix, tuple) else name_of(mix)


def values_in(mix: Mix) -> list[Any]:
    return list(dict.fromkeys(mix)) if isinstance(mix, dict | tuple) else [mix]


def deal(mix: Mix, size: int, key: int, turn: int) -> np.ndarray:
    """For each agent, the position of its value in `values_in(mix)`."""
    if isinstance(mix, tuple):
        position = {value: i for i, value in enumerate(values_in(mix))}
        return np.array([position[value] for value in mix])
    if not isinstance(mix, dict):
        return np.zeros(size, int)
    return np.repeat(np.arange(len(mix)), counts_of(mix, size))[shuffled(key, size, turn)]


def counts_of(shares: dict[Any, float], size: int) -> np.ndarray:
    """As near the shares as whole numbers allow."""
    exact = np.array(list(shares.values())) / sum(shares.values()) * size
    counts = np.floor(exact).astype(int)
    counts[np.argsort(counts - exact, kind="stable")[: size - counts.sum()]] += 1
    return counts


def check_shares_met(mix: Mix, size: int, name: str, field: str) -> None:
    if unmet := left_out(mix, size):
        value = unmet[0]
        raise InputError(
            f"A share of {mix[value]:g} for {name} {name_of(value)} gives it none of the "
            f"{size} agents. Use more agents, or a share such as {1 / size:.3g}.",
            field,
        )


def left_out(mix: Mix, size: int) -> list[Any]:
    """The values that have a share, but too small a one for a single agent."""
    if not isinstance(mix, dict):
        return []
    return [v for v, count in zip(mix, counts_of(mix, size), strict=True) if mix[v] and not count]
