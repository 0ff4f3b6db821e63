"""The seven methods of Moriyama and Numao. Their equations are in rules.py."""

from .. import rules
from ..explanation import MODE_MEANINGS, Account, Condition, Update
from ..now import Now
from ..parts import Note, Notes, Table
from ..rows import best_action, best_value, copy_row
from ..rules import DR, FIRST_HELD, JUDGED, MODE_NAMES, NO_MODE, NR, SECOND_HELD
from .base import Method


class Random(Method):
    """Acts at random."""

    name = "RD"

    def choose(self, now: Now) -> int:
        return now.actions - 1 - rules.random_action(now.luck, now.actions)

    def chance_of(self, now: Now, action: int) -> float:
        return 1 / now.actions

    def explain(self, now: Now) -> Account:
        return Account("It acts at random, and never learns.", chances=self.chances(now))


class SelfEvaluating(Method):
    """A Q-learner that acts on its self-evaluations, and keeps track of its rewards beside them."""

    q_act = Table("state", "action", title="Feels")
    q_recog = Table("state", "action", title="Earns")

    # Both tables before the update: each action in this state, and the best in the next.
    act_values, act_next = Notes(), Note(0.0)
    recog_values, recog_next = Notes(), Note(0.0)
    act_after, recog_after = Note(0.0), Note(0.0)
    value1, value2 = Note(0.0), Note(0.0)  # what each condition compared
    condition1, condition2 = Note(False), Note(False)
    chosen_at = Note(0.0)  # the temperature

    def value_of(self, state: int, action: int) -> float:
        return self.q_act[state, action]

    def choose(self, now: Now) -> int:
        return rules.softmax_choice(
            self.value_of, now.state, now.actions, self.temperature, now.luck
        )

    def greedy(self, now: Now, state: int) -> int:
        return best_action(self.q_act, state)

    def learn(self, now: Now) -> None:
        self.look_up(now)
        self.check_conditions(now)
        self.mode = self.pick_mode(now)
        self.update(now, self.evaluate(now))

    def look_up(self, now: Now) -> None:
        act, recog, state, after = self.q_act, self.q_recog, now.state, now.next_state
        copy_row(act, state, self.act_values)
        copy_row(recog, state, self.recog_values)
        self.act_next, self.recog_next = best_value(act, after), best_value(recog, after)
        self.chosen_at = self.temperature

    # The tables that conditions 1 and 2 read (the paper's Table 1).
    first_reads_act, second_reads_act = True, False

    def check_conditions(self, now: Now) -> None:
        """Eqs. 4 and 5."""
        self.value1 = best_value(self.q_act if self.first_reads_act else self.q_recog, now.state)
        self.condition1 = rules.no_future(self.value1)
        q = self.q_act if self.second_reads_act else self.q_recog
        best_next = self.act_next if self.second_reads_act else self.recog_next
        self.value2 = rules.expected_reward(q[now.state, now.action], best_next, self.gamma)
        self.condition2 = rules.worse_than_learnt(now.reward, self.value2)

    def pick_mode(self, now: Now) -> int:
        return NO_MODE

    def evaluate(self, now: Now) -> float:
        """Eqs. 1 to 3."""
        in_nr = rules.neighbors_rewards(now.neighbor_reward, self.weight)
        in_dr = rules.difference_of_rewards(now.reward, now.previous_reward)
        self.bonus = (self.mode == NR) * in_nr + (self.mode == DR) * in_dr  # an `if` is slower
        return rules.self_evaluation(now.reward, self.bonus)

    def update(self, now: Now, evaluation: float) -> None:
        """q_act learns from the self-evaluation, and q_recog from the reward."""
        cell, alpha, gamma = (now.state, now.action), self.alpha, self.gamma
        act, recog = self.q_act, self.q_recog
        self.evaluation = evaluation
        self.act_after = rules.q_update(act[cell], evaluation, self.act_next, alpha, gamma)
        self.recog_after = rules.q_update(recog[cell], now.reward, self.recog_next, alpha, gamma)
        act[cell], recog[cell] = self.act_after, self.recog_after

    def chance_of(self, now: Now, action: int) -> float:
        return rules.softmax_chance(self.value_of, now.state, now.actions, self.temperature, action)

    def explain(self, now: Now) -> Account:
        mode = MODE_NAMES[now.mode]
        reason = f"{self.why(now)}, so it {MODE_MEANINGS[mode]} ({mode})." if mode else None
        return self.account(now, reason or "It learns from its own reward alone.")

    def account(self, now: Now, reason: str) -> Account:
        return Account(
            reason,
            working=self.working(now),
            conditions=self.questions(now),
            chances=rules.softmax(self.act_values.tolist(), self.chosen_at),
            q_act=Update(self.act_values.item(now.action), self.act_after),
            q_recog=Update(self.recog_values.item(now.action), self.recog_after),
        )

    def why(self, now: Now) -> str:
        """Why it is in its mode."""
        return "Its own rule picks the mode" if self.switches else "Its method never switches"

    def questions(self, now: Now) -> tuple[Condition, ...]:
        return ()

    def working(self, now: Now) -> str:
        return ""


class Plain(SelfEvaluating):
    """Learns from its own reward."""

    name = "NM"


class AlwaysNR(SelfEvaluating):
    """Always counts neighbours' rewards."""

    name = "NR"

    def pick_mode(self, now: Now) -> int:
        return NR


class AlwaysDR(SelfEvaluating):
    """Always counts its own gain or loss."""

    name = "DR"

    def pick_mode(self, now: Now) -> int:
        return DR


class AutoSelect(SelfEvaluating):
    """Switches between NR and DR."""

    switches = True

    def pick_mode(self, now: Now) -> int:
        self.conditions = JUDGED + FIRST_HELD * self.condition1 + SECOND_HELD * self.condition2
        return rules.auto_select(self.condition1, self.condition2)

    def why(self, now: Now) -> str:
        held = []
        if self.condition1:
            held.append("no move here looks worth taking")
        if self.condition2:
            held.append("it got less than it had learnt to expect")
        return " and ".join(held).capitalize() or "It sees no sign of a dilemma"

    def questions(self, now: Now) -> tuple[Condition, ...]:
        best = f"best value ({'q_act' if self.first_reads_act else 'q_recog'})"
        less = "Did it get less than it expected"
        return (
            Condition("Do all its options look bad", best, self.value1, "", 0.0, self.condition1),
            Condition(less, "reward", now.reward, "expected", self.value2, self.condition2),
        )


class AA(AutoSelect):
    """Switches between NR and DR, by what it feels."""

    name = "AA"
    first_reads_act, second_reads_act = True, True


class AR(AutoSelect):
    """Switches between NR and DR, by what it feels and earns."""

    name = "AR"


class RR(AutoSelect):
    """Switches between NR and DR, by what it earns."""

    name = "RR"
    first_reads_act, second_reads_act = False, False
