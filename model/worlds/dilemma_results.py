"""The dilemma model's columns beyond its measures: by method, by action and by role."""

from typing import Any

import numpy as np
import pandas as pd

from ...agents.now import SAT_OUT
from ...agents.rules import MODE_NAMES
from ..actions import all_names, places_among_all
from ..engine.world import World
from ..games import hooks
from ..measures import spatial
from ..measures.adding import BY_METHOD, SPAN
from ..measures.base import Results, ratio
from ..measures.built_in import condition_columns
from ..spaces.roles import ROLES


def model_columns(world: World, rows: np.ndarray, measured: Results) -> Results:
    """A column that means nothing in this game is left out."""
    if not world.actions.are_c_and_d:
        of_c = ("cooperation", "cooperation_clustering", *spatial.OF_C)
        measured = {name: values for name, values in measured.items() if name not in of_c}
    columns = measured | _by_method(world, rows)
    columns |= _by_role(world, rows) if world.actions.tallied else {}
    return columns | hooks.results(world.stage, columns, world.players)


def _by_method(world: World, rows: np.ndarray) -> Results:
    columns, first = {}, len(world.storage.layout.row_names)
    for label, at in zip(world.labels, range(first, rows.shape[1], len(BY_METHOD)), strict=False):
        agents, defectors, reward, absent = rows.T[at : at + len(BY_METHOD)]
        if world.actions.are_c_and_d:
            columns[f"cooperation_{label}"] = ratio(agents - defectors, agents)
        columns[f"reward_{label}"] = ratio(reward, agents)
        if "selection" in world.society.rules:
            columns[f"share_{label}"] = ratio(agents + absent, world.size * rows[:, SPAN])
    return columns


def _by_role(world: World, rows: np.ndarray) -> Results:
    """An action's share is among those who can play it."""
    totals = dict(zip(world.storage.layout.row_names, rows.T, strict=False))
    counts = enumerate(world.actions.counts)
    turns = np.array([sum(totals[f"role.{role}.{a}"] for a in range(n)) for role, n in counts])
    plays: dict[str, dict[int, np.ndarray]] = {}  # by name, then by role
    for role, names in enumerate(world.action_names):
        for action, name in enumerate(names):
            plays.setdefault(name, {})[role] = totals[f"role.{role}.{action}"]
    columns = {
        f"played_{name}": ratio(sum(each.values()), turns[[*each]].sum(axis=0))
        for name, each in plays.items()
    }
    for role, title in enumerate(ROLES if len(turns) > 1 else ()):
        columns[f"{title}_reward"] = ratio(totals[f"role.{role}.reward"], turns[role])
        for name in (name for name, each in plays.items() if len(each) > 1):
            columns[f"{title}_played_{name}"] = ratio(plays[name][role], turns[role])
    return columns


def agent_columns(world: World, agent_rows: np.ndarray) -> dict[str, Any]:
    roles = world.roles[agent_rows["agent"]]
    columns: dict[str, Any] = {
        "method": pd.Categorical.from_codes(agent_rows["label"].astype(int), world.labels),
        "action": agent_rows["action"].astype(int),
        "reward": agent_rows["reward"],
        "lambda": agent_rows["bonus"],
        "evaluation": agent_rows["evaluation"],
        "mode": pd.Categorical.from_codes(agent_rows["mode"] - 1, MODE_NAMES[1:]),
        **condition_columns(agent_rows["conditions"]),
    }
    if not world.actions.are_c_and_d:
        played = places_among_all(world.action_names, columns["action"], roles)
        columns["played"] = pd.Categorical.from_codes(played, all_names(world.action_names))
    if len(world.action_names) > 1:
        columns["role"] = pd.Categorical.from_codes(roles, ROLES)
    sat_out = agent_rows["cause"] == SAT_OUT
    if sat_out.any():
        columns["action"] = pd.array(columns["action"], "Int64")
        for name in columns.keys() & {"action", "played", "reward", "lambda", "evaluation"}:
            columns[name] = pd.Series(columns[name]).mask(sat_out).array
    return columns
