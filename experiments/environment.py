"""A PettingZoo environment, in which outside learners take seats among ours."""

import random
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from numpy.typing import ArrayLike
from pettingzoo import ParallelEnv

from ..agents.common.errors import InputError, action_numbers, look_up, quoted, unknown
from ..model import MODELS
from ..model.base import check_window
from ..model.interface import indices_of, next_states, outline_of
from ..model.spaces.networks import RandomSpace


class SeatsEnv(ParallelEnv):
    """The agents at `seats` are moved from outside; they observe their state, as ours do.

    An episode lasts `cycles`, and starts with fresh learners. `settings` are the model's.
    """

    metadata = {"name": "dilemmas_v0", "render_modes": []}
    render_mode = None

    def __init__(
        self,
        seats: Iterable[int] = (0,),
        cycles: int = 3000,
        model: str = "dilemma",
        render_mode: None = None,
        **settings: Any,
    ) -> None:
        if render_mode is not None:
            raise InputError(
                f"render_mode can only be None, not {quoted(render_mode)}: this environment draws "
                "nothing. Its `model` can be plotted, or opened in the app."
            )
        self.model = MODELS[look_up("model", model, MODELS)](**settings)
        self.cycles = check_window(cycles)
        self._seats = {f"seat_{i}": i for i in indices_of(self.model, seats, "seats")}
        self._settings = self.model.settings
        if getattr(self._settings, "selection", None):
            raise InputError(
                "Selection copies methods, and a seat that is moved from outside has none to pass "
                "on. Leave it out, or give the others the method imitate, which copies moves.",
                "selection",
            )
        space = getattr(self._settings, "space", None)
        if isinstance(space, RandomSpace) and space.seed is None:  # observations keep their size
            self._settings = self._settings.replace(space=space.replace(seed=self._settings.seed))
        self._seeds = random.Random(self._settings.seed)
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        world = outline_of(self.model)
        states = world.agent_values("states").tolist()
        self.observation_spaces = {n: Discrete(states[i]) for n, i in self._seats.items()}
        self.action_names = {n: world.action_names[world.roles[i]] for n, i in self._seats.items()}
        self.action_spaces = {n: Discrete(len(names)) for n, names in self.action_names.items()}

    def render(self) -> None:
        """There is no render mode."""

    def observation_space(self, agent: str) -> Discrete:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict, dict]:
        if seed is not None:
            self._seeds.seed(int(seed))
        seed = self._seeds.randrange(2**48) if seed is None else seed
        self.model = MODELS[self._settings.kind](self._settings, rng=seed)
        self.agents = list(self._seats)
        return self._observations(), {name: {} for name in self._seats}

    def step(self, actions: Mapping[str, ArrayLike]) -> tuple[dict, dict, dict, dict, dict]:
        if not self.agents:
            raise InputError("No episode is under way: call reset() first.")
        for name, action in self._checked(actions).items():
            self.model.players[self._seats[name]].force(action)
        self.model.run(1)
        over = self.model.cycle >= self.cycles
        self.agents = [] if over else self.agents
        rewards = {name: self.model.players[i].reward for name, i in self._seats.items()}
        ended, cut = dict.fromkeys(self._seats, False), dict.fromkeys(self._seats, over)
        return self._observations(), rewards, ended, cut, self._infos()

    def _infos(self) -> dict[str, dict[str, bool]]:
        """A seat with no partner sits out: its action is not played, and its reward is 0."""
        seated = {name: self.model.players[i] for name, i in self._seats.items()}
        return {n: {"sat_out": True} if getattr(a, "sat_out", 0) else {} for n, a in seated.items()}

    def _checked(self, actions: Mapping[str, ArrayLike]) -> dict[str, int]:
        """Each seat's action, which may come as an array of one number."""
        checked = {}
        for seat, names in self.action_names.items():
            numbers = np.ravel(actions.get(seat, -1)).tolist()
            if len(numbers) != 1 or numbers[0] not in range(len(names)):
                raise InputError(f"Give an action, {action_numbers(len(names))}, for {seat}.")
            checked[seat] = int(numbers[0])
        if strangers := actions.keys() - self._seats.keys():
            raise unknown("seat", strangers.pop(), self._seats)
        return checked

    def _observations(self) -> dict[str, np.int64]:
        states = next_states(self.model)
        return {name: np.int64(states[i]) for name, i in self._seats.items()}
