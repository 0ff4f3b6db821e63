"""What the pages share."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ...agents.common.errors import InputError
from ...agents.common.spec import Spec
from ...model import files
from ..jobs import Status
from ..run import Run


class Request(Spec):
    do: Annotated[str, Field(max_length=20)]
    id: Any = None
    known: int | None = None  # the scene that the browser has
    name: Annotated[str, Field(max_length=255)] = ""
    value: Any = None
    label: Annotated[str, Field(max_length=255)] = ""  # of the field that the value was typed in
    file: str = ""  # an upload, in base64


class Page:
    """A method `do_x` carries out the command x. If it is a generator, it runs as a long job."""

    def __init__(self, session: Any) -> None:
        self.session = session

    def enter(self) -> None:
        """Called when the user turns to this page."""

    def recipe(self) -> dict[str, Any]:
        """Plain data from which `rebuild` makes this page's work again, on a new server."""
        return {}

    def rebuild(self, recipe: dict[str, Any]) -> Iterator[Status]:
        """A long job. The recipe comes from the browser, so it is checked like any request."""
        yield from ()

    def open_runs(self) -> list[Run]:
        """The runs that it holds, alone or by name. They are nearly all of a tab's memory."""
        held = [v.values() if isinstance(v, dict) else [v] for v in vars(self).values()]
        return [each for values in held for each in values if isinstance(each, Run)]

    def other_models(self) -> list[Any]:
        """Those that it holds outside its runs."""
        return []

    def scene(self) -> dict[str, Any]:
        return {}

    def frame(self) -> dict[str, Any]:
        return {}


def decoded(upload: str) -> bytes:
    try:
        return base64.b64decode(upload)
    except ValueError:
        raise InputError("The file did not arrive whole. Try again.") from None


@contextmanager
def file_in(request: Request) -> Iterator[io.BytesIO]:
    with files.errors_in(request.name):
        yield io.BytesIO(decoded(request.file))


def packed(values: Any, dtype: str = "<f8") -> str:
    """An array's bytes as text, which is quicker than JSON numbers and can hold NaN."""
    return base64.b64encode(np.asarray(values, dtype).tobytes()).decode()


def finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
