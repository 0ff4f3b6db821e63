"""What taking turns costs, beside the same game with both moving at once."""

from societies import an_agent_cycle
from timing import heading, row

from dilemmas import Game

SPACES = {
    "A pair": "group:2",
    "1,000 strangers": "matching:1000",
    "100,000 strangers": "matching:100000",
    "100 x 100": "lattice:100x100",
}
GAMES = ("battle-of-the-sexes", "ultimatum", "trust")


def at_once_and_in_turns(name):
    """A built-in sequential game is set against its matrix, which has none of its own columns."""
    game = Game.named(name)
    first, second = game.action_names()
    at_once = Game.from_matrix(*game.matrices(), actions=first, column_actions=second)
    return at_once, game if game.sequential else Game.named(name, sequential=True)


def compared(name, space, method):
    seen = "majority" if space.startswith("lattice") else "joint"
    before, after = (
        an_agent_cycle(game=game, space=space, method=method, observe=seen, compiled=True)
        for game in at_once_and_in_turns(name)
    )
    return f"{after * 1e9:.0f} ns; {after / before:.2f} times"


def main():
    heading("An agent-cycle in turns; against the same at once, on one core", *SPACES)
    for name in GAMES:
        for method in ("AR", "epsilon-greedy"):
            row(
                f"`{name}`, {method}", *(compared(name, space, method) for space in SPACES.values())
            )
