"""What the teacher's page is told. It is on the wall, so it holds no secret either."""

from collections import defaultdict
from typing import Any

import numpy as np

from ....model.actions import all_names, has_c_and_d
from ....model.plots.actions import colours
from ... import words
from ..debrief.debrief import outcome
from ..game.play import Play, Vote, was_learner
from ..state.live import Live


def view(live: Live, activity: int | None, with_names: bool) -> dict[str, Any]:
    """Of an earlier activity, or by default of the latest."""
    room = live.room
    number = len(room.activities) - 1 if activity is None else activity
    found: dict[str, Any] = {"step": len(room.activities), "activity": number}
    found |= {
        "is_locked": room.is_locked,
        "is_starting": live.is_starting,
        "trouble": room.live_play and live.trouble,
    }
    found["titles"] = [each.setup.get("words", each.setup)["title"] for each in room.activities]
    found["players"] = [
        {
            "number": p.number,
            "name": p.name,
            "is_here": live.is_here(p.number),
            "owes": _owes(room.now, p.number),
        }
        for p in room.members
    ]
    found["is_busy"] = room.now is not None and not room.now.is_over
    if not 0 <= number < len(room.activities):
        return found
    shown = room.activities[number]
    found |= {"kind": shown.kind, "is_over": shown.is_over, "is_revealed": shown.is_revealed}
    if isinstance(shown, Vote):
        return found | _vote(shown)
    found |= _play(shown) | {"clock": live.clock()}
    return found | ({"debrief": _debrief(live, number, with_names)} if shown.is_revealed else {})


def _owes(now: Any, player: int) -> bool | None:
    """Whether a move, a guess or a vote is awaited from this player. None if they have no part."""
    if isinstance(now, Vote):
        return None if now.is_over else player not in now.votes
    if now is None or now.is_revealed or player not in now.seats:
        return None
    return player not in now.guesses if now.is_over else now.seats[player] not in now.moves


def _vote(vote: Vote) -> dict[str, Any]:
    shown = {
        name: text for name, text in vote.setup.items() if name != "answer" or vote.is_revealed
    }
    return shown | {"counts": vote.counts() if vote.is_over else None}


def _play(play: Play) -> dict[str, Any]:
    """The running picture counts learners too, or it would give them away."""
    setup, plan = play.setup, play.plan
    buttons = [*dict.fromkeys(label for each in setup["buttons"] for label in each)]
    places = np.array(
        [
            [buttons.index(each[n % len(each)]) for n in range(len(buttons))]
            for each in setup["buttons"]
        ]
    )
    made = places[setup["roles"], _by_round(play, "actions").astype(int)]
    is_grouped = plan.arrangement == "groups" and plan.group <= 12
    return {
        **setup["words"],
        "plan": setup["plan"] if play.is_over else None,
        "round": play.round,
        "rounds": None if plan.going_on else plan.rounds,
        "is_paused": play.is_paused,
        "fault": play.fault,
        "buttons": buttons,
        "colours": colours(all_names(setup["actions"])),
        "shares": [(made == n).mean(1).round(3).tolist() for n in range(len(buttons))],
        "rewards": _by_round(play, "rewards").mean(1).round(3).tolist(),
        "tiles": made[-1].tolist() if play.rounds else [],
        "columns": setup["columns"],
        "group": plan.group if is_grouped else 0,
    }


def _by_round(play: Play, name: str) -> np.ndarray:
    return np.array([each[name] for each in play.rounds], float).reshape(-1, len(play.players))


def _debrief(live: Live, number: int, with_names: bool) -> dict[str, Any]:
    play, debrief = live.room.activities[number], live.debrief(number)
    has_cooperation = has_c_and_d(map(tuple, play.setup["actions"]))
    scores = [
        {
            "name": each.name if with_names else None,
            "mean": play.scores[n] / play.played[n],
            "total": play.scores[n],
        }
        for each in live.room.members
        if play.played[n := each.number]
    ]
    return {
        "class": {
            "cooperation": _of_people(play, lambda r, s: r["actions"][s] != 1)
            if has_cooperation
            else None,
            "reward": _of_people(play, lambda r, s: r["rewards"][s]),
        },
        "bands": outcome(debrief.bands),
        "scores": sorted(scores, key=lambda each: -each["mean"]),
        "learners": _learners(play),
        "guesses": _guesses(play),
        "plane": _plane(play, outcome(debrief.pairs)),
        "game": play.plan.game if isinstance(play.plan.game, str) else None,
        "memory": play.setup["settings"].get("memory"),
    }


def _of_people(play: Play, value: Any) -> list[float | None]:
    """For each round, the mean over the moves that people made themselves."""
    found = ([value(played, seat) for seat in played["moved"]] for played in play.rounds)
    return [round(float(np.mean(each)), 3) if each else None for each in found]


def _learners(play: Play) -> list[dict[str, Any]]:
    earned = defaultdict(list)
    for played in play.rounds:
        for seat in (seat for seat, player in enumerate(played["players"]) if player is None):
            earned[seat].append(played["rewards"][seat])
    methods = [*map(words.of_part, play.setup["methods"])]
    return [
        {"method": methods[seat], "mean": float(np.mean(each))} for seat, each in earned.items()
    ]


def _guesses(play: Play) -> dict[str, list[int]]:
    """Of guesses about learners and about people: how many were right, and how many there were."""
    found = {"learners": [0, 0], "people": [0, 0]}
    for player, guesses in play.guesses.items():
        for suspect, guess in zip(play.suspects(player), guesses, strict=True):
            tally = found["learners" if (truth := was_learner(suspect)) else "people"]
            tally[:] = tally[0] + (guess == truth), tally[1] + 1
    return found


def _plane(play: Play, simulated: dict[str, Any]) -> dict[str, Any] | None:
    """Where two roles play in pairs: the mean payoffs of each row player, and of their partners."""
    setup = play.setup
    if not (play.rounds and play.is_bargain):
        return None
    pairs = []
    for seat in (seat for seat, role in enumerate(setup["roles"]) if not role):
        both = [(played, (seat, *play.partners(seat, played))) for played in play.rounds]
        payoffs = np.mean([[played["rewards"][s] for s in seats] for played, seats in both], 0)
        people = np.mean(
            [sum(played["players"][s] is not None for s in seats) for played, seats in both]
        )
        pairs.append({"payoffs": payoffs.tolist(), "people": round(people)})
    table = setup["payoffs"]["0 1"]
    outcomes = [
        {"name": f"{own}, {other}", "payoffs": [table["yours"][c][r], table["theirs"][c][r]]}
        for c, other in enumerate(setup["actions"][1][: len(table["cases"])])
        for r, own in enumerate(setup["actions"][0])
    ]
    return {"pairs": pairs, "outcomes": outcomes, "simulated": simulated}
