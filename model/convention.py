"""The convention that a pair of bargainers has learnt: what they do when neither explores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..agents.bargainer import Bargainer
from ..agents.common.printing import InWords
from ..agents.rules import softmax
from .games.bargain import BargainingGame

States = tuple[int, ...]  # each player's: its last joint moves, as the digits of a number in base 4
SURE = 0.75  # how likely a move must be, on average, for it to count as a habit
_POSITIONS = 8  # of a cycle, up to which it is described


@dataclass(frozen=True)
class Deviation:
    """What follows when one player breaks the cycle once."""

    player: int  # 1 or 2
    position: int  # in the cycle
    moves: tuple[str, ...]  # from the deviation until play repeats
    returns: bool  # to the same cycle
    gain: float  # the deviator's payoffs over those moves, less what the cycle would have paid


@dataclass(frozen=True, repr=False)
class Convention(InWords):
    cycle: tuple[str, ...]
    x: float | None
    predictions: tuple[tuple[float, float], ...]  # at each move, how sure each is of the other's
    deviations: tuple[Deviation, ...]  # at the first positions of the cycle
    settled: bool = True  # whether both keep to the cycle, and expect the other to

    def summary(self) -> str:
        if not self.settled:
            return "The pair has no convention at present: they are not sure of each other's moves."
        share = "" if self.x is None else f", so x = {self.x:.3g}"
        return f"The pair repeats {_moves_text(self.cycle)}{share}."

    def __str__(self) -> str:
        lines = [self.summary()]
        if not self.settled:
            lines.append(f"Their greedy moves would repeat {_moves_text(self.cycle)}.")
        for move, (one, two) in zip(self.cycle[:_POSITIONS], self.predictions, strict=False):
            lines.append(f"At {move}, player 1 is {one:.0%} sure of the other, player 2 {two:.0%}.")
        for each in self.deviations:
            end = "back to the cycle" if each.returns else "into another cycle"
            lines.append(
                f"If player {each.player} deviates at move {each.position + 1}: "
                f"{_moves_text(each.moves)}, {end}; it gains {each.gain:+.3g}."
            )
        return "\n".join(lines)


def _moves_text(moves: Sequence[str]) -> str:
    return " ".join(moves[:24]) + (f" ... ({len(moves)} moves)" if len(moves) > 24 else "")


def convention_of(players: Sequence[Bargainer], game: BargainingGame) -> Convention:
    """Follow both players' greedy actions from where they are now."""
    path, again = _follow(players, tuple(player.state for player in players), {})
    states = list(path)[list(path).index(again) :]
    moves = [path[state] for state in states]
    start = _first_in_order([game.move_names[move] for move in moves])
    states, moves = states[start:] + states[:start], moves[start:] + moves[:start]
    a, b = (moves.count(move) for move in game.agreements or (-1, -1))
    cycle = dict(zip(states, moves, strict=True))
    predictions = tuple(_confidence(players, *each) for each in cycle.items())
    habits = [_greedy_chances(players, each) for each in cycle]
    return Convention(
        cycle=tuple(game.move_names[move] for move in moves),
        x=a / (a + b) if a + b else None,
        predictions=predictions,
        deviations=tuple(
            _deviation(players, game, cycle, seat, position)
            for position in range(min(len(moves), _POSITIONS))
            for seat in (0, 1)
        ),
        settled=bool(np.mean([predictions, habits], axis=1).min() >= SURE),
    )


def _first_in_order(names: list[str]) -> int:
    """Where to start a cycle so that it always reads the same: A before B before the rest."""
    ranks = [{"A": 0, "B": 1}.get(name, 2) for name in names]
    return min(range(min(len(ranks), 100)), key=lambda start: ranks[start:] + ranks[:start])


def _after(players: Sequence[Bargainer], states: States, move: int) -> States:
    return tuple(
        (4 * s + move) % 4 ** p.model.history[p.index] for p, s in zip(players, states, strict=True)
    )


def _follow(
    players: Sequence[Bargainer], states: States, until: dict[States, int]
) -> tuple[dict[States, int], States]:
    """The greedy move in each state, up to one that is in `until` or has been seen before."""
    path: dict[States, int] = {}
    while states not in path and states not in until:
        first, second = (p.values(s) for p, s in zip(players, states, strict=True))
        path[states] = 2 * (first[1] > first[0]) + (second[1] > second[0])
        states = _after(players, states, path[states])
    return path, states


def _confidence(players: Sequence[Bargainer], states: States, move: int) -> tuple[float, float]:
    first, second = divmod(move, 2)
    one, two = players[0].prediction(states[0], first), players[1].prediction(states[1], second)
    return (1 - one if second else one), (1 - two if first else two)


def _greedy_chances(players: Sequence[Bargainer], states: States) -> list[float]:
    """How likely each is to play its greedy action."""
    return [
        p.exploration / 2 + (1 - p.exploration) * max(softmax(p.values(s), p.temperature))
        for p, s in zip(players, states, strict=True)
    ]


def _deviation(
    players: Sequence[Bargainer],
    game: BargainingGame,
    cycle: dict[States, int],
    seat: int,
    position: int,
) -> Deviation:
    usual = list(cycle.values())
    broken = usual[position] ^ (2, 1)[seat]  # the joint move with that player's bit flipped
    path, end = _follow(players, _after(players, list(cycle)[position], broken), cycle)
    moves = [broken, *path.values()]
    instead = [usual[(position + step) % len(usual)] for step in range(len(moves))]
    gain = game.points[moves, seat].sum() - game.points[instead, seat].sum()
    names = tuple(game.move_names[move] for move in moves)
    return Deviation(seat + 1, position, names, end in cycle, float(gain))
