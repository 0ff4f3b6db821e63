"""What one student's phone is told. Nothing else reaches it, so this is where secrets are kept."""

from collections import Counter
from contextlib import suppress
from typing import Any

from ....agents.common.errors import InputError
from ... import words
from ...forms import sights
from ...forms.stakes import FEW_MOVES, Place, Stakes
from ..debrief.debrief import outcome
from ..game import learners, rules
from ..game.play import Play, Vote
from ..game.state import gauges, level_now
from ..game.suspects import Suspect, suspects_of
from ..state.live import Live
from ..state.room import Student
from . import turns

FEW_PARTNERS = 8  # whose moves are listed one by one
MOVES_SHOWN = 30
EARLIER_SHOWN = 5  # games


def view(live: Live, player: Student, knows_rules: bool) -> dict[str, Any]:
    """Return what this student's phone shows now. The rules go along unless it `knows_rules`."""
    room, number = live.room, player.number
    now, found = room.now, {"name": player.name, "step": len(room.activities)}
    if room.live_play and number in now.seats:
        found |= _scored(now, number) | _playing(live, now, number)
        return found if knows_rules else found | {"rules": _rules(now, now.seats[number])}
    found["earlier"] = _earlier(live, number)
    if isinstance(now, Vote):
        return found | _vote(now, number)
    if now is None or number not in now.seats:
        return found | {"phase": "waiting", "is_late": room.live_play is not None}
    return found | _scored(now, number) | _afterwards(live, len(room.activities) - 1, number)


def rules_key(live: Live) -> tuple[int, bool]:
    """Return what changes whenever students' rules do: with the game, and with a swap of roles."""
    return len(live.room.activities), bool(live.room.live_play and live.room.now.is_swapped)


# During a game


def _playing(live: Live, play: Play, player: int) -> dict[str, Any]:
    seat = play.seats[player]
    levels = [(gauge, level_now(play, gauge, seat)) for gauge in gauges(play)]
    state = tuple((gauge.name, level) for gauge, level in levels)
    place = Place(
        play.setup["roles"][seat], len(play.setup["links"][seat]), play.largest_group, state
    )
    known = _known_moves(play, player)
    if (place, known) not in live.stakes:  # Many seats share theirs, and each is asked for twice.
        live.stakes[place, known] = _stakes(play, place, known)
    return {
        "phase": "playing",
        "round": play.round,
        "clock": live.clock(),
        "chosen": play.moves.get(seat),
        "is_paused": play.is_paused,
        "is_held": player in play.held,
        "state": [[gauge.title, level, gauge.is_share] for gauge, level in levels],
        **live.stakes[place, known],
        **_sights(play, seat),
        **(turns.view(play, player) if play.is_sequential else {}),
    }


def _known_moves(play: Play, player: int) -> tuple[int, ...] | None:
    """Return the partners' moves that the stakes go by: those to answer, or else their last."""
    seat = play.seats[player]
    if play.is_sequential:
        return turns.to_answer(play, seat)
    has_many_moves = len(play.setup["buttons"][play.setup["roles"][seat]]) > FEW_MOVES
    if not (play.played[player] and has_many_moves):
        return None
    played = play.rounds[-1]
    if play.seat_in(played, player) != seat:  # Their partners then had the other role.
        return None
    return tuple(sorted(played["actions"][other] for other in play.partners(seat, played)))


def _sights(play: Play, seat: int) -> dict[str, Any]:
    ahead = play.before(play.round)
    return ahead and {"sights": sights.told(ahead["traits"], seat, ahead["links"][seat])}


def _stakes(play: Play, place: Place, known: tuple[int, ...] | None) -> dict[str, Any]:
    """Return what each move would bring now. With a state, the table of points changes too."""
    with suppress(InputError):  # The game's code is not loaded, which the teacher is told.
        stakes = Stakes(play.plan.played, play.setup["buttons"], place)
        table = {"theirs": None, **stakes.table()} if place.state else None
        is_answer = known and play.is_sequential
        paid = stakes.in_answer_to(known or ()) if is_answer else stakes.under_buttons(known)
        return {"stakes": paid, "table": table}
    return {}


def _rules(play: Play, seat: int) -> dict[str, Any]:
    found = rules.of_seat(play.setup, play.setup["roles"][seat], len(play.setup["links"][seat]))
    return found | {"rounds": None if play.plan.going_on else play.plan.rounds}


