"""The PQh learner of Mizuno, Matsumoto, Ito and Terada: Q-learning with history and prediction.

Actions are 0 and 1 (the paper's 1 and 2), and a joint move is 2 * first + second. A state is the
last h joint moves, as digits in base 4. Both `step()` and `run()` call these functions.
"""

from typing import NamedTuple

from .compiler import Array, Record, python_view, record, rule
from .luck import CHOICE, draw
from .population import CHOSEN, FORCED, FREE, SLIPPED
from .rules import q_update, softmax_choice

Q, P = 0, 4  # a state's eight numbers: Q[own, other], then p[own, other]

PLAYER = record(
    temperature="f8",
    learning_rate="f8",
    discount="f8",
    prediction_rate="f8",
    exploration="f8",
    table="u4",  # its first state, counted through both players' tables
    last_state="u4",  # 4^h - 1
    state="u4",
    forced="i1",
    choice="u1",
    # Its working for the latest cycle, which explain() reports.
    action="u1",
    other="u1",
    cause="u1",
    seen="u4",
    value0="f8",
    value1="f8",
    reward="f8",
    q_before="f8",
    q_after="f8",
    p_same="f8",  # p[S, own, other] and p[S, own, not other], before the update
    p_else="f8",
)


class Pair(NamedTuple):
    players: Array  # two PLAYER records
    tables: Array
    payoffs: Array  # for each joint move: player 1's payoff, player 2's payoff

    def for_python(self) -> "Pair":
        return Pair(*map(python_view, self))


@rule
def expected_value(q_0: float, q_1: float, p_0: float, p_1: float) -> float:
    """Qbar: Q over the other's two actions, weighted by p(other | S, own)."""
    return (p_0 * q_0 + p_1 * q_1) / (p_0 + p_1)


@rule
def action_values(tables: Array, state: int) -> tuple[float, float]:
    """Qbar(S, 0) and Qbar(S, 1)."""
    q, p = 8 * state + Q, 8 * state + P
    return (
        expected_value(tables[q], tables[q + 1], tables[p], tables[p + 1]),
        expected_value(tables[q + 2], tables[q + 3], tables[p + 2], tables[p + 3]),
    )


@rule
def fade(tables: Array, row: int, keep: float) -> None:
    """p[S, own] *= keep, stopping short of 0/0 and of slow denormal numbers."""
    p_0, p_1 = tables[row], tables[row + 1]
    if p_0 + p_1 > 1e-100:
        tables[row] = p_0 * keep if p_0 > 1e-200 else 0.0
        tables[row + 1] = p_1 * keep if p_1 > 1e-200 else 0.0


@rule
def next_state(state: int, joint_move: int, last_state: int) -> int:
    """Remember the new joint move and forget the oldest."""
    return (4 * state + joint_move) & last_state


@rule
def choose(me: Record, values: tuple[float, float], seat: int, key: int, cycle: int) -> int:
    """Softmax over `values`, its Qbar; or, with chance `exploration`, either action at random."""
    me.value0, me.value1 = values
    luck = draw(key, cycle, seat, CHOICE)
    if luck < me.exploration:
        me.cause = SLIPPED
        return int(2 * luck < me.exploration)
    me.cause = CHOSEN
    luck = (luck - me.exploration) / (1 - me.exploration)  # uniform again
    return softmax_choice(me.value0, me.value1, me.temperature, luck)


@rule
def commit(me: Record, action: int) -> int:
    """Lay the action face down, unless a forced move replaces it."""
    if me.forced != FREE:
        action, me.forced, me.cause = me.forced, FREE, FORCED
    me.choice = action
    return action


@rule
def learn(pair: Pair, me: Record, seat: int, first: int, second: int) -> tuple[float, float]:
    """Get paid for the joint move, then update Q and the prediction p. Returns the next Qbar."""
    tables, joint_move, rate = pair.tables, 2 * first + second, me.prediction_rate
    own, other = (second, first) if seat else (first, second)
    state, after = me.state, next_state(me.state, joint_move, me.last_state)
    here, there = 8 * (me.table + state), me.table + after
    cell = here + 2 * own + other
    reward, q = pair.payoffs[2 * joint_move + seat], tables[cell + Q]
    values = action_values(tables, there)
    new_q = q_update(q, reward, max(values), me.learning_rate, me.discount)
    me.p_same, me.p_else = tables[cell + P], tables[here + P + 2 * own + 1 - other]
    me.action, me.other, me.seen, me.state = own, other, state, after
    me.reward, me.q_before, me.q_after = reward, q, new_q

    tables[cell + Q] = new_q
    fade(tables, here + P, 1 - rate)
    fade(tables, here + P + 2, 1 - rate)
    tables[cell + P] += rate
    return action_values(tables, there) if after == state else values
