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
    """Return what the projector shows of this activity, or with None of the latest."""
    room = live.room
    number = len(room.activities) - 1 if activity is None else activity
    found: dict[str, Any] = {
        "step": len(room.activities),
        "activity": number,
        "is_locked": room.is_locked,
        "is_starting": live.is_starting,
        "trouble": room.live_play and live.trouble,
        "titles": [each.setup.get("words", each.setup)["title"] for each in room.activities],
        "players": [
            {
                "number": student.number,
                "name": student.name,
                "is_here": live.is_here(student.number),
                "owes": _owes(room.now, student.number),
            }
            for student in room.members
        ],
        "is_busy": room.now is not None and not room.now.is_over,
    }
    if not 0 <= number < len(room.activities):
        return found
    shown = room.activities[number]
    found |= {"kind": shown.kind, "is_over": shown.is_over, "is_revealed": shown.is_revealed}
    if isinstance(shown, Vote):
        return found | _vote(shown)
    found |= _play(shown) | {"clock": live.clock()}
    if shown.is_revealed:
        found["debrief"] = _debrief(live, number, with_names)
    return found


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
    """Return a game's running picture. It counts learners too, or it would give them away."""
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
            "mean": play.scores[each.number] / play.played[each.number],
            "total": play.scores[each.number],
        }
        for each in live.room.members
        if play.played[each.number]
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
    """Return for each round the mean of `value` over the moves that people made themselves."""
    found = ([value(played, seat) for seat in played["moved"]] for played in play.rounds)
    return [round(float(np.mean(each)), 3) if each else None for each in found]


def _learners(play: Play) -> list[dict[str, Any]]:
    earned = defaultdict(list)
    for played in play.rounds:
        for seat, player in enumerate(played["players"]):
            if player is None:
                earned[seat].append(played["rewards"][seat])
    methods = [*map(words.of_part, play.setup["methods"])]
    return [
        {"method": methods[seat], "mean": float(np.mean(each))} for seat, each in earned.items()
    ]


def _guesses(play: Play) -> dict[str, list[int]]:
    """Return [right, made] for the guesses about learners, and for those about people."""
    marks: dict[str, list[bool]] = {"learners": [], "people": []}
    for player, guesses in play.guesses.items():
        for suspect, guess in zip(play.suspects(player), guesses, strict=True):
            truth = was_learner(suspect)
            marks["learners" if truth else "people"].append(guess == truth)
    return {about: [sum(each), len(each)] for about, each in marks.items()}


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
    table = setup["payoffs"]["0 1"]
    outcomes = [
        {"name": f"{own}, {other}", "payoffs": [table["yours"][c][r], table["theirs"][c][r]]}
        for c, other in enumerate(setup["actions"][1][: len(table["cases"])])
        for r, own in enumerate(setup["actions"][0])
    ]
    return {"pairs": pairs, "outcomes": outcomes, "simulated": simulated}
