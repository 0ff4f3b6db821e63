"""A model's settings as its arguments and its attributes. Each is declared once, in settings/."""

import inspect
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from pydantic.fields import FieldInfo

from ..agents.common.errors import InputError, quoted
from ..agents.methods.base import SHARED
from .games.game import Game
from .settings import AGENT_CHECKS, Settings
from .worlds.interventions import change_method

if TYPE_CHECKING:
    from .base import CycleModel

S = TypeVar("S", bound=Settings)
_FURTHER_ARGUMENTS = {
    "settings": "another model's `settings`, which the other arguments then change",
    "rng": "the seed, which may also be given as `seed`; by default one is drawn",
    "watch": 'whose rows are recorded: indices or "all"; by default up to 100 agents',
    "compiled": "False to play in Python, or True to compile; by default whichever is sooner",
}


def chosen_settings(
    kind: type[S], settings: Any, changes: dict[str, Any], rng: Any, scenario: Any
) -> S:
    """The settings that a constructor's arguments describe."""
    if scenario is not None and rng is None and changes.get("seed") is None:
        rng = scenario.rng  # Mesa 3.5's SolaraViz passes a scenario when it resets a model.
    if rng is not None:
        if changes.get("seed") is not None and changes["seed"] != rng:
            raise InputError("rng and seed are two names for one setting. Give one.", "seed")
        drawn = isinstance(rng, np.random.Generator)
        changes = {**changes, "seed": int(rng.integers(2**63)) if drawn else rng}
    if settings is None:
        return kind(**changes)
    if not isinstance(settings, kind):
        raise InputError(f"Give settings by name, as in game=..., not as {quoted(settings)}.")
    return settings.replace(**changes) if changes else settings


def add_settings(model_class: Any, changeable: Iterable[str] = ()) -> None:
    """Make each setting an attribute, and list it in the class's signature and help.

    Those that are `changeable` belong to agents, and are set for all of them.
    """
    fields = model_class._settings_type.model_fields
    for name in fields.keys() - vars(model_class).keys():
        setattr(model_class, name, (_of_agents if name in changeable else _fixed)(name))
    # With `seed` in the signature, Mesa's batch_run would overwrite the user's seeds.
    shown = {name: field for name, field in fields.items() if name != "seed"}
    model_class.__init__.__signature__ = _signature_with(shown, model_class.__init__)
    meanings = {name: field.description for name, field in shown.items()} | _FURTHER_ARGUMENTS
    lines = (f"\n    {name}: {meaning}" for name, meaning in meanings.items())
    model_class.__doc__ = f"{inspect.getdoc(model_class)}\n\nArgs:{''.join(lines)}"


def _signature_with(fields: dict[str, FieldInfo], init: Callable) -> inspect.Signature:
    """It still ends in `**kwargs`, the only such name that Mesa 3.3's SolaraViz accepts."""
    this, settings, *others = inspect.signature(init).parameters.values()
    by_name = inspect.Parameter.KEYWORD_ONLY
    added = [
        inspect.Parameter(name, by_name, default=_typed(f.default)) for name, f in fields.items()
    ]
    others = [each for each in others if each.name != "scenario"]
    return inspect.Signature([this, settings, *added, *others])


def _typed(default: Any) -> Any:
    """A default as a user would type it."""
    return str(default) if isinstance(default, Game) else default


def _fixed(name: str) -> property:
    def read(model: "CycleModel") -> Any:
        return model.world.size if name == "size" else getattr(model.settings, name)

    def refuse(model: "CycleModel", value: Any) -> None:
        _check_is_built(model, name)
        is_unchanged = isinstance(value, int | str) and value == read(model)
        if not (is_unchanged or _is_given(model, name, value)):
            raise InputError(
                f"{name} is set when a model is built, as in {type(model).__name__}({name}=...). "
                "For an attribute of your own, choose another name.",
                name,
            )

    return property(read, refuse, doc=f"The setting {name}. It cannot be changed.")


def _is_given(model: "CycleModel", name: str, value: Any) -> bool:
    """Subclasses often keep their constructor's arguments as attributes, which changes nothing."""
    try:
        given = model.world.given
        return getattr(given.replace(**{name: value}), name) == getattr(given, name)
    except InputError:
        return False


def _of_agents(name: str) -> property:
    def each(model: "CycleModel") -> tuple:
        storage, labels = model.world.storage, model.world.labels
        if name == "method":
            return tuple(labels[label] for label in storage["label"].tolist())
        return tuple(storage[SHARED[name].key].tolist())

    def read(model: "CycleModel") -> Any:
        values = each(model)
        return values if len(set(values)) > 1 else values[0]

    def change(model: "CycleModel", value: Any) -> None:
        _check_is_built(model, name)
        if not (model.cycle or model.interventions) and _is_given(model, name, value):
            return
        value = value.ravel().tolist() if isinstance(value, np.ndarray) else value
        if not isinstance(value, list | tuple):
            model.intervene(name, value)
            return
        if len(value) != (size := model.world.size):
            raise InputError(f"{name} lists {len(value)} values for {size} agents.", name)
        changes = {
            i: v for i, (v, old) in enumerate(zip(value, each(model), strict=True)) if v != old
        }
        _rehearse(model, name, changes)
        for index, new in changes.items():
            model.intervene(name, new, agent=index)

    return property(read, change, doc=f"Every agent's {name}. Setting it is an intervention.")


def _rehearse(model: "CycleModel", name: str, changes: dict[int, Any]) -> None:
    """So that one change that is refused changes nobody."""
    for new in changes.values():
        AGENT_CHECKS[name](new)
    if name == "method":
        spare: Any = deepcopy(model.world)
        for index, new in changes.items():
            change_method(spare, index, new)


def _check_is_built(model: "CycleModel", name: str) -> None:
    if not model._is_built:
        raise InputError(f"{name} is a setting: pass it on, as in super().__init__({name}=...).")


def check_not_hidden(model: "CycleModel") -> None:
    """A class attribute with a setting's name would look as if it applied."""
    for name in model._settings_type.model_fields:
        if not isinstance(getattr(type(model), name), property):
            raise InputError(
                f"{type(model).__name__}.{name} would have no effect. Give it to the constructor, "
                f"as in super().__init__({name}=...).",
                name,
            )
