"""Results by trait: each group's share and reward, and who cooperates with whom."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product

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
            found += [_groups(trait), _pairs(trait)] if has_c_and_d else [_groups(trait)]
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
            found += [f"{stem}_share" for stem in stems_of(trait)[1:]]
        else:
            ends = ("reward_gap", "cooperation_alike", "cooperation_unlike")
            found += [f"{trait.name}_{end}" for end in ends]
    return found


def stems_of(trait: KnownTrait) -> list[str]:
    """Return how each group's columns begin: tag_red, but plain good and bad for reputations."""
    prefix = "" if trait.name == "reputation" else f"{trait.name}_"
    return [prefix + label for label in trait.labels]


@lru_cache(maxsize=256)
def _mean(trait_name: str) -> type[Measure]:
    class TraitMean(Mean):
        name, title = MEAN + trait_name, f"Mean {trait_name}"
        number = Field[float](PRESENT + trait_name)

        def value(self, now: Now) -> float:
            return self.number

    return TraitMean


@lru_cache(maxsize=256)
def _groups(trait: KnownTrait) -> type[Measure]:
    """Shares are those after the cycle. A reward goes to the group that the agent played in."""
    present, then = grouping(trait, PRESENT), grouping(trait, THEN)
    named = list(zip(stems_of(trait), trait.labels, strict=True))
    of_shares = {f"{stem}_share": f"Share who are {label}" for stem, label in named}
    of_rewards = {f"{stem}_reward": f"Mean reward of {label}" for stem, label in named}
    gap = f"{trait.name}_reward_gap"

    class Groups(Measure):
        name = f"by {trait.name}"
        titles = of_shares | of_rewards | {gap: f"Gap in reward, by {trait.name}"}
        shares = tuple(of_shares)
        members, players, earned = (Sums(len(named)) for _ in range(3))

        def add(self, now: Now) -> None:
            self.members[view(present, self.world, self.index).of(self.index)] += 1
            group = view(then, self.world, self.index).of(self.index)
            self.players[group] += 1
            self.earned[group] += now.reward

        def finish(self, cycles: np.ndarray, agents: int) -> Results:
            shares = ratio(self.members, self.members.sum(axis=0))
            rewards = ratio(self.earned, self.players)
            spread = np.fmax.reduce(rewards) - np.fmin.reduce(rewards)
            return dict(zip(self.titles, [*shares, *rewards, spread], strict=True))

    return Groups


@lru_cache(maxsize=256)
def _pairs(trait: KnownTrait) -> type[Measure]:
    """Each of an agent's partners counts as one meeting."""
    then, count = grouping(trait, THEN), len(trait.labels)
    named = list(zip(stems_of(trait), trait.labels, strict=True))
    columns = {f"{stem}_cooperation": f"Playing C, of {label}" for stem, label in named}
    for (stem, label), other in product(named, trait.labels):
        columns[f"{stem}_cooperation_with_{other}"] = f"Playing C, {label} with {other}"
    columns[f"{trait.name}_cooperation_alike"] = f"Playing C with the same {trait.name}"
    columns[f"{trait.name}_cooperation_unlike"] = f"Playing C with another {trait.name}"

    class Pairs(Measure):
        name, titles, shares = f"pairs by {trait.name}", columns, tuple(columns)
        moves = Sums(count * 2)  # by own group and action
        meetings = Sums(count * count * 2)  # by own group, the partner's, and own action

        def add(self, now: Now) -> None:
            groups = view(then, self.world, self.index)
            own = groups.of(self.index)
            self.moves[own * 2 + now.action] += 1
            for number in range(now.partners):
                self.meetings[(own * count + groups.of(now.partner(number))) * 2 + now.action] += 1

        def finish(self, cycles: np.ndarray, agents: int) -> Results:
            moves = self.moves.reshape(count, 2, len(cycles))
            meetings = self.meetings.reshape(count * count, 2, len(cycles))
            is_alike = np.eye(count, dtype=bool).ravel()
            pooled = meetings[is_alike].sum(axis=0), meetings[~is_alike].sum(axis=0)
            shares = (ratio(each[C], each.sum(axis=0)) for each in (*moves, *meetings, *pooled))
            return dict(zip(self.titles, shares, strict=True))

    return Pairs
