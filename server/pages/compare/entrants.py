"""The methods that a tournament's form offers, in groups, each with what it does."""

from collections.abc import Mapping
from typing import Any

from ....agents.methods import METHODS, PAPER_METHODS
from ....agents.methods.fixed import Fixed
from ....model.settings.mixes import bare_name
from ... import catalogue

OWN, FIXED = "Your own", "Fixed strategies, which never learn"
PAPER, LEARNERS = "The paper's learners", "Other learners"


def grouped(methods: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return the groups that have members among these methods, which are given by name."""
    groups: dict[str, list[list[str]]] = {title: [] for title in (OWN, FIXED, PAPER, LEARNERS)}
    for name, method in methods.items():
        groups[_group_of(bare_name(name))].append([name, catalogue.summary_of(method)])
    return [{"title": title, "methods": members} for title, members in groups.items() if members]


def _group_of(name: str) -> str:
    if name not in METHODS:
        return OWN
    if name == "RD" or issubclass(METHODS[name], Fixed):
        return FIXED
    return PAPER if name in PAPER_METHODS else LEARNERS
