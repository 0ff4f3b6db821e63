"""The partners of whom a student guesses whether they were learners."""

from typing import NamedTuple

from .play import Play, Round

MOST_GUESSES = 8


class SharedRound(NamedTuple):
    """One round of a student with one partner."""

    played: Round
    own_seat: int
    seat: int  # the partner's

    @property
    def partner(self) -> int | None:
        """The partner's number as a player, or None for a learner."""
        return self.played["players"][self.seat]


class Suspect(NamedTuple):
    title: str
    meetings: list[SharedRound]

    @property
    def rounds_as_learner(self) -> int:
        return sum(each.partner is None for each in self.meetings)

    @property
    def was_learner(self) -> bool | None:
        """Whether a learner had the seat, or None if it shared it with a person."""
        return {0: False, len(self.meetings): True}.get(self.rounds_as_learner)


def suspects_of(play: Play, player: int) -> list[Suspect]:
    """Return each fixed partner, or else the last few strangers."""
    met = {}  # by the round's number
    for number, played in enumerate(play.rounds, 1):
        if played["players"][seat := play.seat_in(played, player)] == player:
            others = play.partners(seat, played)[: None if "links" in played else MOST_GUESSES]
            met[number] = [SharedRound(played, seat, other) for other in others]
    if met and "links" not in play.rounds[0]:
        by_partner = enumerate(zip(*met.values(), strict=True), 1)
        return [Suspect(f"Partner {place}", [*meetings]) for place, meetings in by_partner]
    found = []
    for number, meetings in met.items():
        for place, meeting in enumerate(meetings, 1):
            who = f"Partner {place}" if len(meetings) > 1 else "Your partner"
            found.append(Suspect(f"{who} in round {number}", [meeting]))
    return found[-MOST_GUESSES:]
