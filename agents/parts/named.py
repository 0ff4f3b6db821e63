"""Parts that go by a name and take parameters: methods, games and social rules."""

from copy import copy
from types import SimpleNamespace
from typing import Any, ClassVar

from ..common.errors import InputError, unknown
from ..common.spec import write_shorthand
from .declarations import Array, Declared, Field, Memory, Note, Parameter
from .part import Part
from .public import Public


class NamedPart(Part):
    name: ClassVar[str] = ""  # by default, the class's
    is_named: ClassVar[bool] = False  # whether it sets `name` itself
    summary: ClassVar[str] = ""  # by default, from the docstring

    owner: ClassVar[str] = ""  # keeps a game's or a rule's numbers apart from a method's

    __slots__ = ("given", "typed")
    given: dict[str, Any]  # the parameters that differ from their defaults
    typed: dict[str, Any]  # all that were named

    def __init__(self, **parameters: Any) -> None:
        """The part with some parameters changed, to give to a model."""
        declared = self.settable()
        if others := parameters.keys() - declared.keys():
            raise unknown(f"parameter of {self.name}", min(others), declared)
        given = {name: declared[name].check(parameters[name]) for name in sorted(parameters)}
        implied, self.typed = self.implied(given), given
        usual = {k: each.start for k, each in self.own_parameters().items() if k not in implied}
        self.given = {k: v for k, v in sorted((implied | given).items()) if v != usual.get(k)}
        values = {
            each.key: _Given([self.given.get(name, each.start)]) for name, each in declared.items()
        }
        self.world, self.index = SimpleNamespace(**values), 0  # so that they can be read

    def __init_subclass__(cls) -> None:
        for name, member in list(vars(cls).items()):
            if isinstance(member, Public):
                member.add_to(cls, name)

    @classmethod
    def settable(cls) -> dict[str, Any]:
        return cls.declared(Parameter)

    @classmethod
    def own_parameters(cls) -> dict[str, Any]:
        """Those that are not settings of the model too."""
        return cls.settable()

    @staticmethod
    def implied(given: dict[str, Any]) -> dict[str, Any]:
        """Defaults that follow from the parameters given. Its text always spells these out."""
        return {}

    @classmethod
    def prepare(
        cls, name: str, members: dict[str, Any], inherited: dict[str, Any]
    ) -> dict[str, Any]:
        if "__init__" in members:
            raise InputError(f"{name} needs no __init__: declare a Parameter or a Memory.")
        if taken := {"world", "index", "given", "declarations"} & members.keys():
            raise InputError(f"{name} cannot redefine {min(taken)}: the engine keeps it.")
        made: dict[str, Any] = {"name": name, "is_named": "name" in members}
        if line := (members.get("__doc__") or "").strip().partition("\n")[0].rstrip("."):
            made["summary"] = line[:1].lower() + line[1:]
        members = made | {key: _redeclared(v, inherited.get(key)) for key, v in members.items()}
        owner = members.get("owner", cls.owner)
        return _owned(members, owner) if owner else members

    def __str__(self) -> str:
        return write_shorthand(self.name, [], getattr(self, "given", {}))

    def __repr__(self) -> str:
        given = getattr(self, "given", {}).items()
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in given)})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and str(other) == str(self)

    def __hash__(self) -> int:
        return hash(str(self))


def _owned(members: dict[str, Any], owner: str) -> dict[str, Any]:
    """The members of a game or a rule, whose keys say whose they are."""
    for key, member in members.items():
        if isinstance(member, Array | Note):
            raise InputError(f"{members['name']}.{key}: only a method has tables and notes.")
        if isinstance(member, Declared):
            members[key] = copy(member)
            members[key].owner = owner
    return members


def _redeclared(given: Any, inherited: Any) -> Any:
    """`alpha = 0.1` in a subclass gives an inherited parameter or memory another start."""
    is_start = isinstance(inherited, Parameter | Memory) and not isinstance(given, Field | Array)
    return inherited.starting_at(given) if is_start else given


class _Given(tuple):
    def __setitem__(self, *_: Any) -> None:
        raise InputError("This only describes a setting. Give the model one with other parameters.")
