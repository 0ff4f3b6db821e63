"""A map in the form: what was read, who counts as a partner, and how much."""

from typing import Any

from ...agents.common.errors import InputError, look_up
from ...agents.common.spec import number_text
from ...model import Map
from ...model.spaces.linking import USUAL_NEAREST, typical_distance

_OF_AREAS = {"queen": "All that touch it", "rook": "Those along its border"}
_RULES = {"nearest": "The nearest few", "within": "All within a distance"}
_WEIGHTS = {"": "All the same", "border": "By length of border", "distance": "Nearer counts more"}


def fields(space: Map) -> dict[str, Any]:
    linking, are_areas = space.linking, space.shapes.are_areas
    rule = linking.contiguity or ("nearest" if linking.nearest else "within")
    unit = "Metres" if space.shapes.in_degrees else "Distance"
    return {
        "kind": space.kind,
        "name": f"{space.name}: {space.agent_count:,} {space.noun}s",
        "words": space.describe(),
        "rule": rule,
        "rules": [*((_OF_AREAS | _RULES) if are_areas else _RULES).items()],
        "reach": number_text(linking.nearest or linking.within or ""),
        "reach_title": {"nearest": "How many", "within": unit}.get(rule),
        "weights": linking.weights or "",
        "weightings": [each for each in _WEIGHTS.items() if are_areas or each[0] != "border"],
    }


def relinked(space: Map, parts: dict[str, Any]) -> Map:
    """Return the map after a change of "rule", "reach" or "weights". The others follow suit."""
    if not parts.keys() <= {"rule", "reach", "weights"}:
        raise InputError("The space has no such part.")
    now = fields(space) | parts
    rule, weights = look_up("rule", now["rule"], _OF_AREAS | _RULES), now["weights"] or None
    if weights == "border" and "weights" in parts:
        rule = "rook"
    elif weights == "border" and rule != "rook":
        weights = None
    if rule in _OF_AREAS:
        return space.relinked(contiguity=rule, weights=weights)
    is_typed = "reach" in parts or "rule" not in parts
    return space.relinked(
        **{rule: now["reach"] if is_typed else _usual(space, rule)}, weights=weights
    )


def is_relinked(before: object, after: object) -> bool:
    """Return whether both are the same map, perhaps linked in different ways."""
    return isinstance(before, Map) and isinstance(after, Map) and before.shapes is after.shapes


def _usual(space: Map, rule: str) -> float:
    if rule == "nearest":
        return min(USUAL_NEAREST, space.agent_count - 1)
    return float(f"{typical_distance(space.shapes):.2g}")
