"""Strategies that answer the last cycle by chance, as in Press and Dyson (2012)."""

from ..explanation import Account
from ..now import Now
from ..parts import Memory, Note, Parameter
from ..rules import ACTION_NAMES, C, D
from .fixed import Fixed, most_defected


class MemoryOne(Fixed):
    """Cooperates with a chance that depends on the last moves, its own and most partners'."""

    name = "memory-one"

    # Its own move comes first. The defaults make tit-for-tat.
    cc = Parameter(1.0, "Chance of C after both played C", at_least=0, at_most=1)
    cd = Parameter(0.0, "Chance of C after its C met D", at_least=0, at_most=1)
    dc = Parameter(1.0, "Chance of C after its D met C", at_least=0, at_most=1)
    dd = Parameter(0.0, "Chance of C after both played D", at_least=0, at_most=1)
    opening = Parameter(1.0, "Chance of C in its first move", at_least=0, at_most=1)

    outcome = Memory(-1, "Last moves (-1 none, 0 CC, 1 CD, 2 DC, 3 DD)", at_least=-1, at_most=3)

    outcome_before, chance_before = Note(0), Note(0.0)

    def answered(self, now: Now) -> int:
        """The outcome that it goes by. A second mover's has the move that lies before it."""
        return 2 * (self.outcome >= 2) + most_defected(now) if now.moves_second else self.outcome

    def chance_of_c(self, now: Now) -> float:
        return (self.opening, self.cc, self.cd, self.dc, self.dd)[self.answered(now) + 1]

    def choose(self, now: Now) -> int:
        return C if now.luck < self.chance_of_c(now) else D

    def learn(self, now: Now) -> None:
        self.outcome_before, self.chance_before = self.answered(now), self.chance_of_c(now)
        self.outcome = 2 * (now.action == D) + most_defected(now)

    def chance_of(self, now: Now, action: int) -> float:
        return self.chance_of_c(now) if action == C else (1 - self.chance_of_c(now)) * (action == D)

    def explain(self, now: Now) -> Account:
        own, others = divmod(self.outcome_before, 2)
        when = f"After its {ACTION_NAMES[own]} has met {ACTION_NAMES[others]}"
        return Account(
            f"It never learns. {'At first' if self.outcome_before < 0 else when}, it plays C "
            f"with chance {self.chance_before:.3g}.",
            chances=(self.chance_before, 1 - self.chance_before, *[0.0] * (now.actions - 2)),
        )
