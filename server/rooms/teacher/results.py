"""What the projector shows of a game once it has been revealed."""

from collections import defaultdict
from typing import Any

import numpy as np

from ....model.actions import has_c_and_d
from ... import words
from ..debrief import turns
from ..debrief.by_partner import by_partner, by_team
from ..debrief.debrief import outcome
from ..game import export, learners
from ..game.play import Play
from ..game.suspects import suspects_of
from ..state.live import Live


def of_game(live: Live, number: int, with_names: bool) -> dict[str, Any]:
    play, debrief = live.room.activities[number], live.debrief(number)
    has_cooperation = has_c_and_d(map(tuple, play.setup["actions"]))
    scores = [
        {
            "name": each.name if with_names and not each.is_removed else None,
            "mean": play.scores[each.number] / play.played[each.number],
            "total": play.scores[each.number],
        }
        for each in live.room.players
        if play.played[each.number]
    ]
    return {
        "class": {
            "cooperation": _of_people(play, lambda r, s: r["actions"][s] != 1)
            if has_cooperation
            else None,
            "reward": _of_people(play, lambda r, s: r["rewards"][s]),
        },
        "by_partner": by_partner(play, play.scores),
        "by_team": by_team(play),
        "bands": outcome(debrief.bands),
        "scores": sorted(scores, key=lambda each: -each["mean"]),
        "learners": _learners(play),
        "guesses": _guesses(play),
        "plane": _plane(play, outcome(debrief.pairs)),
        "turns": _turns(play, outcome(debrief.turns)),
        "fit_options": export.fit_options(play),
        "is_rehearsal": any(player in play.simulated for player in play.scores),
    }


def _of_people(play: Play, value: Any) -> list[float | None]:
    """Return for each round the mean of `value` over the moves that people made themselves."""
    found = ([value(played, seat) for seat in played["moved"]] for played in play.rounds)
    return [round(float(np.mean(each)), 3) if each else None for each in found]


def _learners(play: Play) -> list[dict[str, Any]]:
    earned = defaultdict(list)
    for played in play.rounds:
        for seat, player in enumerate(played["players"]):
            if player is None:
                earned[seat].append(played["rewards"][seat])
    methods = play.setup["methods"]
    named = {each: (words.of_part(each), learners.what_it_does(each)) for each in {*methods}}
    return [
        {"method": named[methods[seat]][0], "does": named[methods[seat]][1], "mean": np.mean(each)}
        for seat, each in earned.items()
    ]


def _guesses(play: Play) -> dict[str, list[int]]:
    """Return [right, made] for the guesses about learners, and for those about people."""
    marks: dict[str, list[bool]] = {"learners": [], "people": []}
    for player, guesses in play.guesses.items():
        for suspect, guess in zip(suspects_of(play, player), guesses, strict=True):
            if (truth := suspect.was_learner) is not None:  # A shared seat has no one answer.
                marks["learners" if truth else "people"].append(guess == truth)
    return {about: [sum(each), len(each)] for about, each in marks.items()}


def _turns(play: Play, compared: dict[str, Any]) -> dict[str, Any] | None:
    if not play.is_sequential:
        return None
    return {**turns.about(play.setup), "class": turns.of_class(play), "compared": compared}


def _plane(play: Play, simulated: dict[str, Any]) -> dict[str, Any] | None:
    """Return the mean payoffs of each row player and their partners, if the game is a bargain."""
    setup = play.setup
    if not (play.rounds and play.is_bargain):
        return None
    pairs = []
    row_seats = [seat for seat, role in enumerate(setup["roles"]) if role == 0]
    for seat in row_seats:
        both = [(played, (seat, *play.partners(seat, played))) for played in play.rounds]
        payoffs = np.mean([[played["rewards"][s] for s in seats] for played, seats in both], 0)
        people = np.mean(
            [sum(played["players"][s] is not None for s in seats) for played, seats in both]
        )
        pairs.append({"payoffs": payoffs.tolist(), "people": round(people)})
    table = setup["payoffs"]["0 1"]  # With a state or luck, it lacks the partner's side.
    outcomes = [
        {"name": f"{own}, {other}", "payoffs": [table["yours"][c][r], table["theirs"][c][r]]}
        for c, other in enumerate(setup["buttons"][1][: len(table.get("theirs", ()))])
        for r, own in enumerate(setup["buttons"][0])
    ]
    return {"pairs": pairs, "outcomes": outcomes, "simulated": simulated}
