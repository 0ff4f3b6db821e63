"""A bargain's moves, outcomes and convention in plain words.

An outcome is a pair of moves, numbered 2 * player 1's move + player 2's.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ....model.games.bargain import BargainingGame


class Tile(NamedTuple):
    """How the page shows an outcome."""

    name: str
    mark: str
    look: str  # its class in the style sheet


_FIRSTS_WAY = Tile("Player 1's way", "A", "firsts-way")
_SECONDS_WAY = Tile("Player 2's way", "B", "seconds-way")
_BOTH_INSIST = Tile("Both insist", "×", "both-insist")
_BOTH_GIVE_WAY = Tile("Both give way", "○", "both-give-way")
_BY_PLACE = [
    Tile("Up and left", "◤", "up-left"),
    Tile("Up and right", "◥", "up-right"),
    Tile("Down and left", "◣", "down-left"),
    Tile("Down and right", "◢", "down-right"),
]


def outcomes(game: BargainingGame) -> list[Tile]:
    """Return the four outcomes. Without two agreements, they are named by place in the table."""
    if not game.agreements:
        return _BY_PLACE
    a, b = game.agreements  # They share neither a row nor a column.
    named = {a: _FIRSTS_WAY, b: _SECONDS_WAY, a ^ 1: _BOTH_INSIST, b ^ 1: _BOTH_GIVE_WAY}
    return [named[outcome] for outcome in range(4)]


def moves(game: BargainingGame) -> list[list[str]]:
    """Return each player's two moves. To insist is to play for the agreement that one prefers."""
    if not game.agreements:
        return [["Up", "Down"], ["Left", "Right"]]
    a, b = game.agreements
    return [
        ["Insist" if move == insisting else "Give way" for move in (0, 1)]
        for insisting in (a // 2, b % 2)
    ]


def convention(game: BargainingGame, pattern: Sequence[int]) -> str:
    """Return who gets what, if the pair repeats this pattern of outcomes."""
    length = len(pattern)
    if len(set(pattern)) == 1:
        return _one_outcome(outcomes(game)[pattern[0]])
    if not game.agreements:
        return f"They repeat a pattern of {length} cycles."
    firsts, seconds = map(pattern.count, game.agreements)
    if firsts + seconds < length:
        return (
            f"They repeat a pattern of {length} cycles, "
            f"and agree in {firsts + seconds or 'none'} of them."
        )
    if firsts == seconds:
        return "They take turns, and each gets its way half of the time."
    leader = 1 if firsts > seconds else 2
    return (
        f"They take turns, but player {leader} gets its way "
        f"in {max(firsts, seconds)} cycles out of {length}."
    )


def _one_outcome(outcome: Tile) -> str:
    if outcome == _FIRSTS_WAY:
        return "Player 1 gets its way, again and again."
    if outcome == _SECONDS_WAY:
        return "Player 2 gets its way, again and again."
    return f"{outcome.name}, again and again."
