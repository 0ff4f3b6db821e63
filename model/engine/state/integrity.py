"""Checks on what a saved run holds."""

from typing import Any

import numpy as np

from ....agents.common.errors import InputError


def require(condition: Any, what: str) -> None:
    if not np.all(condition):
        raise InputError(f"The saved run is damaged ({what}).")
