"""A user's methods and a measure, for the app to load."""

from dilemmas.agents.methods.base import Method
from dilemmas.agents.parts import Memory, Parameter, Table
from dilemmas.model.measures.base import Mean


class Sulky(Method):
    """Sulks for a while after a <b>bad</b> cycle."""

    length = Parameter(3, "Length of a <i>sulk</i>", at_least=1, at_most=50)
    forgives = Parameter(True)
    left = Memory(0, "Cycles left")
    visits = Table("state")
    moves = Table("action", "action", 20)

    def choose(self, now):
        return 1 if self.left > 0 else 0

    def learn(self, now):
        self.visits[now.state] += 1
        self.moves[now.action, now.partner_action(0), now.cycle % 20] += 1
        self.left = self.length if now.defectors else max(0, self.left - self.forgives)


class Unfit(Method):
    def choose(self, now):
        return len(open.__name__ + f"{now.luck:.2f}") % 2


class Lonely(Mean):
    title, shares = "Alone in playing C", ("lonely",)

    def value(self, now):
        return now.action == 0 and now.defectors == now.partners


def envious(now):
    return now.reward - now.neighbor_reward


PARTS = {"Sulky": Sulky, "Unfit": Unfit, "envious": envious, "lonely": Lonely}
