"""Users' own matplotlib panels, each drawn by a function(model, ax)."""

import base64
import inspect
import io
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from ...agents.common.errors import InputError, quoted
from ...model import CycleModel

Panel = Callable[[Any, Any], object]

INCHES, DPI = (3.4, 2.3), 200  # so that 10 pt text can be read on a phone
SECONDS_APART = 0.5  # between two drawings during play, at the least
PAUSE_FACTOR = 9  # play goes on for this many times as long as the last drawing took


def checked(panels: Any) -> tuple[Panel, ...]:
    """Return the panels as a tuple. Raise an InputError unless each is a function(model, ax)."""
    if isinstance(panels, str) or not isinstance(panels, Iterable):
        raise InputError(f"panels takes a list of functions, not {quoted(panels)}.", "panels")
    for panel in (found := tuple(panels)):
        try:
            inspect.signature(panel).bind("model", "ax")
        except (TypeError, ValueError):
            name = quoted(getattr(panel, "__name__", panel))
            raise InputError(
                f"A panel is a function(model, ax); {name} is not.", "panels"
            ) from None
    return found


class Panels:
    """The panels of one tab, which are shown on the page of one kind of model."""

    def __init__(self, functions: tuple[Panel, ...], kind: str) -> None:
        self.functions, self.kind = functions, kind
        self._pictures: list[dict[str, Any]] = []
        self._drawn_for: Any = None
        self._due = 0.0

    def pictures(self, model: CycleModel, scene: int, hurried: bool) -> list[dict[str, Any]] | None:
        """Return a picture for each panel, or None if the browser should keep those that it has.

        While frames are `hurried`, as in play, the panels are drawn only now and then.
        """
        moment = scene, model.cycle, len(model.interventions)
        if hurried and time.monotonic() < self._due:
            return None
        if moment != self._drawn_for:
            import_module("...model.plots.canvas", __package__)  # slow, once, so not timed
            started = time.monotonic()
            self._pictures = [_picture(function, model) for function in self.functions]
            pause = max(SECONDS_APART, PAUSE_FACTOR * (time.monotonic() - started))
            self._drawn_for, self._due = moment, time.monotonic() + pause
        return self._pictures


def _picture(function: Panel, model: CycleModel) -> dict[str, Any]:
    """Draw one panel, and return its PNG or its fault, under its axes' title or its own name."""
    from matplotlib.figure import Figure  # which is slow to import

    from ...model.plots.canvas import rendering

    name = getattr(getattr(function, "func", function), "__name__", "panel").strip("<>_")
    shown = {"title": name.replace("_", " ").capitalize(), "cycle": model.cycle}
    figure, buffer = Figure(INCHES, DPI, layout="constrained"), io.BytesIO()
    ax, before = figure.subplots(), (model.cycle, len(model.interventions))
    try:
        function(model, ax)
        if (model.cycle, len(model.interventions)) != before:
            raise InputError("A panel must not change the model.")
        for place in ("left", "center", "right"):
            shown["title"] = ax.get_title(place) or shown["title"]
            ax.set_title("", loc=place)
        with rendering():
            figure.savefig(buffer, format="png")
    except Exception as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        return {**shown, "fault": f"{kind}{error}"[:300]}
    return {**shown, "png": base64.b64encode(buffer.getvalue()).decode()}
