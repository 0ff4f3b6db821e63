"""Settings as a recipe holds them. There a user's own code has only its name."""

import json
from collections.abc import Iterable
from typing import Any

from ....model.settings import Settings


def as_data(settings: Settings) -> dict[str, Any]:
    """Return the changed settings as they would come back from the browser's JSON."""
    return json.loads(json.dumps(settings.to_data(changed_only=True)))


def known_values(data: dict[str, Any], known: Iterable[Settings]) -> dict[str, Any]:
    """Return the values, with any code in them, that some known settings share with this data."""
    return {
        name: getattr(settings, name)
        for settings in known
        for name, value in as_data(settings).items()
        if data.get(name) == value
    }
