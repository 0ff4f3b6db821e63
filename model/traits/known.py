"""What a world knows of each of its traits, from the settings and the parts' declarations."""

import math
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from ...agents.common.errors import InputError, look_up, quoted
from ...agents.common.spec import Number, checker, number_text
from ...agents.parts import Part, Trait

Value = float | str  # as users give and see it. A column holds a word as its place, or code.
MOST_OBSERVED = 32  # values of a trait that learners can tell apart
MOST_GROUPS = 8  # values of a trait that each get columns of results


class KnownTrait(NamedTuple):
    name: str
    words: tuple[str, ...] = ()  # of a category
    numbers: tuple[float, ...] = ()  # the values of a number that never changes, if they are few
    low: float = 0.0  # the range of a number: as declared, or else that of its first values
    high: float = 0.0
    bounds: tuple[float, float] = (-math.inf, math.inf)  # as declared
    start: Value | None = None  # for agents to whom the settings give none
    changes: bool = False  # whether a part writes it
    heritable: bool = False

    @property
    def labels(self) -> tuple[str, ...]:
        """The values by which agents fall into groups. There are none for a free number."""
        return self.words or tuple(map(number_text, self.numbers))

    @property
    def has_groups(self) -> bool:
        return 2 <= len(self.labels) <= MOST_GROUPS

    @property
    def is_observable(self) -> bool:
        return 2 <= len(self.labels) <= MOST_OBSERVED

    def code_of(self, value: object) -> float:
        """Return what its columns hold for this value, or refuse the value."""
        if not self.words:
            least, most = (bound if math.isfinite(bound) else None for bound in self.bounds)
            return checker(Annotated[Number, Field(ge=least, le=most)], self.name)(value)
        word = number_text(value) if isinstance(value, float) else str(value)
        if word not in self.words:
            word = look_up(f"value of {self.name}", word, self.words)
        return self.words.index(word)

    def codes_of(self, values: Iterable[Value | None]) -> np.ndarray:
        """The same for many values that the settings have checked. None becomes NaN."""
        if not self.words:
            return np.array(list(values), float)
        known: dict[Any, float] = {word: code for code, word in enumerate(self.words)}
        known[None] = math.nan
        return np.array([known[v] if v in known else self.code_of(v) for v in values], float)

    def value_of(self, code: float) -> Value:
        return self.words[int(code)] if self.words else float(code)

    def as_column(self, codes: np.ndarray) -> Any:
        """Return codes as a table shows them. NaN stands for no value."""
        if not self.words:
            return codes.copy()
        return pd.Categorical.from_codes(np.nan_to_num(codes, nan=-1).astype(int), self.words)

    def text_of(self, code: float) -> str:
        return self.words[int(code)] if self.words else f"{code:.6g}"


def known_trait(
    name: str, given: Collection[Value], declared: Mapping[str, Trait], heritable: bool
) -> KnownTrait:
    """Join the values that the settings give with what parts declare, by the parts' names."""
    among = _agreed(name, "words", {part: each.among for part, each in declared.items()})
    start = _agreed(name, "starts", {part: each.start for part, each in declared.items()})
    trait = KnownTrait(
        name,
        start=start,
        changes=any(each.writable for each in declared.values()),
        heritable=heritable or any(each.heritable for each in declared.values()),
    )
    words = sorted(value for value in given if isinstance(value, str))
    if among:
        return trait._replace(words=among)
    if not words:
        return _as_number(trait, [*given] if start is None else [*given, start], declared.values())
    if numbers := [value for value in given if not isinstance(value, str)]:
        raise InputError(
            f"The trait {name} has both numbers and words, such as {number_text(numbers[0])} and "
            f"{quoted(words[0])}. Use one kind.",
            "traits",
        )
    for part, each in declared.items():
        if each.is_a_number:
            raise InputError(
                f"{part} takes the trait {name} for a number, but it has words such as "
                f"{quoted(words[0])}. Declare them, as in Trait(among=(...)).",
                "traits",
            )
    return trait._replace(words=tuple(words))


def _as_number(trait: KnownTrait, values: list, declared: Collection[Trait]) -> KnownTrait:
    least, most = min(values), max(values)
    for each in declared:
        each.check(least), each.check(most)
    at_least = max((each.bounds.get("ge", -math.inf) for each in declared), default=-math.inf)
    at_most = min((each.bounds.get("le", math.inf) for each in declared), default=math.inf)
    low = at_least if math.isfinite(at_least) else least
    high = at_most if math.isfinite(at_most) else most
    distinct = sorted(set(values))
    has_levels = len(distinct) <= MOST_OBSERVED and not (trait.changes or trait.heritable)
    numbers = tuple(distinct) if has_levels else ()
    return trait._replace(
        numbers=numbers, low=float(low), high=float(high), bounds=(at_least, at_most)
    )


def _agreed(name: str, what: str, said: Mapping[str, Any]) -> Any:
    """Return the one thing that the parts say, or None if they say nothing."""
    saying = {value: part for part, value in said.items() if value not in (None, ())}
    if len(saying) > 1:
        first, second, *_ = saying.values()
        raise InputError(
            f"{first} and {second} give the trait {name} different {what}. Declare it alike, or "
            "rename one.",
            "traits",
        )
    return next(iter(saying), None)


def declarations_in(parts: Iterable[type[Part]]) -> dict[str, dict[str, Trait]]:
    """Return what these parts declare: by the trait's name, and then by the part's."""
    found: dict[str, dict[str, Trait]] = {}
    for part in parts:
        for each in part.declared(Trait).values():
            found.setdefault(each.name, {})[getattr(part, "name", part.__name__)] = each
    return found


def check_serves(traits: Mapping[str, KnownTrait], parts: Iterable[type[Part]]) -> None:
    """Refuse a part that joins in mid-run, and needs other traits than the world was built with."""
    for name, declared in declarations_in(parts).items():
        for part, each in declared.items():
            trait = traits.get(name)
            if not trait or not _serves(trait, each):
                raise InputError(
                    f"{part} needs the trait {name} as it declares it, which this model was not "
                    f"built with. {how_to_give(name)}",
                    "method",
                )


def _serves(trait: KnownTrait, declared: Trait) -> bool:
    is_alike = declared.among == trait.words or not (declared.among or declared.is_a_number)
    return is_alike and declared.writable <= trait.changes and declared.heritable <= trait.heritable


def how_to_give(name: str) -> str:
    if name == "reputation":
        return 'Set reputation to a norm, such as "stern-judging".'
    return "Give every agent a value for it, under traits."
