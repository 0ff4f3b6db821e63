"""`model.animate()`: plays on, and writes each frame to a GIF as soon as it is drawn."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import GifImagePlugin, Image
from pydantic import Field

from ...agents.common.errors import InputError, quoted
from ...agents.common.spec import Number, checker
from .. import files
from ..clock import clock_of, row_ends
from ..limits import Cycles
from .actions import ramp
from .canvas import LAYOUT, rendering
from .pictures import SIZE, Picture, keeping_for, picture_of

if TYPE_CHECKING:
    from ..base import CycleModel

USUAL_FRAMES, MOST_FRAMES = 200, 10_000
_check_cycles, _check_every = checker(Cycles, "cycles"), checker(Cycles, "every")
_check_fps = checker(Annotated[Number, Field(ge=0.1, le=50)], "fps")  # browsers show no more


def animate(
    model: "CycleModel", path: Any, cycles: Any, every: Any, by: str | None, fps: Any, window: Any
) -> Path:
    target, steps, fps = _gif_path(path), _steps(model, cycles, every), _check_fps(fps)
    with keeping_for(model, by, window, sum(steps)):
        picture = picture_of(model, by)
        if not model.running:
            raise InputError("No cycle is played while model.running is False.")
        with files.replacing(target) as draft, draft.open("wb") as file:
            picture.hold_scale(steps)
            _write_gif(file, _frames(model, picture, steps), fps)
    return target


def _gif_path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(
            f"path takes a file's name, such as 'run.gif', not {quoted(path)}.", "path"
        )
    if Path(path).suffix.lower() != ".gif":
        raise InputError(f"An animation is a GIF, so {quoted(str(path))} must end in .gif.", "path")
    try:
        Path(path).stat()
    except FileNotFoundError:
        return Path(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.", "path") from None
    if not Path(path).is_file():
        raise InputError(f"Cannot write {path}: it is a folder, or no ordinary file.", "path")
    return Path(path)


def _steps(model: "CycleModel", cycles: Any, every: Any) -> list[int]:
    """The cycles from each frame to the next."""
    cycles = _check_cycles(cycles)
    every = -(-cycles // USUAL_FRAMES) if every is None else _check_every(every)
    if (count := -(-cycles // every)) > MOST_FRAMES:
        raise InputError(
            f"That makes {count:,} frames; the limit is {MOST_FRAMES:,}. Raise `every`.", "every"
        )
    clock_of(model).check_room(cycles, every)
    return np.diff(row_ends(cycles, every), prepend=0).tolist()


def _frames(model: "CycleModel", picture: Picture, steps: list[int]) -> Iterator[Image.Image]:
    camera = _Camera(picture)
    if not picture.is_blank:
        yield camera.shot()
    for step in steps:
        if model.running:
            model.run(step, step)
            yield camera.shot()


class _Camera:
    """Draws the axes and legend once, unless a user's code changes what they say."""

    def __init__(self, picture: Picture) -> None:
        self.picture, self.framed = picture, object()
        self.canvas = FigureCanvasAgg(Figure(figsize=SIZE, dpi=100, layout=LAYOUT))
        self.ax = self.canvas.figure.subplots()

    def shot(self) -> Image.Image:
        with rendering():
            if (frame := self.picture.look()) != self.framed:
                self._set_up()
                self.framed = frame
            self.canvas.restore_region(self.background)
            drawn = self.picture.draw(self.ax)
            for artist in (*drawn, self.ax.set_title(self.picture.title())):
                self.ax.draw_artist(artist)
            for artist in drawn:
                artist.remove()
        image = Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")
        return image.quantize(palette=self.palette, dither=Image.Dither.NONE)

    def _set_up(self) -> None:
        self.ax.clear()
        self.picture.frame(self.ax)
        self.ax.set_title("Title", alpha=0)  # keeps its room
        self.canvas.draw()
        self.ax.title.set_alpha(1)
        self.background = self.canvas.copy_from_bbox(self.canvas.figure.bbox)
        self.palette = _palette(self.picture.inks())


def _palette(inks: list[str]) -> Image.Image:
    """The picture's own colours, then greys for text and tints for edges."""
    tints = (ramp((ink, "#ffffff"), 3)[1] for ink in inks)
    colours = [*ramp(("#ffffff", "#000000"), 16), *inks, *tints][:256]
    palette = Image.new("P", (1, 1))
    palette.putpalette(bytes.fromhex("".join(colour[1:] for colour in colours)))
    return palette


def _write_gif(file: BinaryIO, frames: Iterable[Image.Image], fps: float) -> None:
    """Pillow's own `save` would hold every frame in memory."""
    for number, frame in enumerate(frames):
        if number == 0:
            file.writelines(GifImagePlugin.getheader(frame, info={"loop": 0})[0])
        parts = GifImagePlugin.getdata(frame, duration=1000 / fps, include_color_table=True)
        file.writelines(parts)
        parts.clear()  # Pillow keeps this list until garbage is collected
    file.write(b";")
