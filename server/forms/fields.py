"""What holds for the fields of every form."""

from typing import Any


def without_emptied(values: dict[str, Any]) -> dict[str, Any]:
    """Return the values without those of emptied fields, which so go back to their defaults."""
    return {name: value for name, value in values.items() if value != ""}
