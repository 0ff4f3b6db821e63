"""A model's settings as its attributes: each can be read, and is changed or else refuses."""

from collections.abc import Iterable
from copy import deepcopy
from functools import wraps
from typing import Any

import numpy as np

from ..agents.common.errors import InputError
from ..agents.methods.base import SHARED
from .settings import AGENT_CHECKS
from .worlds.interventions import change_method


def add_settings(model_class: Any, changeable: Iterable[str] = ()) -> None:
    """Those that are `changeable` belong to agents, and are set for all of them."""
    for name in model_class._settings_type.model_fields.keys() - vars(model_class).keys():
        setattr(model_class, name, (_of_agents if name in changeable else _fixed)(name))


def pass_on_arguments(model_class: Any) -> None:
    """Give a body to an `__init__` that only lists the settings, for help() and editors.

    It passes on just what the caller gave, so that a default never replaces a value in `settings`.
    The list must leave out `seed`, or Mesa's batch_run would overwrite the user's seeds, and must
    end in `**kwargs`, the only name that Mesa 3.3's SolaraViz accepts.
    """

    @wraps(model_class.__init__)
    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        super(model_class, self).__init__(*args, **kwargs)

    model_class.__init__ = __init__


def _fixed(name: str) -> property:
    def read(model: Any) -> Any:
        return model.world.size if name == "size" else getattr(model.settings, name)

    def refuse(model: Any, value: Any) -> None:
        _check_is_built(model, name)
        is_unchanged = isinstance(value, int | str) and value == read(model)
        if not (is_unchanged or _is_given(model, name, value)):
            raise InputError(
                f"{name} is set when a model is built, as in {type(model).__name__}({name}=...). "
                "For an attribute of your own, choose another name.",
                name,
            )

    return property(read, refuse, doc=f"The setting {name}. It cannot be changed.")


def _is_given(model: Any, name: str, value: Any) -> bool:
    """Subclasses often keep their constructor's arguments as attributes, which changes nothing."""
    try:
        given = model.world.given
        return getattr(given.replace(**{name: value}), name) == getattr(given, name)
    except InputError:
        return False


def _of_agents(name: str) -> property:
    def each(model: Any) -> tuple:
        storage, labels = model.world.storage, model.world.labels
        if name == "method":
            return tuple(labels[label] for label in storage["label"].tolist())
        return tuple(storage[SHARED[name].key].tolist())

    def read(model: Any) -> Any:
        values = each(model)
        return values if len(set(values)) > 1 else values[0]

    def change(model: Any, value: Any) -> None:
        _check_is_built(model, name)
        if not (model.cycle or model.interventions) and _is_given(model, name, value):
            return
        value = value.ravel().tolist() if isinstance(value, np.ndarray) else value
        if not isinstance(value, list | tuple):
            model.intervene(name, value)
            return
        if len(value) != model.size:
            raise InputError(f"{name} lists {len(value)} values for {model.size} agents.", name)
        changes = {
            i: v for i, (v, old) in enumerate(zip(value, each(model), strict=True)) if v != old
        }
        _rehearse(model.world, name, changes)
        for index, new in changes.items():
            model.intervene(name, new, agent=index)

    return property(read, change, doc=f"Every agent's {name}. Setting it is an intervention.")


def _rehearse(world: Any, name: str, changes: dict[int, Any]) -> None:
    """So that one change that is refused changes nobody."""
    for new in changes.values():
        AGENT_CHECKS[name](new)
    if name == "method":
        spare = deepcopy(world)
        for index, new in changes.items():
            change_method(spare, index, new)


def _check_is_built(model: Any, name: str) -> None:
    if not model._is_built:
        raise InputError(f"{name} is a setting: pass it on, as in super().__init__({name}=...).")


def check_not_hidden(model: Any) -> None:
    """A class attribute with a setting's name would look as if it applied."""
    for name in model._settings_type.model_fields:
        if not isinstance(getattr(type(model), name), property):
            raise InputError(
                f"{type(model).__name__}.{name} would have no effect. Give it to the constructor, "
                f"as in super().__init__({name}=...).",
                name,
            )
