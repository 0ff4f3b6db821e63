"""What the user says about a table of choices. `fit` describes each option."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from ....agents.common.errors import InputError, look_up, quoted
from ....agents.common.spec import Whole, checker
from .headings import USUAL, Named

MISSING = ("refuse", "cut", "skip")
REPEATED = ("refuse", "first", "last")
SPELLINGS = ("refuse", "same", "different")
Columns = Mapping[str, Any]  # from one of USUAL to a heading, or several that go together


class Options(NamedTuple):
    columns: Named  # with those of `by`
    actions: list[str] | None
    partner_actions: list[str] | None
    missing: str
    repeated: str
    spellings: str
    strangers: bool
    group_size: int | None

    def sets_aside(self, column: str) -> bool:
        """Whether the user has said that the table has no such column."""
        return self.columns.get(column) == []


def checked_options(
    *,
    by: str | Sequence[str] | None,
    columns: Columns | None,
    actions: str | Sequence[Any] | None,
    partner_actions: str | Sequence[Any] | None,
    missing: str,
    repeated: str,
    spellings: str,
    strangers: bool,
    group_size: int | None,
) -> Options:
    return Options(
        _named(columns or {}, _listed(by, "+", "by")),
        _listed(actions, ",", "actions"),
        _listed(partner_actions, ",", "partner_actions"),
        look_up("value of missing", missing, MISSING),
        look_up("value of repeated", repeated, REPEATED),
        look_up("value of spellings", spellings, SPELLINGS),
        checker(bool, "strangers")(strangers),
        checker(Annotated[Whole, Field(ge=2)] | None, "group_size")(group_size),
    )


def _listed(given: Any, separator: str, name: str) -> list[str] | None:
    """Return an option as a list of texts, whether it was given as a list or as one text."""
    if given is None:
        return None
    listed = given.split(separator) if isinstance(given, str) else checker(list, name)(given)
    return [*map(str, listed)]


def _named(columns: Columns, by: list[str] | None) -> Named:
    if not isinstance(columns, Mapping):
        raise InputError(
            f'columns maps names to headings, as in {{"person": "nr"}}, not {quoted(columns)}.'
        )
    named = {look_up("column", name, USUAL): _parts(value) for name, value in columns.items()}
    if len(person := named.get("person", [])) > 1:  # partners and groups are then within those too
        named |= {"session": named.get("session", []) + person[:-1], "person": person[-1:]}
        if "partner" in named:
            named["partner"] = named["partner"][-1:]
    if by:
        named["by"] = by
    return named


def _parts(headings: Any) -> list[str]:
    """Return the headings that make up one column: two for 'session+id', and none for 'none'."""
    if headings in (None, "none"):
        return []
    return [*map(str, headings)] if isinstance(headings, list | tuple) else str(headings).split("+")
