"""`model.plot()`: the picture that suits a model."""

from typing import TYPE_CHECKING

from matplotlib.axes import Axes

from .bargain import Bargain
from .canvas import axes_for
from .population import Population

if TYPE_CHECKING:
    from ..base import CycleModel

Picture = Population | Bargain
SIZE = (7.2, 4.8)  # inches


def picture_of(model: "CycleModel", by: str | None) -> Picture:
    return (Bargain if model.settings.kind == "bargaining" else Population)(model, by)


def plot_model(model: "CycleModel", by: str | None, ax: Axes | None) -> Axes:
    picture = picture_of(model, by)
    if picture.is_blank and by is None:
        picture = picture_of(model, "method")
    ax = axes_for(ax, SIZE)
    picture.frame(ax)
    picture.draw(ax)
    ax.set_title(picture.title())
    return ax
