"""The pages that the app shows as the tabs of Compare. Each has its own recipe and long job."""

from typing import Any


def tabs_scene(session: Any) -> dict[str, Any]:
    """Return the part of a scene that puts its page under Compare, among the other tabs."""
    return {"part_of": "compare", "has_what_if": bool(session.page("whatif").fork)}
