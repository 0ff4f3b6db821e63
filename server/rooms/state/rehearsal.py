"""Simulated students, with whom a teacher can try a class alone. They are no model of people."""

from random import Random

from ..game.play import Play, Vote
from ..game.suspects import suspects_of
from .room import Room

CLASS_SIZE = 11  # so that with the teacher's own phone they are twelve
THINKING = 1.0  # seconds that one takes, on average
WHIM = 0.2  # the chance of a random move, in place of one that a partner has just made
_luck = Random()


def act(room: Room, seconds: float) -> None:
    """Let each simulated student, with the chance that fits this much time, move, guess or vote."""
    now = room.now
    for student in (room.players[number] for number in room.simulated):
        if student.is_removed or not (now and now.awaits(student.number)):
            continue
        if _luck.random() > seconds / THINKING:
            continue
        if isinstance(now, Vote):
            room.vote(student, _luck.randrange(len(now.setup["choices"])))
        elif now.is_over:
            room.guess(student, [_luck.random() < 0.5 for _ in suspects_of(now, student.number)])
        elif not now.is_paused:
            room.move(student, now.round, _move_in(now, now.seats[student.number]))


def _move_in(play: Play, seat: int) -> int:
    moves = len(play.setup["actions"][play.setup["roles"][seat]])
    if play.is_sequential or play.plan.swap or not play.rounds or _luck.random() < WHIM:
        return _luck.randrange(moves)
    last = play.rounds[-1]
    return last["actions"][_luck.choice(play.partners(seat, last))] % moves
