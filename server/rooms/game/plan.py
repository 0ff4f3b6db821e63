"""What a teacher chooses for a game, and the presets to start from."""

import math
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from ....agents.common.errors import InputError
from ....agents.common.spec import Number, Spec, Whole
from ....agents.person import Person
from ....model import Game
from ....model.settings.mixes import is_own_class, method_of, methods_in, name_of

MAX_ROUNDS, MAX_LEARNERS, MAX_METHODS = 500, 200, 6
USUAL_LEARNERS, PEOPLE_FOR_A_LEARNER = 4, 4
TEAMS = ("red", "blue", "green", "yellow")
ARRANGEMENTS = {
    "groups": "Fixed groups",
    "strangers": "New partners each round",
    "everyone": "Everyone together",
    "lattice": "A lattice, with four neighbours",
    "ring": "A ring, with two neighbours",
    "small-world": "A small-world network",
    "scale-free": "A scale-free network",
    "network": "A network from a file",
}


class GamePlan(Spec):
    game: Any = "two-by-two"  # text, or the data of a game that was read from a file
    arrangement: Literal[*ARRANGEMENTS] = "groups"  # type: ignore[valid-type]
    group: Annotated[Whole, Field(ge=2, le=100)] = 2
    network: Any = None  # the data of one that was read from a file
    rounds: Annotated[Whole, Field(ge=1, le=MAX_ROUNDS)] = 12
    going_on: Annotated[Number, Field(ge=0, le=0.99)] = 0.0  # the chance of each further round
    seconds: Annotated[Whole, Field(ge=0, le=3600)] = 20  # for a turn; 0 waits for everyone
    learners: Annotated[Whole, Field(ge=0, le=MAX_LEARNERS)] | None = None
    method: Annotated[str, Field(max_length=500)] = "AR"  # several take turns
    trained: bool = False
    reputation: Annotated[str, Field(max_length=200)] = ""  # a norm, by which all are judged
    teams: Annotated[Whole, Field(ge=1, le=len(TEAMS))] = 1
    swap: Annotated[Whole, Field(ge=0, le=MAX_ROUNDS)] = 0  # rounds between swaps of roles

    def learners_among(self, people: int) -> int:
        """Return the number of learners. Left open, it is small enough for people to meet."""
        usual = min(USUAL_LEARNERS, math.ceil(people / PEOPLE_FOR_A_LEARNER))
        return usual if self.learners is None else self.learners

    @cached_property
    def played(self) -> Game:
        if not isinstance(self.game, str | dict):
            raise InputError("A game is a name, or payoffs such as 3,0;5,1.", "game")
        try:
            return Game.of(self.game)
        except InputError as error:
            raise InputError(str(error), "game") from None

    @cached_property
    def methods(self) -> list[str]:
        try:
            found = [method_of(each) for each in methods_in(self.method)]
        except InputError as error:
            raise InputError(str(error), "method") from None
        if not 1 <= len(found) <= MAX_METHODS:
            raise InputError(f"Name from 1 to {MAX_METHODS} methods for the learners.", "method")
        if Person.name in found:
            raise InputError("person is the method of people's seats, not of learners.", "method")
        if own_class := next(filter(is_own_class, found), None):
            raise InputError(
                f"{name_of(own_class)} is a subclass of Learner, which cannot give its seat to a "
                "latecomer. Write it as a Method.",
                "method",
            )
        return [name_of(each) for each in found]


PRESETS = {
    "Prisoner's dilemma, with one partner": GamePlan(method="tit-for-tat,AR"),
    "Prisoner's dilemma, among strangers": GamePlan(arrangement="strangers"),
    "Prisoner's dilemma, with no known end": GamePlan(
        rounds=5, going_on=0.85, method="tit-for-tat"
    ),
    "The paper's dilemma, in fours": GamePlan(game="prisoners-dilemma", group=4, trained=True),
    "Public goods, in fours": GamePlan(game="public-goods", group=4),
    "Public goods, with punishment": GamePlan(game="punishment", group=4, seconds=30),
    "The commons": GamePlan(game="commons", group=4, rounds=15, method="NR", trained=True),
    "Stag hunt, on a lattice": GamePlan(game="stag-hunt", arrangement="lattice"),
    "Helping strangers, with reputations": GamePlan(
        game="donation", arrangement="strangers", reputation="stern-judging", method="discriminator"
    ),
    "Chicken among strangers, in two teams": GamePlan(
        game="chicken", arrangement="strangers", teams=2, rounds=20, seconds=15, method="NM"
    ),
    "Bargaining": GamePlan(game="bargaining", rounds=20, seconds=15, method="PQh", trained=True),
    "Ultimatum, among strangers": GamePlan(
        game="ultimatum",
        arrangement="strangers",
        rounds=10,
        swap=5,
        method="threshold,AR",
        trained=True,
    ),
    "Trust, with one partner": GamePlan(game="trust", rounds=10, swap=5, seconds=25, trained=True),
}
