"""The methods in a world."""

from inspect import isfunction
from typing import Any

from ....agents.common.errors import InputError
from ....agents.methods.base import Method
from ....agents.methods.by_state import BY_STATE
from ....agents.methods.rule import method_from
from ...settings import AGENT_CHECKS, DEFAULT_METHOD
from ...settings.mixes import instance_of, is_own_class, method_of, name_of

MAX_LABELS = 500


class Roster:
    """`labelled` are the methods as they were given, under whose names results go. `played` are
    the classes behind them, each as a built-in name, a user's class or a user's function."""

    def __init__(self, labelled: Any = (), played: Any = (), is_sequential: bool = False) -> None:
        self.is_sequential = is_sequential  # of the game that they play
        self.labelled: list[Any] = []
        self.labels: list[str] = []
        self.played: list[Any] = list(played)
        self.classes = tuple(map(self._class_behind, self.played))
        for method in labelled:
            self.label_of(method)

    def __reduce__(self) -> tuple:
        return Roster, (self.labelled, self.played, self.is_sequential)

    def __deepcopy__(self, _: Any) -> "Roster":
        return self.with_methods(self.labelled, self.played)

    def with_methods(self, labelled: list[Any], played: list[Any]) -> "Roster":
        """Rules that it already has keep the outside constants that they began with."""
        other = Roster(labelled, is_sequential=self.is_sequential)
        known = dict(zip(self.played, self.classes, strict=True))
        other.played = list(played)
        other.classes = tuple(known.get(each) or self._class_behind(each) for each in played)
        return other

    def label_of(self, method: Any) -> int:
        """A method goes under its bare name, unless it is there with other parameters too."""
        if method not in self.labelled:
            if len(self.labelled) >= MAX_LABELS:
                raise InputError(
                    f"A model holds up to {MAX_LABELS} methods, counting each set of parameters, "
                    "since each has columns of its own. To vary a parameter further, set it on "
                    "the agents, as in agent.patience = 5.",
                    "method",
                )
            if name_of(method) in map(name_of, self.labelled):
                raise InputError(f"Another method is already called {name_of(method)}.", "method")
            self.labelled.append(method)
            names = [name_of(each) for each in self.labelled]
            bare = [name.partition(":")[0] for name in names]
            self.labels = [b if bare.count(b) == 1 else n for b, n in zip(bare, names, strict=True)]
        return self.labelled.index(method)

    def check_preferences(self) -> None:
        """Refuse to wait for stable play with a method that learns, but has no greedy action."""
        for kind in self.classes:
            if kind.greedy is Method.greedy and kind.learn is not Method.learn:
                raise InputError(
                    f"To stop when stable, {kind.name} must say what it prefers: give it a "
                    "method greedy(self, now, state) that returns an action.",
                    "until_stable",
                )

    def class_of(self, label: int) -> type[Method]:
        place = self.enrol(self.labelled[label])[1]
        return self.classes[place]

    def enrol(self, method: Any) -> tuple[int, int, dict[str, Any]]:
        """Its label, its class's place, and the parameters that it sets."""
        played, given = method, {}
        if is_own_class(method):
            given = {name: AGENT_CHECKS[name](v) for name, v in method._class_defaults().items()}
            played = given.pop("method", DEFAULT_METHOD)
        if not isfunction(played):
            instance = instance_of(played)
            own = {name: each.start for name, each in instance.own_parameters().items()}
            given = own | instance.given | given
            played = instance.name if isinstance(played, str) else type(instance)
        kind = () if played in self.played else (self._class_behind(played),)  # before any change
        label = self.label_of(method)
        self.played += [played] * len(kind)
        self.classes += kind
        return label, self.played.index(played), given

    def _class_behind(self, played: Any) -> type[Method]:
        kind = method_from(played) if isfunction(played) else type(instance_of(method_of(played)))
        return BY_STATE.get(kind, kind) if self.is_sequential else kind
