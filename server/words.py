"""Methods, mixes and rules in the words of the forms, for notices and captions."""

from typing import Any

from ..agents.common.spec import read_shorthand
from ..agents.parts import Parameter
from ..model.settings.mixes import name_of, values_in
from . import catalogue


def of_part(part: Any) -> str:
    """Return a method or a social rule in words: "fermi (chance of a random method 0.01)"."""
    name, _, given = read_shorthand(name_of(part))
    known = catalogue.named(part)
    declared = known.declared(Parameter) if hasattr(known, "declared") else {}
    titles = {key.lower(): each.title for key, each in declared.items()}
    values = [f"{uncapitalised(titles.get(key, key))} {value}" for key, value in given.items()]
    return f"{name} ({', '.join(values)})" if values else name


def uncapitalised(title: str) -> str:
    return title[:1].lower() + title[1:]


def of_mix(mix: Any) -> str:
    """Return a mix of methods in words: "75% AR and 25% NM"."""
    if isinstance(mix, dict):
        return " and ".join(f"{100 * share:.3g}% {of_part(each)}" for each, share in mix.items())
    return " and ".join(map(of_part, values_in(mix)))
