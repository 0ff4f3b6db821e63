"""Why a past cannot be shown."""

from ...agents.common.errors import InputError


class NoPast(InputError):
    """That part of a run cannot be played again exactly."""


class CutShort(NoPast):
    """In a replay, in place of the error with which a hook once ended its cycle."""
