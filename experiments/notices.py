"""The model's notices, which experiments give too."""

from ..model.notices import Notice, tell

__all__ = ["Notice", "tell"]
