"""`empathic`: this project's answer to the first paper's open question. See docs/methods.md.

Nobody tells it what others get. It notes what each outcome pays it, and supposes that anybody in
its place would be paid the same. In NR it aims at the outcome that seems best for all. A ledger
holds how far the others seem to be ahead, and past its patience it plays best replies, in DR.

It sums up moves by adding their numbers. With C and D, such a total is the number of defectors.
"""

import math

from ..explanation import Account, Condition
from ..now import Now
from ..parts import Memory, Note, Parameter, Table
from ..rules import DR, NR
from .base import Method

ROWS = 32  # of its tables; where partners can make more totals, those close together share a row
SAME = 1e-6  # rewards count as equal within this share of their range


class Empathic(Method):
    """Guesses what others get from what it got in their place (not from the paper)."""

    name, switches = "empathic", True

    # The ledger's unit is the range of the rewards that it has had.
    trying = Parameter(16, "Cycles of trying moves", at_least=1, at_most=10**6, fit=False)
    hope = Parameter(30, "Cycles of hoping for better", at_least=0, at_most=10**6, fit=False)
    patience = Parameter(3.0, "How full the ledger may get", at_least=0, fit=False)
    forgetting = Parameter(0.05, "Fading of the ledger", at_least=0, at_most=1, fit=False)
    forgiving = Parameter(5.0, "Cycles in DR before it fades less", at_least=0, fit=False)
    repaying = Parameter(
        0.15, "Share of a gain in DR that counts", at_least=0, at_most=1, fit=False
    )

    # A row for each total of its partners' moves, and a column for each move of its own.
    paid = Table(ROWS, "action", title="Paid")
    tried = Table(ROWS, "action", title="Tried")

    age, calm = Memory(0, "Cycles since it began"), Memory(0, "Cycles since a surprise")
    lowest, highest = Memory(0.0, "Lowest reward seen"), Memory(0.0, "Highest reward seen")
    unsteady = Memory(False, "Rewards drift")  # as they do in the commons
    total, goal = Memory(0, "Total of the last moves"), Memory(0, "Total that it aims at")
    planned_for = Memory(0, "Partners that the goal is for")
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
        return max(0.0, 1 - abs(self.next_move(now) - action))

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
        if self.age < now.actions + self.trying:
            self.move, self.noted_trying = self.trial_move(now), True
        else:
            # Where rewards drift, it stays with a goal for as long as they may be rising.
            may_rise = self.total != total_before or now.reward > now.previous_reward
            holds_on = self.unsteady and self.total == self.goal and may_rise
            may_differ = is_news or self.unsteady or self.age <= self.hopes_until(now)
            if now.partners != self.planned_for or (may_differ and not holds_on):
                self.goal, self.planned_for = self.best_total(now), now.partners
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

    def take_note(self, now: Now) -> bool:
        """Write this cycle's reward into the table, and say whether it was news."""
        row, move = self.row(now, now.action, self.total), now.action
        gap = abs(now.reward - self.paid[row, move])
        is_surprise = self.tried[row, move] > 0 and gap > SAME * (self.highest - self.lowest)
        if is_surprise and self.calm > self.hope:
            self.start_again(now)  # A surprise after a long calm means a new game.
        elif is_surprise:
            self.unsteady, self.calm = True, 0
        self.age, self.calm = self.age + 1, self.calm + 1
        if self.tried[row, move] > 0 and not is_surprise:
            return False
        if self.age == 1:
            self.lowest, self.highest = now.reward, now.reward
        self.lowest, self.highest = min(self.lowest, now.reward), max(self.highest, now.reward)
        before = self.paid[row, move] if self.tried[row, move] else now.reward
        self.paid[row, move], self.tried[row, move] = (before + now.reward) / 2, 1
        return True

    def start_again(self, now: Now) -> None:
        for row in range(ROWS):
            for move in range(now.actions):
                self.paid[row, move], self.tried[row, move] = 0, 0
        self.age, self.calm, self.grudge, self.ledger = 0, 0, 0, 0.0
        self.unsteady, self.is_selfish = False, False

    def trial_move(self, now: Now) -> float:
        """Each move in turn, which shows what all alike get. Then a mix that rises step by step."""
        if self.age < now.actions:
            return float(self.age)
        return (now.actions - 1) * (self.age - now.actions + 0.5) / self.trying

    def hopes_until(self, now: Now) -> int:
        return now.actions + self.trying + self.hope

    def guess(self, now: Now, move: int, total: int) -> float:
        """What this move paid it at that total, or at the nearest at which it has tried it."""
        row = self.row(now, move, total)
        for distance in range(ROWS):
            below, above = max(row - distance, 0), min(row + distance, ROWS - 1)
            if self.tried[below, move]:
                return self.paid[below, move]
            if self.tried[above, move]:
                return self.paid[above, move]
        return self.highest

    # NR: the outcome that is best for all

    def hoped(self, now: Now, move: int, total: int) -> float:
        """It hopes the best of what it has not tried, until it has had time to try it."""
        row = self.row(now, move, total)
        if self.tried[row, move]:
            return self.paid[row, move]
        return self.highest if self.age < self.hopes_until(now) else self.lowest

    def worth(self, now: Now, total: int) -> float:
        """The mean reward of all, if they make this total with moves as equal as can be."""
        players = now.partners + 1
        low, raised = total // players, total % players
        worth = self.hoped(now, low, total)
        if raised:
            worth += (self.hoped(now, low + 1, total) - worth) * raised / players
        return worth

    def best_total(self, now: Now) -> int:
        """Where rewards drift, it only compares outcomes in which all play alike."""
        players, best, most = now.partners + 1, 0, -math.inf
        step = players if self.unsteady else 1
        for total in range(0, players * (now.actions - 1) + 1, step):
            worth = self.worth(now, total)
            if worth > most + SAME * (self.highest - self.lowest):
                best, most = total, worth
        return best

    def own_part(self, now: Now) -> float:
        """Its move towards the goal. If all switch with the chance that it does, the gap closes."""
        players = now.partners + 1
        low, wanted = self.goal // players, self.goal % players  # how many should play low + 1
        if wanted == 0 or not self.has_tried_goal(now):
            return self.goal / players
        raised = max(0, min(players, self.total - low * players))
        if now.action <= low:
            return low + max(0, wanted - raised) / max(1, players - raised)
        return low + 1 - max(0, raised - wanted) / max(1, raised)

    def has_tried_goal(self, now: Now) -> bool:
        """Whether it has been in each place that the goal has for somebody."""
        low, high = self.goal // (now.partners + 1), -(-self.goal // (now.partners + 1))
        tried_low = self.tried[self.row(now, low, self.goal), low]
        return tried_low > 0 and self.tried[self.row(now, high, self.goal), high] > 0

    # DR: looking after itself

    def keep_ledger(self, now: Now) -> None:
        """Add how far its partners seem ahead. An unequal outcome that it wanted does not count."""
        ahead, span = 0.0, self.highest - self.lowest
        if span > 0 and (self.total != self.goal or self.is_selfish):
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
        self.ledger = max(0.0, (1 - fading) * self.ledger + ahead)
        self.is_selfish = self.ledger > self.patience

    def best_reply(self, now: Now) -> float:
        others, best = self.total - now.action, now.action
        for move in range(now.actions):
            if self.guess(now, move, others + move) > self.guess(now, best, others + best):
                best = move
        return float(best)

    # In words

    def explain(self, now: Now) -> Account:
        chances = tuple(max(0.0, 1 - abs(self.noted_move - move)) for move in range(now.actions))
        if self.noted_trying:
            return Account("It is still trying its moves, to see what each pays.", chances=chances)
        sides = "patience", self.noted_patience, "ledger", self.noted_ledger
        is_selfish = self.noted_ledger > self.noted_patience
        behind = Condition("Has it been behind for too long", *sides, is_selfish)
        reason = f"{self.goal_in_words(now)}, so it aims at that (NR)."
        if is_selfish:
            reason = "The others seem to have been ahead too long, so it looks after itself (DR)."
        working = "Nobody tells it what others get. It supposes that they get what it would."
        return Account(reason, working, (behind,), chances)

    def goal_in_words(self, now: Now) -> str:
        names, players = now.action_names, now.partners + 1
        low, raised = divmod(self.goal, players)
        outcome = f"all play {names[low]}"
        if raised:
            outcome = f"{_play(players - raised, names[low])} and {_play(raised, names[low + 1])}"
        if not self.has_tried_goal(now):
            return f"It hopes that all do best if {outcome}, which it has not fully tried"
        mean = self.worth(now, self.goal)
        return f"It guesses that all do best if {outcome}, with a mean reward of {mean:.3g}"


def _play(count: int, move: str) -> str:
    return f"{count} {'plays' if count == 1 else 'play'} {move}"
