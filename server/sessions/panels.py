"""Users' own matplotlib panels, each drawn by a function(model, ax)."""

import base64
import inspect
import io
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from ...agents.common.errors import InputError, quoted

Panel = Callable[[Any, Any], object]

INCHES, DPI = (3.4, 2.3), 200  # so that 10 pt text can be read on a phone
SECONDS_APART = 0.5  # between two drawings during play, at the least
PLAY_A_DRAWING = 9  # times what the last one took


def checked(panels: Any) -> tuple[Panel, ...]:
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
    """What one tab shows of them, on the page of one kind of model."""

    def __init__(self, functions: tuple[Panel, ...], kind: str) -> None:
        self.functions, self.kind = functions, kind
        self._pictures: list[dict[str, Any]] = []
        self._drawn_for: Any = None
        self._due = 0.0

    def pictures(self, model: Any, scene: int, hurried: bool) -> list[dict[str, Any]] | None:
        """None if frames follow each other closely, and the browser should keep what it has."""
        moment = scene, model.cycle, len(model.interventions)
        if hurried and time.monotonic() < self._due:
            return None
        if moment != self._drawn_for:
            import_module("...model.plots.canvas", __package__)  # slow, once, so not timed
            started = time.monotonic()
            self._pictures = [_picture(function, model) for function in self.functions]
            pause = max(SECONDS_APART, PLAY_A_DRAWING * (time.monotonic() - started))
            self._drawn_for, self._due = moment, time.monotonic() + pause
        return self._pictures


def _picture(function: Panel, model: Any) -> dict[str, Any]:
    """Its title is that of its axes, or else the function's name."""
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
