"""What passes between a browser and the server: requests, uploads, and numbers as text."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ..agents.common.errors import InputError
from ..agents.common.spec import Spec
from ..model import files

Token = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]  # the secret of one tab or phone


class Request(Spec):
    """One command from the app's page. The method `do_x` carries out the command x."""

    do: Annotated[str, Field(max_length=20)]
    id: Any = None
    known: int | None = None  # the scene that the browser has
    name: Annotated[str, Field(max_length=255)] = ""
    value: Any = None
    label: Annotated[str, Field(max_length=255)] = ""  # of the field that the value was typed in
    file: str = ""  # an upload, in base64


def decoded(upload: str) -> bytes:
    """Return the bytes of an upload that came in base64."""
    try:
        return base64.b64decode(upload)
    except ValueError:
        raise InputError("The file did not arrive whole. Try again.") from None


@contextmanager
def file_in(request: Request) -> Iterator[io.BytesIO]:
    """Open a request's upload as a file, and put its name into any error about it."""
    with files.errors_in(request.name):
        yield io.BytesIO(decoded(request.file))


def packed(values: Any, dtype: str = "<f8") -> str:
    """Return an array's bytes in base64, which is quicker than JSON numbers and can hold NaN."""
    return base64.b64encode(np.asarray(values, dtype).tobytes()).decode()


def finite(value: float) -> float | None:
    """Return the value, or None for NaN and infinity, which JSON cannot hold."""
    return float(value) if np.isfinite(value) else None
