"""The picture of a bargain: where the pair's payoffs lie, among those that it could reach."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...agents.common.errors import InputError
from ..games.bargain import BargainingGame
from ..interface import merged, outline_of
from ..measures.adding import CYCLE
from ..past.timeline import timeline_of
from .canvas import legend_beside
from .palette import COLORS

if TYPE_CHECKING:
    from ..base import CycleModel

_REACH = "#e8e8e8"
_POINTS = 20  # of the path
_PATH: Any = {"color": COLORS[0], "marker": ".", "lw": 1, "zorder": 4}
_LATEST: Any = {"color": COLORS[4], "marker": "o", "ms": 10, "ls": "", "zorder": 5}
_NASH: Any = {"color": COLORS[2], "marker": "D", "ms": 5, "ls": "", "zorder": 3}


def draw_outcomes(ax: Axes, game: BargainingGame) -> None:
    """The four joint moves, and all that lies between them."""
    ax.fill(*zip(*game.hull, strict=True), color=_REACH, label="by coordinating")
    ax.plot(*game.points.T, "ko", zorder=3)
    for name, corner in zip(game.move_names, game.points, strict=True):
        ax.annotate(name, tuple(corner), xytext=(6, 3), textcoords="offset points")
    ax.set(xlabel="player 1's payoff", ylabel="player 2's payoff")


class Bargain:
    """Drawn as a `Population` is."""

    is_blank = False

    def __init__(self, model: "CycleModel", by: str | None) -> None:
        if by is not None:
            raise InputError("A bargain has one picture, of its payoffs, so leave out `by`.", "by")
        self.model = model

    def look(self) -> None:
        """The frame never changes."""

    def hold_scale(self, steps: list[int]) -> None:
        """The matrix gives the scale."""

    def inks(self) -> list[str]:
        return [_REACH, *(style["color"] for style in (_PATH, _LATEST, _NASH))]

    def title(self) -> str:
        cycle = self.model.cycle
        return f"Mean payoffs up to cycle {cycle:,}" if cycle else "Payoffs that the pair can reach"

    def frame(self, ax: Axes) -> None:
        game = outline_of(self.model).game
        draw_outcomes(ax, game)
        ax.plot(*np.transpose([s.payoffs for s in game.solutions if s.rule == "Nash"]), **_NASH)
        ax.margins(0.1)
        entries = [
            (Patch(color=_REACH), "within reach"),
            (Line2D([], [], **_NASH), "Nash's solutions"),
            (Line2D([], [], **_PATH), "each twentieth of the run"),
            (Line2D([], [], **_LATEST), "the latest"),
        ]
        legend_beside(ax, entries)

    def draw(self, ax: Axes) -> list[Artist]:
        rows = timeline_of(self.model).recording.rows
        if not len(rows):
            return []
        parts = merged(rows, (rows[:, CYCLE] - 1) * _POINTS // self.model.cycle)
        columns = outline_of(self.model).columns(parts)
        first, second = columns["reward1"], columns["reward2"]
        return [*ax.plot(first, second, **_PATH), *ax.plot(first[-1:], second[-1:], **_LATEST)]
