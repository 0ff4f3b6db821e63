"""Things that the user must know, though nothing has failed."""

import warnings
from typing import Any

_told: dict[Any, Any] = {}  # Python's record of the warnings that it has shown


class Notice(UserWarning):
    """Such as where results went, when their usual name was taken. Commands print it."""


class WeightsUnused(Notice):
    """A network has weights, which count only as link or no link."""


def tell(message: str) -> None:
    """Each time, where `warnings.warn` would keep quiet when a notebook's cell is run again."""
    warnings.warn_explicit(message, Notice, "dilemmas", 0)


def tell_once(notice: Notice) -> None:
    """For what would otherwise be said of every model in a loop."""
    warnings.warn_explicit(notice, type(notice), "dilemmas", 0, registry=_told)
