"""`WhatIf.plot()`: when two futures part, and how far the difference spreads."""

from textwrap import fill
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ..past.what_if import WhatIf
from .canvas import Stretches, axes_for, legend_beside, plain
from .palette import COLORS

SIZE = (9.0, 4.0)  # inches


def plot_futures(result: WhatIf, ax: Axes | None) -> Axes:
    spread, ax = result.spread, axes_for(ax, SIZE)
    stretches = Stretches(result.cycle, len(spread))
    differing = stretches.means(spread["differing"].to_numpy())
    now = ax.stairs(differing, stretches.edges, fill=True, color=COLORS[1])
    entries = [
        (now, "moving differently"),
        (_draw_rises(ax, spread["affected"], color=COLORS[0]), "have ever done so"),
    ]
    ax.set(ylabel=f"agents, of {len(result.agents):,}")
    _count_up_to(ax, spread["affected"].max())
    if result.parted_at is None:
        ax.text(0.5, 0.5, "No move differs", ha="center", transform=ax.transAxes)
    else:
        mark = ax.axvline(result.parted_at, color="black", lw=1, ls=":", clip_on=False)
        entries.append((mark, f"they part in cycle {result.parted_at:,}"))
    if spreads := spread["distance"].max() > 0:
        right = ax.inset_axes((0, 0, 1, 1), sharex=ax, frame_on=False)
        line = _draw_rises(right, spread["distance"], color=COLORS[2], ls="--")
        entries.append((line, "the furthest of them (right)"))
        right.xaxis.set_visible(False)
        right.yaxis.set(ticks_position="right", label_position="right")
        right.set_ylabel("links away", color=COLORS[2])
        _count_up_to(right, 1.1 * spread["distance"].max())  # so that the lines end apart
    stretches.label(ax)
    legend_beside(ax, entries, 1.1 if spreads else 1.02)
    ax.set_title(fill(plain(f"What if {result.change}?", 160), 60))
    return ax


def _draw_rises(ax: Axes, column: Any, **look: Any) -> Artist:
    """A column that never falls is exact from the cycles in which it rises."""
    rises = column[(column != column.shift()) & column.notna() | (column.index == column.index[-1])]
    return ax.plot(rises.index, rises, drawstyle="steps-post", **look)[0]


def _count_up_to(ax: Axes, most: float) -> None:
    ax.set_ylim(0, 1.05 * max(most, 1))
    ax.locator_params("y", integer=True)
