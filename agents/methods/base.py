"""What every method is made of."""

import math
from inspect import isfunction
from typing import Any, ClassVar

from ..code.loads import attributes_read
from ..common.errors import InputError
from ..explanation import Account
from ..now import Now, Upcoming
from ..parts import Field, Memory, Note, Parameter
from ..parts.named import NamedPart
from ..rules import MODE_NAMES

_GIVEN: dict[str, Any] = {"fit": False, "drifts": False}  # for a condition that the modeller sets


class Method(NamedPart):
    """A way to choose and to learn. Declare what it needs, and write `choose` and `learn`.

    The parameters here are settings of the model, which every agent has. Shares are dealt in
    their order, so a new one goes last.
    """

    alpha = Parameter(0.5, "Learning rate", symbol="α", above=0, at_most=1)
    gamma = Parameter(0.5, "Weight of the future", symbol="γ", at_least=0, below=1)
    temperature = Parameter(1.0, "Exploration", symbol="T", above=0)
    temperature_decay = Parameter(1.0, "Exploration kept each cycle", above=0, at_most=1, **_GIVEN)
    min_temperature = Parameter(0.01, "Least exploration", above=0, **_GIVEN)
    noise = Parameter(0.0, "Chance of a slip", at_least=0, at_most=1, **_GIVEN)
    weight = Parameter(1.0, "Weight of neighbours", at_least=-1e6, at_most=1e6, **_GIVEN)

    # A method may set these in `learn`. They are shown and recorded.
    mode = Field[int](writable=True)  # DR or NR; it has none unless it says so in each cycle
    conditions = Field[int](writable=True)  # which of them held; see rules.py
    evaluation = Note(0.0)  # what it learnt from, if that was not its reward
    bonus = Note(0.0)  # lambda: the evaluation less the reward
    cause = Field[int](writable=True)  # `choose` may set it to EXPLORED

    summary = ""  # completes "Each ..."; by default, from the docstring
    switches: ClassVar[bool] = False  # whether its mode can change
    for_pairs: ClassVar[bool] = False  # whether it needs exactly one partner
    for_one_role: ClassVar[bool] = False  # whether its partners must have its own actions
    for_offers: ClassVar[bool] = False  # whether it needs a first move to accept or reject
    needs_c_and_d: ClassVar[bool] = False  # as does any that uses C, D or `now.defectors`

    def choose(self, now: Now) -> int:
        """The action's number, below `now.actions`. In a dilemma, 0 is C and 1 is D."""
        raise ValueError("The method has no choose(self, now)")

    def learn(self, now: Now) -> None:
        """Called once all have been paid."""

    def greedy(self, now: Now, state: int) -> int:
        """What it has learnt to prefer in this state. A run can stop once that stays the same."""
        return 0

    def is_settled(self, now: Now) -> bool:
        """False while only luck keeps its greedy action as it is. Play is then not yet stable."""
        return True

    def chance_of(self, now: Now, action: int) -> float:
        """The chance that `choose` gives this action, if it can say."""
        return math.nan

    def value_of(self, state: int, action: int) -> float:
        """What it has learnt that this action is worth, if it keeps such values."""
        return math.nan

    def begin(self, now: Now) -> None:
        """Called when an agent takes up the method, to set memory from parameters."""

    # The rest runs in Python only.

    def chances(self, now: Now) -> tuple[float, ...] | None:
        """Each action's chance in its next choice, if it can say."""
        if type(self).chance_of is Method.chance_of:
            return None
        upcoming = Upcoming.of(now, now.state)
        return tuple(float(self.chance_of(upcoming, action)) for action in range(now.actions))

    def explain(self, now: Now) -> str | Account:
        """Why it did what it did in its last cycle. By default: its memory and its notes."""
        names = [name for name in self.declared(Memory, Note) if not hasattr(Method, name)]
        values = ", ".join(f"{name} {getattr(self, name):.4g}" for name in names)
        sentences = [f"Its method: {self.summary}." if self.summary else "Its own rule chose."]
        if mode := MODE_NAMES[now.mode]:
            sentences.append(f"It is in {mode}.")
        if values:
            sentences.append(f"It now has {values}.")
        return " ".join(sentences)

    def __new__(cls, **parameters: Any) -> "Method":
        if unused := sorted(filter(cls.ignores, parameters)):
            own = ", ".join(cls.own_parameters())
            hint = f" Its own parameters are {own}." if own else ""
            raise InputError(f"{cls.name} makes no use of {unused[0]}.{hint}", "method")
        return super().__new__(cls)

    @classmethod
    def prepare(
        cls, name: str, members: dict[str, Any], inherited: dict[str, Any]
    ) -> dict[str, Any]:
        if taken := _RESERVED & members.keys():
            raise InputError(f"{name} cannot redefine {min(taken)}: the engine keeps it.")
        shared = (k for k in SHARED if isinstance(members.get(k), Parameter))  # keep their ranges
        return super().prepare(name, members | {k: members[k].start for k in shared}, inherited)

    @classmethod
    def own_parameters(cls) -> dict[str, Parameter]:
        """Those that it adds to the model's settings, or overrides."""
        return {k: p for k, p in cls.declared(Parameter).items() if p is not SHARED.get(k)}

    @classmethod
    def ignores(cls, name: str) -> bool:
        """Whether this is a model's setting that a built-in method never reads."""
        if (
            name not in SHARED
            or name == "noise"
            or not cls.__module__.startswith(f"{__package__}.")
        ):
            return False
        members = (v for base in cls.__mro__ if base is not Method for v in vars(base).values())
        read = {n for each in members if isfunction(each) for n in attributes_read(each)}
        return ("temperature" if "temperature" in name else name) not in read


SHARED: dict[str, Parameter] = Method.declared(Parameter)
_RESERVED = Method.declared(Field).keys() - SHARED.keys()
