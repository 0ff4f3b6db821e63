"""An agent's greedy rule, and the known strategy that it matches, if any."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ...agents.methods import METHODS
from ...agents.methods.base import Method
from ...agents.methods.fixed import Fixed
from ...agents.methods.threshold import Threshold, accepting
from ...agents.now import Now, Upcoming
from ...agents.player import Player
from ...agents.round import ACCEPT, FIRST_MOVER, SECOND_MOVER
from ...agents.rules import D
from ..actions import are_ordered
from .errors import NoPast
from .lives import visits_of
from .replay import check_cycle
from .timeline import timeline_of

if TYPE_CHECKING:
    from ..base import CycleModel

KNOWN = ("always-C", "always-D", "tit-for-tat", "win-stay-lose-shift", "grim")
COVERED = 0.99  # the states that matter are the most visited, up to this share of all visits
UNNAMED = "no known strategy"
_MOST_UNVISITED, _MOST_IN_WORDS = 4096, 8


@dataclass(frozen=True)
class Policy:
    agent: str
    method: str
    name: str | None  # the known strategy that it matches
    verdict: str
    # By state, most visited first: action, visits, margin over the next best, chance, matters.
    table: pd.DataFrame = field(repr=False, compare=False)

    def rule(self) -> list[str]:
        """In words, for the states that matter."""
        rows = self.table[self.table["matters"]]
        lines = [_in_words(state, row) for state, row in rows[:_MOST_IN_WORDS].iterrows()]
        if len(rows) > len(lines):
            lines.append(f"And {len(rows) - len(lines):,} more states.")
        return lines

    def __str__(self) -> str:
        return "\n".join([f"Agent {self.agent} ({self.method})", self.verdict, *self.rule()])

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


def _in_words(state: Any, row: Any) -> str:
    details = []
    if row["visits"] > 0:
        details.append("1 visit" if row["visits"] == 1 else f"{row['visits']:,.0f} visits")
    if pd.notna(row["chance"]):
        details.append(f"{row['chance']:.1%} sure")
    deed = "has no preference" if pd.isna(row["action"]) else f"plays {row['action']}"
    return f"In {state} it {deed}" + (f" ({', '.join(details)})." if details else ".")


def visits_in(model: "CycleModel", since: Any = None) -> list[np.ndarray] | None:
    """None if the past cannot be played again."""
    since = timeline_of(model).first if since is None else check_cycle(model, since)
    try:
        return visits_of(model, since) if since < model.cycle else None
    except NoPast:
        return None


def policy_of(agent: Player, visits: np.ndarray | None) -> Policy:
    name, verdict, rows = _judged(agent, visits)
    world, mind, now = agent.model.world, agent._mind, agent._seen_as(Now)
    names, described = world.names_of_actions(agent.index), []
    for state, action, count, margin, matters in rows:
        chance = np.nan if action is None else mind.chance_of(Upcoming.of(now, state), action)
        described.append(
            (None if action is None else names[action], count, margin, chance, matters)
        )
    states = pd.Index([world.state_name(row.state, agent.index) for row in rows], name="state")
    columns = ["action", "visits", "margin", "chance", "matters"]
    table = pd.DataFrame(described, index=states, columns=columns).astype({"matters": bool})
    method = world.labels[world.view.label[agent.index]]
    return Policy(world.name_of(agent.index), method, name, verdict, table)


def policies_of(model: "CycleModel", since: Any = None) -> pd.Series:
    visits = visits_in(model, since)
    names = (_judged(a, visits[a.index] if visits else None)[0] for a in model.players)
    counts = Counter(name or UNNAMED for name in names)
    return pd.Series(dict(counts.most_common()), name="agents").rename_axis("policy")


class Row(NamedTuple):
    state: int
    action: int | None  # None where it has no preference
    visits: float
    margin: float  # of that action over the next best
    matters: bool


def _judged(agent: Player, visits: np.ndarray | None) -> tuple[str | None, str, list[Row]]:
    mind = agent._mind
    if agent._overrides("step", "choose"):
        return None, "Its own code chooses, so it has no greedy rule to read.", []
    if isinstance(mind, Threshold):
        rule = mind.rule(agent._seen_as(Now))
        return rule, f"It never learns: it {rule}.", []
    if isinstance(mind, Fixed):
        name = mind.name if mind.name in KNOWN else None
        return name, f"It never learns: it {mind.summary}.", []
    if type(mind).greedy is Method.greedy:
        return None, f"{mind.name} has no greedy(self, now, state), so it has no rule to read.", []
    if mind.for_one_role and type(mind).value_of is Method.value_of:
        return None, "It follows its partners, and has no rule by state.", []
    rows = _rows(agent, visits)
    name, verdict = _verdict(agent, rows, visits is not None and bool(visits.any()))
    if visits is None and agent.model.cycle > 0:
        verdict += " Its visits to them are not known."
    return name, verdict, rows


def _rows(agent: Player, visits: np.ndarray | None) -> list[Row]:
    """Without visits to go by, all states matter in which it has a preference."""
    mind, now, rows = agent._mind, agent._seen_as(Now), []
    if visits is None or not visits.any():
        count = min(agent.model.world.view.states[agent.index], _MOST_UNVISITED)
        states, counts = list(range(count)), [np.nan if visits is None else 0] * count
        matter = [True] * count
    else:
        order = np.argsort(-visits, kind="stable")[: np.count_nonzero(visits)]
        states, counts = order.tolist(), visits[order].tolist()
        matter = (np.cumsum(counts) - counts < COVERED * visits.sum()).tolist()
    for state, count, matters in zip(states, counts, matter, strict=True):
        second, best = sorted(float(mind.value_of(state, a)) for a in range(now.actions))[-2:]
        action = None if best == second else int(mind.greedy(now, state))
        matters = matters and (count > 0 or action is not None)
        rows.append(Row(state, action, count, best - second, matters))
    return rows


def _verdict(agent: Player, rows: list[Row], has_visits: bool) -> tuple[str | None, str]:
    """A strategy must fit all states that matter. The others decide between those that do."""
    where = "the states that matter" if has_visits else "the states in which it has a preference"
    if not any(row.matters for row in rows):
        return None, "It has no preferences yet."
    if _offer_in(agent, rows[0].state) is not None:
        return _verdict_on_offers(agent, rows, where)
    fitting = list(_answers(agent, rows[0].state))
    for state, action, *_, matters in rows:
        answers = _answers(agent, state)
        left = [name for name in fitting if answers.get(name) == action]
        if not left and matters:
            return None, f"In {where}, it follows no known strategy."
        if not left and action is not None:
            break
        fitting = left or fitting
    if len(fitting) > 1:
        alike = f"{', '.join(fitting[:-1])} and {fitting[-1]}"
        return None, f"In {where}, it acts as {alike} all do, so it cannot be named."
    return fitting[0], f"In {where}, it follows {fitting[0]}."


def _offer_in(agent: Player, state: int) -> int | None:
    """The offer that it has to answer in this state, if it sees one of some rising offers."""
    world, index = agent.model.world, agent.index
    if not (agent._seen_as(Now).moves_second and world.game.has_offers):
        return None
    if not are_ordered(world.action_names[FIRST_MOVER]):
        return None
    scene = world.scene(int(world.sized_for[index]), SECOND_MOVER)
    return world.observation.partners_move(state % world.observation.count(scene), scene)


def _verdict_on_offers(agent: Player, rows: list[Row], where: str) -> tuple[str | None, str]:
    """A threshold must fit all states that matter. The others narrow it down, while they agree."""
    offers = agent.model.world.action_names[FIRST_MOVER]
    fitting = list(range(len(offers) + 1))  # the least offer that it accepts
    for row in (row for row in rows if row.action is not None):
        offer = _offer_in(agent, row.state) or 0
        left = [least for least in fitting if (offer >= least) == (row.action == ACCEPT)]
        if not left and row.matters:
            return None, f"In {where}, no one threshold gives its answers."
        if not left:
            break
        fitting = left
    name, untried = accepting(fitting[-1], offers), offers[fitting[0] : fitting[-1]]
    span = " to ".join(dict.fromkeys(untried[:1] + untried[-1:]))
    doubt = f" It shows no preference about {span}." if untried else ""
    return name, f"In {where}, it {name}.{doubt}"


def _answers(agent: Player, state: int) -> dict[str, int]:
    """What each known strategy would play there."""
    world, index = agent.model.world, agent.index
    names = world.names_of_actions(index)
    answers = {f"always-{name}": action for action, name in enumerate(names)}
    if names == ("C", "D") and world.actions.are_c_and_d and world.history[index]:
        scene = world.scene(int(world.sized_for[index]), int(world.roles[index]))
        if last := world.observation.last_moves(state % world.observation.count(scene), scene):
            answers |= _replies(*last)
    return answers


@lru_cache(maxsize=1024)
def _replies(action: int, defectors: int, partners: int) -> dict[str, int]:
    """By the strategies' own code. Within one state, a grudge shows as its own D."""
    betrayed = defectors > 0 or action == D
    now: Any = SimpleNamespace(action=action, defectors=defectors, met=partners, betrayed=betrayed)
    return {name: METHODS[name]().choose(now) for name in KNOWN}
