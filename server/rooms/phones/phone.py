"""What one student's phone is told. Nothing else reaches it, so this is where secrets are kept."""

from collections import Counter
from typing import Any

from ... import words
from ..debrief.debrief import outcome
from ..game.play import ABSENT, Play, Suspect, Vote, moved_by, rounds_as_learner, was_learner
from ..state.live import Live
from ..state.room import Student

FEW_PARTNERS = 8  # whose moves are listed one by one
MOVES_SHOWN = 30


def view(live: Live, player: Student, knows_rules: bool) -> dict[str, Any]:
    """Return what this student's phone shows now. The rules go along unless it `knows_rules`."""
    room, number = live.room, player.number
    now, found = room.now, {"name": player.name, "step": len(room.activities)}
    if isinstance(now, Vote):
        return found | _vote(now, number)
    if now is None or number not in now.seats:
        return found | {"phase": "waiting", "is_late": room.live_play is not None}
    found |= {"score": now.scores[number], "played": now.played[number], "last": _last(now, number)}
    if not now.is_over:
        seat = now.seats[number]
        found |= {"phase": "playing", "round": now.round, "chosen": now.moves.get(seat)}
        found |= {"is_paused": now.is_paused, "clock": live.clock()}
        return found if knows_rules else found | {"rules": _rules(now, seat)}
    found |= {
        "phase": "revealed" if now.is_revealed else "guessing",
        "guesses": now.guesses.get(number),
    }
    found["suspects"] = [_suspect(now, each) for each in now.suspects(number)]
    if now.is_revealed:
        fits = outcome(live.debrief(len(room.activities) - 1).fits)
        found["fit"] = fits and fits.get("found", {}).get(number, {"rules": []})
    return found


def _rules(play: Play, seat: int) -> dict[str, Any]:
    setup, role = play.setup, play.setup["roles"][seat]
    payoffs = setup["payoffs"][f"{role} {len(setup['links'][seat])}"]
    rounds = None if play.plan.going_on else play.plan.rounds
    return {**setup["words"], **payoffs, "buttons": setup["buttons"][role], "rounds": rounds}


def _last(play: Play, player: int) -> dict[str, Any] | None:
    if not play.played[player]:
        return None
    seat, played = play.seats[player], play.rounds[-1]
    theirs = [play.button(other, played) for other in play.partners(seat, played)]
    if len(theirs) > FEW_PARTNERS:
        theirs = [f"{count} × {button}" for button, count in sorted(Counter(theirs).items())]
    return {
        "round": len(play.rounds),
        "yours": play.button(seat, played),
        "theirs": theirs,
        "partners": len(play.partners(seat, played)),
        "reward": played["rewards"][seat],
        "was_absent": moved_by(seat, played) == ABSENT,
        "state": {title: values[seat] for title, values in played["state"].items()},
    }


def _suspect(play: Play, suspect: Suspect) -> dict[str, Any]:
    names = play.setup["actions"][play.setup["roles"][suspect.seat]]
    moves = [names[played["actions"][suspect.seat]] for played in suspect.rounds[-MOVES_SHOWN:]]
    found = {"title": suspect.title, "moves": moves}
    return found | _truth(play, suspect) if play.is_revealed else found


def _truth(play: Play, suspect: Suspect) -> dict[str, Any]:
    method, rounds = play.setup["methods"][suspect.seat], rounds_as_learner(suspect)
    truth = "A person."
    if rounds:
        does = words.what_each_does(method)
        truth = f"One of the {words.of_part(method)} learners. {does}".strip()
    if 0 < rounds < len(suspect.rounds):
        truth += f" It played {rounds} of {len(suspect.rounds)} rounds, and a person the others."
    return {"was_learner": was_learner(suspect), "truth": truth}


def _vote(vote: Vote, player: int) -> dict[str, Any]:
    found = {name: vote.setup[name] for name in ("title", "question", "predict", "choices")}
    found |= {"phase": "voting", "chosen": vote.votes.get(player)}
    if vote.is_over:
        found["counts"] = vote.counts()
    if vote.is_revealed:
        found["answer"] = vote.setup["answer"]
    return found
