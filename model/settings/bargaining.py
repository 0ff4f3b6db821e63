"""The settings of a bargain."""

from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, PlainValidator, create_model

from ...agents.common.errors import InputError, quoted
from ...agents.common.spec import check_commas, checker
from ...agents.methods.base import SHARED
from ...agents.methods.pqh import PQh
from ...agents.parts import Parameter
from ..games.payoffs import Payoff
from .base import History, Settings, setting

_payoffs = checker(list[Payoff], "matrix")


def _both(value: Any) -> Any:
    """One value stands for both players."""
    if isinstance(value, str):
        check_commas(value)
    values = value.split(",") if isinstance(value, str) else value
    values = values.tolist() if hasattr(values, "tolist") else values
    values = list(values) if isinstance(values, list | tuple) else [values]
    if len(values) not in (1, 2):
        raise InputError(f"Give one value for both players or one for each, not {quoted(value)}.")
    return values * (2 // len(values))


def _matrix(value: Any) -> tuple:
    """matrix[action 1][action 2] = (payoff 1, payoff 2); also those eight numbers in a row."""
    cells = value.tolist() if hasattr(value, "tolist") else value
    cells = cells.replace(",", " ").replace(";", " ").split() if isinstance(cells, str) else cells
    for _ in range(2):
        if isinstance(cells, list | tuple) and all(_is_pair(cell) for cell in cells):
            cells = [inner for cell in cells for inner in cell]
    if not isinstance(cells, list | tuple) or len(cells) != 8:
        if isinstance(value, str):
            check_commas(value)
        raise InputError("matrix needs 2 x 2 cells, each with both players' payoffs: 8 numbers.")
    a, b, c, d, e, f, g, h = _payoffs(cells)
    return ((a, b), (c, d)), ((e, f), (g, h))


def _is_pair(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2


def _of_each_player(parameter: Parameter) -> PlainValidator:
    return PlainValidator(lambda value: tuple(map(parameter.check, _both(value))))


class _BargainingBase(Settings):
    history: Annotated[tuple[History, History], BeforeValidator(_both)] = setting(
        (3, 3), "* the number of joint moves in a state"
    )
    matrix: Annotated[Any, PlainValidator(_matrix)] = setting(
        _matrix([8, 4, 2, 3, 6, 2, 4, 6]),
        "both payoffs, by the first player's action and then the second's",
    )
    temperature: Annotated[Any, _of_each_player(SHARED["temperature"])] = setting(
        (0.4, 0.2), "* how randomly a player chooses"
    )


_parameters: Any = {
    name: (
        Annotated[Any, _of_each_player(each)],
        setting((each.start, each.start), f"* {each.title.lower()}"),
    )
    for name, each in PQh.own_parameters().items()
}
_WithPlayers: Any = create_model("_WithPlayers", __base__=_BargainingBase, **_parameters)


class BargainingSettings(_WithPlayers):
    """Each pair is (player 1, player 2). docs/results.md says which defaults are inferred."""

    kind: ClassVar[str] = "bargaining"
    headline: ClassVar[tuple[str, ...]] = ("history",)
