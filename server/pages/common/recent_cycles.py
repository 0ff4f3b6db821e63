"""The latest cycles of a few agents, one by one, whether or not they were being recorded."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....agents.now import SAT_OUT
from ....model.interface import dilemma_of, outline_of
from ....model.plots import actions, colouring
from ...runs.run import RECENT, Run

_UNKNOWN, _ABSENT = -1, -2


def recent_past(run: Run, agents: Sequence[int]) -> tuple[int, dict[int, np.ndarray]]:
    """Return the first of the recent cycles, and each of these agents' rows from then on."""
    watched, first = outline_of(run.model).watched, max(1, run.cycle - RECENT + 1)
    recorded = run.timeline.recording.agent_rows[-RECENT * max(len(watched), 100) :]
    recorded = recorded[recorded["cycle"] >= first]
    since = max(first - 1, run.timeline.opened)
    own = {agent: recorded[recorded["agent"] == agent] for agent in agents}
    lacking = [a for a, rows in own.items() if (rows["cycle"] > since).sum() < run.cycle - since]
    if set(lacking) - run.recalled.keys():
        run.recall(since, lacking)
    for agent in lacking:
        both = np.concatenate([own[agent], run.recalled[agent]])
        both = both[both["cycle"] >= first]
        own[agent] = both[np.unique(both["cycle"], return_index=True)[1]]
    return first, own


def why_unknown(run: Run, first: int, past: dict[int, np.ndarray]) -> str | None:
    """Return a sentence on why some of these cycles are blank, or None if none is."""
    if all(len(rows) == run.cycle - first + 1 for rows in past.values()):
        return None
    if run.first >= first:
        return (
            f"This run was opened at cycle {run.first:,}, from a file with no whole log of its "
            "changes. What it had not recorded until then cannot be known."
        )
    if run.timeline.opened >= first:
        return (
            f"This run was opened at cycle {run.timeline.opened:,}. Go back before that, and "
            "what it had not recorded is played again."
        )
    return "This run does not repeat itself, so cycles that were not recorded cannot be known."


def describe(run: Run, agents: Sequence[int], selected: int) -> dict[str, Any]:
    """Return these agents' recent cycles and the selected one's history, for the Watch page."""
    first, past = recent_past(run, agents)
    players, own = run.model.players, past[selected]
    world, played = dilemma_of(run.model), own[own["cause"] != SAT_OUT]
    has_changed = any(len(np.unique(rows["label"])) > 1 for rows in past.values())
    shows_methods = has_changed or colouring.methods_compete(world)
    return {
        "first": first,
        "lines": [
            {
                "agent": agent,
                "name": players[agent].name,
                "codes": _codes(run, rows, first),
                "methods": _methods(rows, first) if shows_methods else None,
            }
            for agent, rows in past.items()
        ],
        "history": [_entry(row, world.labels) for row in own[-5:]],
        "mean": float(played["reward"].mean()) if len(played) else None,
        "known": len(played),
        "unknown": why_unknown(run, first, past),
        "everyone": len(past) == len(players),
    }


def _entry(row: Any, labels: list[str]) -> tuple[Any, ...]:
    """Return a row's cycle, action, reward, mode and method. One who sat out has no action."""
    cycle, *deed = row[["cycle", "action", "reward", "mode"]].tolist()
    return cycle, *((None, None, 0) if row["cause"] == SAT_OUT else deed), labels[row["label"]]


def _methods(rows: np.ndarray, first: int) -> list[int]:
    """Return for each cycle the label of the method that played it."""
    labels = np.full(RECENT, _UNKNOWN)
    labels[rows["cycle"] - first] = rows["label"]
    return labels.tolist()


def _codes(run: Run, rows: np.ndarray, first: int) -> list[int]:
    """Return for each cycle 3 * action + mode, or else _UNKNOWN or _ABSENT."""
    world, codes = outline_of(run.model), np.full(RECENT, _UNKNOWN)
    played = actions.places(world, rows["action"], world.roles[rows["agent"]])
    codes[rows["cycle"] - first] = 3 * played.astype(int) + rows["mode"]
    codes[rows["cycle"][rows["cause"] == SAT_OUT] - first] = _ABSENT
    return codes.tolist()
