"""Both models as a Mesa user would first write them: NumPy tables and `agents.do`.

They share no code with Dilemmas. Benchmarks time them, and tests replay our runs through them.
"""

import math

import mesa
import numpy as np
from mesa.discrete_space import OrthogonalVonNeumannGrid


def prisoners_dilemma(action, defectors, partners):
    return (4 if action else 2) - 6 * defectors / partners


def chance_of_first(values, temperature):
    return 1 / (1 + math.exp((values[1] - values[0]) / temperature))


def best(q, state):
    return max(q[state, 0], q[state, 1])  # several times as quick as q[state].max()


class PlainLearner(mesa.Agent):
    def __init__(self, model, method, alpha=0.5, gamma=0.5, temperature=1.0):
        super().__init__(model)
        self.method, self.alpha, self.gamma, self.temperature = method, alpha, gamma, temperature
        self.state = self.action = 0
        self.reward = 0.0
        self.mode = None

    def meet(self, partners):
        self.partners = partners
        self.q_act = np.zeros((2 ** (len(partners) + 1), 2))
        self.q_recog = np.zeros_like(self.q_act)

    def choose(self):
        chance = chance_of_first(self.q_act[self.state], self.temperature)
        self.action = int(self.random.random() >= chance)

    def be_paid(self):
        self.next_state = self.action
        for partner in self.partners:
            self.next_state = 2 * self.next_state + partner.action
        defectors = sum(partner.action for partner in self.partners)
        self.previous_reward = self.reward
        self.reward = self.model.payoff(self.action, defectors, len(self.partners))

    def learn(self):
        s, a, s2, r = self.state, self.action, self.next_state, self.reward
        q1 = self.q_recog if self.method == "RR" else self.q_act
        q2 = self.q_act if self.method == "AA" else self.q_recog
        self.condition1 = bool(best(q1, s) < 0)
        self.condition2 = bool(r < q2[s, a] - self.gamma * best(q2, s2))
        if self.method in ("AA", "AR", "RR"):
            self.mode = "NR" if self.condition1 or self.condition2 else "DR"
        elif self.method != "NM":
            self.mode = self.method
        self.bonus = 0.0
        if self.mode == "NR":
            self.bonus = sum(partner.reward for partner in self.partners)
        elif self.mode == "DR":
            self.bonus = r - self.previous_reward
        self.evaluation = r + self.bonus
        for q, x in ((self.q_act, self.evaluation), (self.q_recog, r)):
            q[s, a] += self.alpha * (x + self.gamma * best(q, s2) - q[s, a])
        self.state = s2


class PlainDilemma(mesa.Model):
    """One group of `size`, or with `side` a von Neumann torus."""

    def __init__(self, size=4, side=0, method="AR", payoff=prisoners_dilemma, collect=False, rng=1):
        super().__init__(rng=rng)
        self.payoff, self.collect = payoff, collect
        agents = [PlainLearner(self, method) for _ in range(side * side or size)]
        if side:
            grid = OrthogonalVonNeumannGrid((side, side), torus=True, random=self.random)
            on = dict(zip(grid.all_cells, agents, strict=True))
            for cell, agent in on.items():
                near = [on[other] for other in cell.connections.values()]
                agent.meet(sorted(near, key=lambda other: other.unique_id))
        else:
            for agent in agents:
                agent.meet([other for other in agents if other is not agent])
        columns = ("action", "reward", "bonus", "evaluation", "mode", "condition1", "condition2")
        self.datacollector = mesa.DataCollector(
            model_reporters={
                "cooperation": lambda m: m.mean(lambda a: a.action == 0),
                "reward": lambda m: m.mean(lambda a: a.reward),
                "total_reward": lambda m: sum(a.reward for a in m.agents),
                "nash": lambda m: all(a.action == 1 for a in m.agents),
                "pareto": lambda m: sum(a.action for a in m.agents) <= 1,
                "nr_share": lambda m: m.mean(lambda a: a.mode == "NR"),
                "condition1": lambda m: m.mean(lambda a: a.condition1),
                "condition2": lambda m: m.mean(lambda a: a.condition2),
            },
            agent_reporters={name: name for name in columns},
        )

    def mean(self, value):
        return sum(value(agent) for agent in self.agents) / len(self.agents)

    def step(self):
        self.agents.do("choose")
        self.agents.do("be_paid")
        self.agents.do("learn")
        if self.collect:
            self.datacollector.collect(self)


class PlainBargainer(mesa.Agent):
    def __init__(self, model, seat, history, temperature):
        super().__init__(model)
        self.seat, self.temperature, self.state = seat, temperature, 0
        self.q = np.zeros((4**history, 2, 2))
        self.p = np.full((4**history, 2, 2), 0.25)

    def values(self, state):
        p = self.p[state]
        return (p / p.sum(axis=1, keepdims=True) * self.q[state]).sum(axis=1)

    def choose(self):
        if self.random.random() < 0.01:
            self.action = self.random.randrange(2)
        else:
            chance = chance_of_first(self.values(self.state), self.temperature)
            self.action = int(self.random.random() >= chance)

    def learn(self):
        first, second = (agent.action for agent in self.model.players)
        s, own, other = self.state, self.action, (second, first)[self.seat]
        self.reward = self.model.matrix[first][second][self.seat]
        self.state = (4 * s + 2 * first + second) % len(self.q)
        target = self.reward + 0.9 * self.values(self.state).max()
        self.q[s, own, other] += 0.1 * (target - self.q[s, own, other])
        self.p[s] *= 0.9
        self.p[s, own, other] += 0.1


class PlainBargaining(mesa.Model):
    matrix = (((8, 4), (2, 3)), ((6, 2), (4, 6)))

    def __init__(self, history=(3, 3), rng=1):
        super().__init__(rng=rng)
        self.players = [PlainBargainer(self, i, history[i], (0.4, 0.2)[i]) for i in range(2)]

    def step(self):
        self.agents.do("choose")
        self.agents.do("learn")
