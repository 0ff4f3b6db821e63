"""Results by trait: each group's share and reward, and who cooperates with whom."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from ...agents.now import Now
from ...agents.parts import Field, view
from ...agents.parts.traits import PRESENT, THEN
from ...agents.rules import C
from ..traits.columns import grouping
from ..traits.known import KnownTrait
from .base import Mean, Measure, Results, Sums, ratio

MEAN = "mean_"  # before the name of a trait or of a parameter


def of_traits(traits: Iterable[KnownTrait], has_c_and_d: bool) -> tuple[type[Measure], ...]:
    found: list[type[Measure]] = []
    for trait in traits:
        if trait.has_groups:
            found.append(_meetings(trait) if has_c_and_d else _groups(trait))
        elif not trait.words and (trait.changes or trait.heritable):
            found.append(_mean(trait.name))
    return tuple(found)


def leading_columns(traits: Iterable[KnownTrait]) -> list[str]:
    """Return the columns that say most about these traits. A game may lack those about C."""
    found = []
    for trait in traits:
        if not trait.has_groups:
            found.append(MEAN + trait.name)
        elif trait.changes or trait.heritable:
            found += [f"{stem}_share" for stem in list(_stems(trait))[1:]]
        else:
            ends = ("reward_gap", "cooperation_alike", "cooperation_unlike")
            found += [f"{trait.name}_{end}" for end in ends]
    return found


def _stems(trait: KnownTrait) -> dict[str, str]:
    """How each group's columns begin, with its label: tag_red, but plain good for a reputation."""
    prefix = "" if trait.name == "reputation" else f"{trait.name}_"
    return {prefix + label: label for label in trait.labels}


def reward_columns(trait: KnownTrait) -> dict[str, str]:
    """Return the column of each group's reward, with the group's label."""
    return {f"{stem}_reward": label for stem, label in _stems(trait).items()}


def meeting_columns(trait: KnownTrait) -> dict[str, str]:
    """Return the columns of who cooperates with whom, with labels such as "red with blue"."""
    return {
        f"{stem}_cooperation_with_{other}": f"{label} with {other}"
        for (stem, label), other in product(_stems(trait).items(), trait.labels)
    }


@lru_cache(maxsize=256)
def _mean(trait_name: str) -> type[Measure]:
    class TraitMean(Mean):
        name, title = MEAN + trait_name, f"Mean {trait_name}"
        number = Field[float](PRESENT + trait_name)

        def value(self, now: Now) -> float:
            return self.number

    return TraitMean


@lru_cache(maxsize=256)
def _groups(trait: KnownTrait) -> Any:
    """Shares are those after the cycle. A move goes to the group that the agent made it in."""
    present, then = grouping(trait, PRESENT), grouping(trait, THEN)
    named = _stems(trait).items()
    of_shares = {f"{stem}_share": f"Share who are {label}" for stem, label in named}
    columns = of_shares | {n: f"Mean reward of {whom}" for n, whom in reward_columns(trait).items()}
    columns[f"{trait.name}_reward_gap"] = f"Gap in reward, by {trait.name}"

    class Groups(Measure):
        name, titles, shares = f"by {trait.name}", columns, tuple(of_shares)
        members, earned = Sums(len(named)), Sums(len(named))
        moves = Sums(2 * len(named))  # for each group, those that were C and the others

        def add(self, now: Now) -> None:
            self.members[view(present, self.world, self.index).of(self.index)] += 1
            group = view(then, self.world, self.index).of(self.index)
            self.moves[2 * group + (now.action != C)] += 1
            self.earned[group] += now.reward

        def finish(self, cycles: np.ndarray, agents: int) -> Results:
            shares = ratio(self.members, self.members.sum(axis=0))
            rewards = ratio(self.earned, self.moves[::2] + self.moves[1::2])
            gap = np.fmax.reduce(rewards) - np.fmin.reduce(rewards)
            return dict(zip(columns, [*shares, *rewards, gap], strict=True))

    return Groups


@lru_cache(maxsize=256)
def _meetings(trait: KnownTrait) -> type[Measure]:
    """The same, and who cooperates with whom. Each of an agent's partners is one meeting."""
    groups, then, count = _groups(trait), grouping(trait, THEN), len(trait.labels)
    named = _stems(trait).items()
    columns = {f"{stem}_cooperation": f"Playing C, of {label}" for stem, label in named}
    columns |= {name: f"Playing C, {who}" for name, who in meeting_columns(trait).items()}
    columns[f"{trait.name}_cooperation_alike"] = f"Playing C with the same {trait.name}"
    columns[f"{trait.name}_cooperation_unlike"] = f"Playing C with another {trait.name}"

    class GroupsMeeting(groups):  # type: ignore[valid-type, misc]
        name, titles, shares = groups.name, groups.titles | columns, (*groups.shares, *columns)
        meetings = Sums(2 * count * count)  # by its own group, the partner's, and its move

        def add(self, now: Now) -> None:
            groups.add(self, now)
            seen = view(then, self.world, self.index)
            first = 2 * count * seen.of(self.index) + now.action
            if now.partners == 1:
                self.meetings[first + 2 * seen.of(now.partner(0))] += 1
                return
            for other in range(count):
                self.meetings[first + 2 * other] += seen.partners_in(now, other)

        def finish(self, cycles: np.ndarray, agents: int) -> Results:
            moves = self.moves.reshape(count, 2, len(cycles))
            meetings = self.meetings.reshape(count * count, 2, len(cycles))
            is_alike = np.eye(count, dtype=bool).ravel()
            pooled = meetings[is_alike].sum(axis=0), meetings[~is_alike].sum(axis=0)
            shares = (ratio(each[C], each.sum(axis=0)) for each in (*moves, *meetings, *pooled))
            return groups.finish(self, cycles, agents) | dict(zip(columns, shares, strict=True))

    return GroupsMeeting