def _scored(play: Play, player: int) -> dict[str, Any]:
    last = _last(play, player)
    return {"score": play.scores[player], "played": play.played[player], "last": last}


def _last(play: Play, player: int) -> dict[str, Any] | None:
    """Return the round just played, if the seat was this student's by then."""
    if not play.rounds:
        return None
    played = play.rounds[-1]
    if play.owner_of(seat := play.seat_in(played, player), played) != player:
        return None
    others = play.partners(seat, played)
    if len(others) > FEW_PARTNERS:
        names = play.setup["buttons"][play.setup["roles"][others[0]]]
        counts = Counter(map(played["actions"].__getitem__, others))
        theirs = [f"{count} × {names[action]}" for action, count in sorted(counts.items())]
    else:
        theirs = [play.button(other, played) for other in others]
    return {
        "round": len(play.rounds),
        "yours": play.button(seat, played),
        "theirs": theirs,
        "partners": len(others),
        **({"answered": bool(play.setup["roles"][seat])} if play.is_sequential else {}),
        **({"is_swap": seat != play.seats[player]} if play.plan.swap else {}),
        "reward": played["rewards"][seat],
        "working": played["workings"][seat] if "workings" in played else None,
        "moved_by": play.moved_by(seat, played),
        **({"verdict": _verdict(play, seat, others)} if play.plan.reputation else {}),
    }


def _verdict(play: Play, seat: int, partners: list[int]) -> str:
    """Return how the round just played was judged."""
    before, after = (play.before(n)["traits"]["reputation"] for n in (play.round - 1, play.round))
    good = sum(before[other] == "good" for other in partners)
    whom = f"That partner was {before[partners[0]]}"
    if len(partners) > 1:
        whom = f"Of those partners, {good} had a good reputation"
    return f"{whom}, and your move was judged {after[seat]}."


# After a game


def _afterwards(live: Live, activity: int, player: int) -> dict[str, Any]:
    play = live.room.activities[activity]
    found = {
        "phase": "revealed" if play.is_revealed else "guessing",
        "guesses": play.guesses.get(player),
        "suspects": [_suspect(play, each) for each in suspects_of(play, player)],
    }
    if play.is_revealed:
        fits = outcome(live.debrief(activity).fits)
        found["fit"] = fits and fits.get("found", {}).get(player, {"rules": []})
    return found


def _earlier(live: Live, player: int) -> list[dict[str, Any]]:
    """Return the latest games before this one that have been revealed, however late."""
    revealed = [
        (number, each)
        for number, each in enumerate(live.room.activities[:-1])
        if isinstance(each, Play) and each.is_revealed and player in each.seats
    ]
    return [
        {"title": f"{number + 1}. {each.title}", **_afterwards(live, number, player)}
        for number, each in revealed[-EARLIER_SHOWN:]
    ]


def _suspect(play: Play, suspect: Suspect) -> dict[str, Any]:
    shown = suspect.meetings[-MOVES_SHOWN:]
    found = {
        "title": suspect.title,
        "moves": [play.button(each.seat, each.played) for each in shown],
        "yours": [play.button(each.own_seat, each.played) for each in shown],
    }
    if not play.is_revealed:
        return found
    return found | {"was_learner": suspect.was_learner, "truth": _truth(play, suspect)}


def _truth(play: Play, suspect: Suspect) -> str:
    meetings, rounds = suspect.meetings, suspect.rounds_as_learner
    method = play.setup["methods"][meetings[0].seat]
    program = f"{learners.a_program(method)}. Its method is {words.of_part(method)}."
    if rounds == len(meetings):
        return f"It was {program}"
    people = (each.partner for each in meetings if each.partner is not None)
    is_real = any(player not in play.simulated for player in people)
    person = "a person" if is_real else "a simulated student"
    if not rounds:
        return f"It was {person}."
    return f"It was {person} in {len(meetings) - rounds} of the rounds, and else {program}"


def _vote(vote: Vote, player: int) -> dict[str, Any]:
    found = {name: vote.setup[name] for name in ("question", "predict", "choices")}
    found |= {"title": vote.title, "phase": "voting", "chosen": vote.votes.get(player)}
    if vote.is_over:
        found["counts"] = vote.counts()
    if vote.is_revealed:
        found["answer"] = vote.setup["answer"]
    return found
