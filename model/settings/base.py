"""What the settings of both models can do: be seeded, shown, and turned into plain data."""

import secrets
from typing import Annotated, Any, ClassVar, Self

import pandas as pd
from pydantic import Field

from ...agents.common.printing import AsTable, as_call, brief
from ...agents.common.spec import Spec, Whole, number_text
from ..games.game import Game
from ..spaces.regular import Space
from .mixes import is_own_class, mix_data, mix_text
from .traits import traits_text

MAX_SEED = 2**63 - 1
Seed = Annotated[Whole, Field(ge=0, le=MAX_SEED)]
History = Annotated[Whole, Field(ge=0, le=1000)]


def setting(default: Any, meaning: str) -> Any:
    """A field of the settings. Its model's signature, help and attribute all follow from it."""
    return Field(default=default, description=meaning)


class Settings(AsTable, Spec):
    kind: ClassVar[str]
    headline: ClassVar[tuple[str, ...]]  # the settings that every title and summary names
    seed: Seed | None = None

    def __repr__(self) -> str:
        return as_call(type(self).__name__, self.changed() if vars(self) else {})

    __str__ = __repr__

    def _display(self) -> tuple[str, pd.DataFrame]:
        shown = {name: brief.repr(value) for name, value in self}
        return type(self).__name__, pd.DataFrame([shown], ["value"]).T

    def seeded(self) -> Self:
        """These settings, with a seed drawn if they have none."""
        seed = secrets.randbelow(10**9) if self.seed is None else self.seed
        return self.model_copy(update={"seed": seed})

    def to_data(self, changed_only: bool = False) -> dict[str, Any]:
        """Plain data that the constructor reads back."""
        fields = self.changed() if changed_only else dict(self)
        return {name: _data(name, value) for name, value in fields.items()}

    def text(self, name: str) -> str:
        """One setting in one short line, as tables show it."""
        value = getattr(self, name)
        if name == "place":
            return "; ".join(f"{at}: {_placed_text(values)}" for at, values in value.items())
        if name == "traits":
            return traits_text(value)
        if name == "matrix":
            return ",".join(number_text(payoff) for row in value for cell in row for payoff in cell)
        return str(value) if isinstance(value, Game | Space) else mix_text(value)

    def own_code(self) -> list[Any]:
        """The user's classes and functions among these settings."""
        return []

    def has_own_agents(self) -> bool:
        return any(map(is_own_class, self.own_code()))


def _placed_text(values: dict[str, Any]) -> str:
    return " ".join(f"{name}={mix_text(value)}" for name, value in values.items())


def _data(name: str, value: Any) -> Any:
    if name == "place":
        return {at: {k: _data("", v) for k, v in values.items()} for at, values in value.items()}
    if name == "traits":
        return {trait: mix_data(mix) for trait, mix in value.items()}
    return value.to_data() if isinstance(value, Game | Space) else mix_data(value)
