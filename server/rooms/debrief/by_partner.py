"""How people's moves went with what they saw of their partners: a reputation, or a team."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator

from ..game.play import Play


def by_partner(play: Play, players: Container[int | None]) -> list[str]:
    """Return how often these people picked their first button, with each kind of partner."""
    picks: dict[tuple[str, str], Counter[bool]] = defaultdict(Counter)
    for number, played in enumerate(play.rounds, 1):
        for seat in (each for each in played["moved"] if played["players"][each] in players):
            button = play.setup["buttons"][play.setup["roles"][seat]][0]
            for kind in _kinds(play.before(number), seat):
                picks[button, kind][played["actions"][seat] == 0] += 1
    return [
        f"{button} in {counts[True]:,} of {counts.total():,} moves {kind}"
        for (button, kind), counts in sorted(picks.items())
    ]


def _kinds(seen: dict, seat: int) -> Iterator[str]:
    """With several partners, it goes by more than half of them, as a norm does."""
    partners = seen["links"][seat] if seen else []
    for name, values in seen.get("traits", {}).items():
        own = values[seat]
        wanted = "good" if name == "reputation" else own
        are_most = 2 * sum(values[other] == wanted for other in partners) > len(partners)
        if name == "reputation":
            yield f"with a {'good' if are_most else 'bad'} partner"
        else:  # Each team apart, since one may give way to the other.
            yield f"as {own}, with a partner of {'the same' if are_most else 'another'} team"
