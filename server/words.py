"""Methods, mixes, rules and numbers in the words of the forms, for notices and captions."""

import re
from decimal import Decimal
from typing import Any

from ..agents.common.spec import read_shorthand
from ..agents.parts import Parameter
from ..model.settings.mixes import bare_name, name_of, values_in
from . import catalogue

_MODES = "In NR it counts its neighbours' rewards, and in DR its own gain or loss."
_WITH_EXPONENT = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)e([-+]\d{2,3})\b")  # as Python writes it
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def of_part(part: Any) -> str:
    """Return a method or a social rule in words: "fermi (chance of a random method 0.01)"."""
    name, _, given = read_shorthand(name_of(part))
    known = catalogue.named(part)
    declared = known.declared(Parameter) if hasattr(known, "declared") else {}
    titles = {key.lower(): each.title for key, each in declared.items()}
    values = [f"{uncapitalised(titles.get(key, key))} {value}" for key, value in given.items()]
    return f"{name} ({without_exponents(', '.join(values))})" if values else name


def uncapitalised(title: str) -> str:
    return title[:1].lower() + title[1:]


def of_mix(mix: Any) -> str:
    """Return a mix of methods in words: "75% AR and 25% NM"."""
    if isinstance(mix, dict):
        return " and ".join(f"{100 * share:.3g}% {of_part(each)}" for each, share in mix.items())
    return " and ".join(map(of_part, values_in(mix)))


def what_each_does(method: Any) -> str:
    """Return "Each always defects.", or "" for a method that does not say what it does."""
    summary = catalogue.summary_of(method)
    if "NR and DR" in summary:
        return f"Each {summary}. {_MODES}"
    return summary and f"Each {summary}."


def of_new_mix(before: Any, after: Any) -> str:
    """Return a sentence that names the methods now in use, and says what the new ones do."""
    known, methods = {*map(bare_name, values_in(before))}, []
    for method in values_in(after):
        share = f"{100 * after[method]:.3g}% " if isinstance(after, dict) else ""
        summary = "" if bare_name(method) in known else catalogue.summary_of(method)
        methods.append(share + bare_name(method) + (summary and f", which {summary}"))
    return f"The method{'s are' if len(methods) > 1 else ' is'} now {' and '.join(methods)}."


def without_exponents(text: str) -> str:
    """Return the text with 4e-06 as 0.000004, and 1e+99 as 1 × 10⁹⁹."""

    def written(number: re.Match[str]) -> str:
        if abs(power := int(number[2])) > catalogue.MOST_ZEROS:
            return f"{number[1]} × 10{str(power).translate(_RAISED)}"
        return f"{Decimal(number[0]):,f}"

    return _WITH_EXPONENT.sub(written, text)
