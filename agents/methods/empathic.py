"""`empathic`: this project's answer to the first paper's open question. See docs/methods.md.

Nobody tells it what others get. It notes what each outcome pays it, and supposes that anybody in
its place would be paid the same. In NR it aims at the outcome that seems best for all. A ledger
holds how far the others seem to be ahead, and past its patience it plays best replies, in DR.

It sums up moves by adding their numbers. With C and D, such a total is the number of defectors.
As a goal, a total stands for moves that are as equal as can be: a lower one, and the next higher.
"""

import math

from ..explanation import Account, Condition
from ..now import Now
from ..parts import Memory, Note, Parameter, Table
from ..rules import DR, NR
from .base import Method

ROWS = 32  # of its tables; where partners can make more totals, those close together share a row
SAME = 1e-6  # rewards count as equal within this share of their range
CALM = 30  # cycles; surprises that are closer together mean that rewards drift
NEVER = -1


class Empathic(Method):
    """Guesses what others get from what it got in their place (not from the paper)."""

    name, switches = "empathic", True

    # The ledger's unit is the range of the rewards that it has had.
    trying = Parameter(16, "Cycles of trying moves", at_least=1, at_most=10**6, fit=False)
    hope = Parameter(30, "Cycles of hoping for better", at_least=0, at_most=10**6, fit=False)
    patience = Parameter(3.0, "How full the ledger may get", at_least=0, fit=False)
    forgetting = Parameter(0.05, "Fading of the ledger", at_least=0, at_most=1, fit=False)
    forgiving = Parameter(5.0, "Cycles in DR before it fades less", at_least=0, fit=False)
    repaying = Parameter(0.15, "Share of DR's gains that count", at_least=0, at_most=1, fit=False)

    # A row for each total of its partners' moves, and a column for each move of its own.
    paid = Table(ROWS, "action", title="Paid")
    paid_at = Table(ROWS, "action", start=NEVER, title="At the total")

    age, alert = Memory(0, "Cycles since it began"), Memory(0, "Cycles left on the alert")
    drifts = Memory(False, "Rewards drift")  # as they do in the commons
    lowest, highest = Memory(0.0, "Lowest reward seen"), Memory(0.0, "Highest reward seen")
    total, goal = Memory(0, "Total of the last moves"), Memory(0, "Total that it aims at")
    goal_players = Memory(1, "Players in that goal", at_least=1)
    goal_worth, knows_goal = Memory(0.0, "Their mean reward"), Memory(False, "Has tried the goal")
    ledger, grudge = Memory(0.0), Memory(0, "Cycles spent in DR")
    is_selfish = Memory(False, "Is in DR")
    move = Memory(0.0, "Next move")  # 0.25 is move 0, or with a chance of 25% move 1

    noted_move, noted_trying = Note(0.0), Note(False)
    noted_ledger, noted_patience = Note(0.0), Note(0.0)

    def choose(self, now: Now) -> int:
        move = self.next_move(now)
        return int(move) + (now.luck < move - int(move))

    def next_move(self, now: Now) -> float:
        return min(max(self.move, 0.0), now.actions - 1.0)

    def chance_of(self, now: Now, action: int) -> float:
        return _chance(action, self.next_move(now))

    def greedy(self, now: Now, state: int) -> int:
        return int(self.next_move(now) + 0.5)

    def is_settled(self, now: Now) -> bool:
        return self.age > self.hopes_until(now) and self.move == int(self.move)

    def learn(self, now: Now) -> None:
        self.noted_move, total_before = self.next_move(now), self.total
        self.total = now.action
        for partner in range(now.partners):
            self.total += self.move_of(now, partner)
        is_news = self.take_note(now)
        if self.is_trying(now):
            self.move, self.noted_trying = self.trial_move(now), True
        else:
            has_other_partners = self.goal_players != now.partners + 1
            if is_news or has_other_partners or self.drifts or self.age <= self.hopes_until(now):
                self.plan(now, not has_other_partners and self.holds_on(now, total_before))
            self.keep_ledger(now)
            self.move = self.best_reply(now) if self.is_selfish else self.own_part(now)
        self.mode = DR if self.is_selfish else NR
        self.noted_ledger, self.noted_patience = self.ledger, self.patience

    # What it knows

    def move_of(self, now: Now, partner: int) -> int:
        return min(now.partner_action(partner), now.actions - 1)  # another role may have more

    def row(self, now: Now, move: int, total: int) -> int:
        """The row for one who plays `move` while all moves add up to `total`."""
        others, most = total - move, now.partners * (now.actions - 1)
        return others if most < ROWS else (others * (ROWS - 1) + most // 2) // most

    def has_tried(self, now: Now, move: int, total: int) -> bool:
        return self.paid_at[self.row(now, move, total), move] != NEVER

    def take_note(self, now: Now) -> bool:
        """Write this cycle's reward into the table, and say whether it was news."""
        cell = self.row(now, now.action, self.total), now.action
        is_repeat = self.paid_at[cell] == self.total
        is_news = abs(now.reward - self.paid[cell]) > SAME * (self.highest - self.lowest)
        if is_repeat and is_news:
            self.meet_surprise(now)
        self.age, self.alert = self.age + 1, max(0, self.alert - 1)
        if is_repeat and not is_news:
            return False
        if self.age == 1:
            self.lowest, self.highest = now.reward, now.reward
        self.lowest, self.highest = min(self.lowest, now.reward), max(self.highest, now.reward)
        before = self.paid[cell] if is_repeat and self.drifts else now.reward
        self.paid[cell], self.paid_at[cell] = (before + now.reward) / 2, self.total
        return True

    def meet_surprise(self, now: Now) -> None:
        """An outcome paid otherwise than before. Out of the blue, that means a new game."""
        self.drifts, self.alert = self.alert > 0 or self.is_trying(now), CALM
        if not self.drifts:
            self.age, self.grudge, self.ledger, self.is_selfish = 0, 0, 0.0, False
            for row in range(ROWS):
                for move in range(now.actions):
                    self.paid[row, move], self.paid_at[row, move] = 0, NEVER

    def is_trying(self, now: Now) -> bool:
        return self.age < now.actions + self.trying

    def trial_move(self, now: Now) -> float:
        """Each move in turn, which shows what all alike get. Then a mix that rises step by step."""
        if self.age < now.actions:
            return float(self.age)
        return (now.actions - 1) * (self.age - now.actions + 0.5) / self.trying

    # NR: the outcome that is best for all

    def hopes_until(self, now: Now) -> int:
        return now.actions + self.trying + self.hope

    def hoped(self, now: Now, move: int, total: int) -> float:
        """It hopes the best of what it has not tried, until it has had time to try it."""
        if self.has_tried(now, move, total):
            return self.paid[self.row(now, move, total), move]
        return self.highest if self.age < self.hopes_until(now) else self.lowest

    def worth(self, now: Now, total: int) -> float:
        """The mean reward of all, if they make this total."""
        lower, playing_higher = divmod(total, now.partners + 1)
        worth = self.hoped(now, lower, total)
        if playing_higher:
            gain = self.hoped(now, lower + 1, total) - worth
            worth += gain * playing_higher / (now.partners + 1)
        return worth

    def best_total(self, now: Now) -> int:
        """Where rewards drift, it only compares outcomes in which all play alike."""
        players, best, most = now.partners + 1, 0, -math.inf
        step = players if self.drifts else 1
        for total in range(0, players * (now.actions - 1) + 1, step):
            worth = self.worth(now, total)
            if worth > most + SAME * (self.highest - self.lowest):
                best, most = total, worth
        return best

    def holds_on(self, now: Now, total_before: int) -> bool:
        """Where rewards drift, it stays with a goal for as long as they may be rising."""
        may_rise = self.total != total_before or now.reward > now.previous_reward
        return self.drifts and self.total == self.goal and may_rise

    def plan(self, now: Now, keeps_goal: bool) -> None:
        if not keeps_goal:
            self.goal, self.goal_players = self.best_total(now), now.partners + 1
        lower, playing_higher = divmod(self.goal, self.goal_players)
        self.goal_worth = self.worth(now, self.goal)
        self.knows_goal = self.has_tried(now, lower, self.goal) and (
            playing_higher == 0 or self.has_tried(now, lower + 1, self.goal)
        )

    def own_part(self, now: Now) -> float:
        """Its move towards the goal. If all switch with the chance that it does, the gap closes."""
        players = self.goal_players
        lower, wanted = divmod(self.goal, players)  # `wanted` should play the higher move
        if wanted == 0 or not self.knows_goal:
            return self.goal / players
        playing_higher = max(0, min(players, self.total - lower * players))
        if now.action <= lower:
            return lower + max(0, wanted - playing_higher) / max(1, players - playing_higher)
        return lower + 1 - max(0, playing_higher - wanted) / max(1, playing_higher)

    # DR: looking after itself

    def guess(self, now: Now, move: int, total: int) -> float:
        """What this move paid it at that total, or at the nearest at which it has tried it."""
        row = self.row(now, move, total)
        for distance in range(ROWS):
            below, above = max(row - distance, 0), min(row + distance, ROWS - 1)
            if self.paid_at[below, move] != NEVER:
                return self.paid[below, move]
            if self.paid_at[above, move] != NEVER:
                return self.paid[above, move]
        return self.highest

    def is_content(self, now: Now) -> bool:
        """It accepts a goal that pays it less, if all have shown that they can play alike."""
        if self.is_selfish or self.total != self.goal:
            return False
        last = now.actions - 1
        return self.has_tried(now, 0, 0) and self.has_tried(now, last, last * self.goal_players)

    def keep_ledger(self, now: Now) -> None:
        """Add how far its partners seem to be ahead, on average."""
        ahead, span = 0.0, self.highest - self.lowest
        if span > 0 and not self.is_content(now):
            for partner in range(now.partners):
                move = self.move_of(now, partner)
                if move != now.action:
                    ahead += self.guess(now, move, self.total) - now.reward
            ahead /= max(1, now.partners) * span
        fading = self.forgetting
        if self.is_selfish:
            self.grudge += 1
            fading *= min(1.0, self.forgiving / self.grudge)
            ahead *= self.repaying if ahead < 0 else 1.0
        ledger = (1 - fading) * self.ledger + ahead
        self.ledger = ledger if ledger > SAME else 0.0
        self.is_selfish = self.ledger > self.patience

    def best_reply(self, now: Now) -> float:
        others, best = self.total - now.action, now.action
        for move in range(now.actions):
            if self.guess(now, move, others + move) > self.guess(now, best, others + best):
                best = move
        return float(best)

    # In words

    def explain(self, now: Now) -> Account:
        chances = tuple(_chance(action, self.noted_move) for action in range(now.actions))
        if self.noted_trying:
            return Account("It is still trying its moves, to see what each pays.", chances=chances)
        sides = "patience", self.noted_patience, "ledger", self.noted_ledger
        behind = Condition("Has it been behind for too long", *sides, self.is_selfish)
        reason = f"{self.goal_in_words(now.action_names)}, so it will aim at that (NR)."
        if self.is_selfish:
            reason = "The others seem ahead for too long, so it will look after itself (DR)."
        working = "Nobody tells it what others get. It supposes that they get what it would."
        return Account(reason, working, (behind,), chances)

    def goal_in_words(self, names: tuple[str, ...]) -> str:
        lower, playing_higher = divmod(self.goal, self.goal_players)
        outcome = f"all play {names[lower]}"
        if playing_higher:
            first = _play(self.goal_players - playing_higher, names[lower])
            outcome = f"{first} and {_play(playing_higher, names[lower + 1])}"
        if not self.knows_goal:
            return f"It hopes that all do best if {outcome}, which it has not fully tried"
        return f"It guesses that all do best if {outcome} (mean reward {self.goal_worth:.3g})"


def _chance(action: int, move: float) -> float:
    """A move between two actions gives each a chance, and the nearer one the greater."""
    return max(0.0, 1 - abs(move - action))


def _play(count: int, move: str) -> str:
    return f"{count} {'plays' if count == 1 else 'play'} {move}"
