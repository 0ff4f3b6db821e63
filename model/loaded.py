"""Users' own code: what has been loaded from files, and the check that a seed can repeat it."""

from types import FunctionType, ModuleType
from typing import Any

from ..agents.code.fingerprint import outside_values, users_functions
from ..agents.code.loads import imports_in
from ..agents.common.errors import InputError

LOADED: dict[str, Any] = {}  # users' methods, games and measures that text can name


def check_seeded(code: Any, name: str, draws: str = "now.luck, now.draw(0), now.draw(1)") -> None:
    if any(map(draws_unseeded, users_functions(code))):
        raise InputError(
            f"{name} draws random numbers, which the model's seed would not repeat. Use "
            f"{draws} and so on.",
            "method",
        )


def draws_unseeded(function: FunctionType) -> bool:
    """Whether it uses a module called random, or a function or a generator of one."""
    modules = [*imports_in(function.__code__), *map(_module_of, outside_values(function).values())]
    return any("random" in module.split(".") for module in modules)


def _module_of(value: Any) -> str:
    """Of a method, such as random.random, it is that of the generator behind it."""
    if isinstance(value, ModuleType):
        return value.__name__
    owner = getattr(value, "__self__", None) or value
    return str(getattr(owner, "__module__", type(owner).__module__))
