"""What all figures share: their axes, text, legends and stretches of cycles."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Final

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ...agents.common.errors import InputError, quoted

LAYOUT: Final = "compressed"  # "constrained" can cut off the legend of a square picture
MOST_STRETCHES = 300
_fonts = threading.Lock()  # matplotlib shares them between threads


def axes_for(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """The user's, or those of a new figure that Jupyter and `plt.show()` will show."""
    if ax is None:
        from matplotlib import pyplot  # which starts a backend, so not for a user's own axes

        return pyplot.figure(figsize=size, layout=LAYOUT).subplots()
    if not isinstance(ax, Axes):
        raise InputError(f"ax takes one matplotlib Axes, not {quoted(ax)}.", "ax")
    return ax


@contextmanager
def rendering() -> Iterator[None]:
    with _fonts, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def plain(text: object, limit: int = 40) -> str:
    """Users' text, shortened, and never read as a formula."""
    text = str(text)
    return (text if len(text) <= limit else text[: limit - 1] + "…").replace("$", r"\$")


def legend_beside(ax: Axes, entries: Sequence[tuple[Artist, str]], left: float = 1.02) -> None:
    handles, labels = zip(*entries, strict=True)
    ax.legend(
        handles, labels, loc="upper left", bbox_to_anchor=(left, 1), frameon=False, fontsize=8
    )


class Stretches:
    """Cycles from `first`, in so few equal stretches that each can be seen."""

    def __init__(self, first: int, count: int, most: int = MOST_STRETCHES) -> None:
        self.span = -(-count // most)
        self.of_cycle = np.arange(count) // self.span
        self.edges = first - 0.5 + np.append(np.arange(0, count, self.span), count)
        self.middles = (self.edges[1:] + self.edges[:-1]) / 2

    def means(self, values: np.ndarray, among: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Of the values of some cycles. NaN for a stretch that has none of them."""
        places, count = self.of_cycle[among], len(self.middles)
        sums, counts = np.bincount(places, values[among], count), np.bincount(places, None, count)
        return sums / np.where(counts, counts, np.nan)

    def label(self, ax: Axes) -> None:
        means = f" (means over {self.span:,})" if self.span > 1 else ""
        ax.set(xlabel=f"cycle{means}", xlim=self.edges[[0, -1]])
        ax.locator_params("x", nbins=5, integer=True, min_n_ticks=1)
        ax.xaxis.set_major_formatter("{x:,.0f}")
