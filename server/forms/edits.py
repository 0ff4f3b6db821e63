"""A form sends only the part of a setting that changed, such as "space.width" or "matrix.3".

The rest comes from the settings as they are now, so entries made in quick succession all count.
"""

from typing import Any, TypeVar

from ...agents.common.errors import InputError, quoted
from ...model import Map
from ...model.settings import BargainingSettings, DilemmaSettings, Settings
from . import game_form, map_form, mix, society_form, trait_form
from .fields import without_emptied

S = TypeVar("S", bound=Settings)


def changed(settings: S, changes: Any) -> S:
    """Return the settings with a form's changes. An emptied field goes back to its default."""
    if not isinstance(changes, dict):
        raise InputError("Expected settings with their values.")
    values = {**settings.changed(), **_whole_settings(settings, changes)}
    return type(settings).of(without_emptied(values))


def _whole_settings(settings: Settings, changes: dict[str, Any]) -> dict[str, Any]:
    """Return the changes, with each part made into the whole setting that it belongs to."""
    whole = {name: value for name, value in changes.items() if "." not in name}
    if isinstance(settings, DilemmaSettings):
        whole = society_form.left_behind(whole.get("space")) | whole
    parts: dict[str, dict[str, Any]] = {}
    for path in changes.keys() - whole.keys():
        name, part = path.split(".", 1)
        parts.setdefault(name, {})[part] = changes[path]
    for name, new in parts.items():
        whole |= _with_parts(settings, name, new)
    if isinstance(settings, DilemmaSettings):
        whole |= trait_form.following(settings, whole)
    return whole


def _with_parts(settings: Settings, name: str, parts: dict[str, Any]) -> dict[str, Any]:
    """Return the setting `name` with these parts changed, and any others that must follow it."""
    if isinstance(settings, DilemmaSettings) and name == "space":
        space = settings.actual_space()
        if isinstance(space, Map):
            return {"space": map_form.relinked(space, parts)}
        found = {"space": {"kind": space.kind, **dict(space), **parts}, "size": ""}
        if parts.keys() & {"width", "height", "density"}:  # Painted agents would lie elsewhere.
            found["place"] = {at: v for at, v in settings.place.items() if not at.startswith("#")}
        return found
    if isinstance(settings, DilemmaSettings) and name == "game":
        return game_form.changes(settings, parts)
    if isinstance(settings, DilemmaSettings) and name == "method":
        return {"method": mix.changed(settings, parts)}
    if isinstance(settings, DilemmaSettings) and name == "traits":
        return trait_form.changes(settings, parts)
    if isinstance(settings, DilemmaSettings) and name in society_form.LABELS:
        return society_form.changes(settings, name, parts)
    if isinstance(settings, BargainingSettings) and name in dict(settings) and name != "seed":
        old = settings.text(name).split(",") if name == "matrix" else getattr(settings, name)
        cells = {str(place): value for place, value in enumerate(old)}
        if parts.keys() <= cells.keys():
            return {name: list((cells | parts).values())}
    raise InputError(f"{quoted(name)} has no such part.")
