"""What a model and a game show of themselves."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..agents.common.errors import InputError
from ..agents.common.printing import as_call

if TYPE_CHECKING:
    from .base import CycleModel


def model_line(model: "CycleModel") -> str:
    """Its cycle, its size, and the settings with which it began."""
    name = type(model).__name__
    if not model._is_built:
        return f"<{name}, not yet built>"
    given = model.world.given
    shown = {key: getattr(given, key) for key in given.headline} | given.changed()
    return f"<{as_call(name, shown)}: {model.world.size:,} agents, cycle {model.cycle:,}>"


def latest_means(model: "CycleModel") -> pd.DataFrame | None:
    if not model._is_built:
        return None
    try:
        means = model.summary(window=1)
    except InputError:  # nothing has been recorded
        return None
    span = means.pop("span", None)
    means.pop("cycle", None)
    title = f"mean of the last {span:,.0f} cycles" if span and span > 1 else "latest"
    return pd.Series(means).dropna().round(4).to_frame(title)


def payoff_table(game: Any) -> tuple[str, pd.DataFrame | None]:
    """With its heading. A game that has a state, such as a stock, has no one table."""
    with suppress(InputError):
        if game.is_by_defectors:
            table = pd.DataFrame(game.payoffs(game.players - 1), list(game.actions))
            heading = f"{game!r}: my payoff among {game.players:,} players"
            return heading, table.round(4).rename_axis(
                columns=f"partners who play {game.actions[1]}"
            )
        names = game.action_names(2)
        cells = [
            [f"{mine:.4g}, {theirs:.4g}" for mine, theirs in zip(*rows, strict=True)]
            for rows in zip(*game.matrices(), strict=True)
        ]
        heading = f"{game!r}: the row's and the column's payoffs between two players"
        return heading, pd.DataFrame(cells, list(names[0]), list(names[-1]))
    return f"{game!r}, with the actions {', '.join(game.actions)}", None
