"""Axes such as "share.always-D" and "share.tag.red", which set one share in a mix."""

from typing import Any

from ....agents.common.errors import InputError, look_up
from ....agents.methods import METHODS
from ....model.loaded import LOADED
from ....model.settings import DilemmaSettings
from ....model.settings.mixes import (
    Mix,
    bare_name,
    check_share,
    method_of,
    name_of,
    own_by_name,
    values_in,
)
from ....model.traits.values import trait_name

SHARE = "share"


def share_as_spelt(axis: str) -> str:
    """Return share.always_d as share.always-D. Files and commands lower the case of names."""
    spelt = {trait_name(f"{SHARE}.{name}"): f"{SHARE}.{name}" for name in (*METHODS, *LOADED)}
    is_of_a_method = axis.startswith(f"{SHARE}.") and axis.count(".") == 1
    return spelt.get(trait_name(axis), axis) if is_of_a_method else axis


def with_share(settings: DilemmaSettings, name: str, given: Any) -> tuple[DilemmaSettings, float]:
    """Return the settings in which a method, or a value of a trait, has this share."""
    share, (first, _, value) = check_share(given), name.partition(".")
    if settings.traits.get(trait := trait_name(first)) is not None:
        mix = settings.traits[trait]
        changed = _with(mix, _value_in(mix, trait, value), share, name)
        return settings.replace(traits={**settings.traits, trait: changed}), share
    if value and ":" not in first:  # Only a method's parameters have full stops.
        raise InputError(f"share.{name} needs the trait {first} in the setting traits.")
    changed = _with(settings.method, _method_in(settings.method, name), share, name)
    return settings.replace(method=changed), share


def check_shares_hold(settings: Any, parameters: dict[str, Any]) -> None:
    """Refuse two shares of one mix, since the second would change the first."""
    owners = [_mix_of(settings, axis) for axis in parameters if axis.startswith(f"{SHARE}.")]
    if len(set(owners)) < len(owners):
        raise InputError("Only one share of each mix can be set. For more, vary the whole mix.")


def _mix_of(settings: DilemmaSettings, axis: str) -> str:
    trait = trait_name(axis.split(".")[1])
    return trait if trait in settings.traits else "method"


def _value_in(mix: Mix, trait: str, text: str) -> Any:
    known = {name_of(value): value for value in values_in(mix)}
    return known[look_up(f"value of {trait}", text, known)]


def _method_in(mix: Mix, name: str) -> Any:
    """A method that is in the mix may go by its bare name. Any other joins the mix."""
    present = values_in(mix)
    wanted = method_of(name, own_by_name(present))
    namesakes = [each for each in present if bare_name(each) == name_of(wanted)]
    if wanted not in present and len(namesakes) > 1:
        raise InputError(f"share.{name} could mean several methods. Give its parameters too.")
    return namesakes[0] if namesakes and wanted not in present else wanted


def _with(mix: Mix, value: Any, share: float, name: str) -> dict[Any, float]:
    """The other values share the rest, in the proportions that they had."""
    if isinstance(mix, tuple):
        raise InputError(
            f"share.{name} cannot change a list with a value for each agent. Give shares."
        )
    others = {k: v for k, v in (mix if isinstance(mix, dict) else {mix: 1.0}).items() if k != value}
    if not (total := sum(others.values())):
        raise InputError(
            f"share.{name} leaves the rest to nobody. Give something else a share too."
        )
    rest = {each: round((1 - share) * part / total, 12) for each, part in others.items()}
    return {value: share, **rest}
