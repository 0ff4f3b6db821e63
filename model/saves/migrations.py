"""Brings what earlier releases wrote up to today's formats."""

from typing import Any

import numpy as np

from ..engine.state import sizes
from ..settings import SETTINGS, DilemmaSettings, Settings
from ..settings.mixes import counts_of, left_out
from ..spaces.regular import FEW_PARTNERS
from . import version1
from .plain_data import Packer

# A saved model's attribute of such a name is a user's own, from before models had one.
_NEWER_ATTRIBUTES = {
    "dilemma": {"compiled", "traits", "heritable", "reputation", "trait_table"},
    "bargaining": {"compiled"},
}


def upgraded(
    header: dict[str, Any], arrays: version1.Arrays
) -> tuple[dict[str, Any], version1.Arrays]:
    """A saved run, in the latest version. Version 3 only adds maps, weights and games by place."""
    if header["version"] == 1:
        _pack_own_values(header)
        upgrade = version1.dilemma if header["model"] == "dilemma" else version1.bargaining
        arrays = upgrade(header, arrays)
        arrays["met"] = arrays["partner_counts"].astype(np.uint32)
    arrays.setdefault("next_state", arrays["state"])  # Between cycles, the two are the same.
    of_model = header["attributes"].get("model", {})
    for name in _NEWER_ATTRIBUTES[header["model"]] & of_model.keys():
        of_model[f"own_{name}"] = of_model.pop(name)
    return header, arrays


def _pack_own_values(header: dict[str, Any]) -> None:
    """Version 1 held users' values as bare JSON, and let them take the names of settings."""
    packer, of_model = Packer(), {*SETTINGS[header["model"]].model_fields, "links"}
    for owner, attributes in header["attributes"].items():
        taken = of_model if owner == "model" else {"sat_out"}
        header["attributes"][owner] = {
            (f"own_{name}" if name in taken else name): packer.pack(value, name)
            for name, value in attributes.items()
        }
    header["own_columns"] = packer.pack(header["own_columns"], "own_columns")


def as_first_played(settings: Settings) -> Settings:
    """Settings from a version 1 run or link, changed so that they give the run that they gave."""
    if not isinstance(settings, DilemmaSettings):
        return settings
    changes: dict[str, Any] = {}
    space = settings.actual_space()
    size = space.agent_count
    for name, mix in settings:
        if name not in ("place", "traits") and left_out(mix, size):
            changes[name] = dict(zip(mix, (counts_of(mix, size) / size).tolist(), strict=True))
    if settings.observe is None and settings.seed is not None and settings.observation() == "count":
        by_luck = space.needs_seed and sizes.links_in(space, settings.seed, "space").most
        changes |= {"observe": "joint"} if 0 < by_luck <= FEW_PARTNERS else {}
    return settings.model_copy(update=changes)
