"""What people picked and earned, by what they saw: a reputation, or a team."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from statistics import mean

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


def by_team(play: Play) -> dict[str, float]:
    """Return the mean points of each team's people in a round, or {} without teams."""
    earned = defaultdict(list)
    for seat, team in enumerate(play.before(1).get("traits", {}).get("team", ())):
        for played in play.rounds:
            if played["players"][seat] is not None:
                earned[team].append(played["rewards"][seat])
    return {team: mean(points) for team, points in sorted(earned.items())}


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
