"""A network from an uploaded file, read as the form says."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...agents.common.errors import InputError
from ...agents.common.spec import Spec
from ...model import Network
from ...model.files.maps.reader import is_a_map
from ...model.files.networks.weights import SAY_WHICH
from ..messages import Request, decoded

_REMEDY = (
    'If "no answer" is meant, type the numbers in this box. If ties are meant, type the word none. '
    "Then load the file again."
)


class _Form(Spec):
    mutual: str = "either"
    missing: str = ""
    weights: bool = False


def network_in(request: Request) -> Network:
    form, data = _Form.of(request.value or {}), decoded(request.file)
    if is_a_map(data, request.name):
        raise InputError(
            f"{request.name} looks like a map. Under Who plays with whom, choose Map, and load it "
            "there."
        )
    missing = form.missing.strip() or None
    with remedy_for_codes(_REMEDY, "missing"):
        return Network.from_bytes(data, request.name, form.mutual, missing, form.weights)


@contextmanager
def remedy_for_codes(remedy: str, field: str) -> Iterator[None]:
    """Where a matrix has stray codes, say what to do on this page, and not in Python."""
    try:
        yield
    except InputError as error:
        if error.field != "missing" or SAY_WHICH not in str(error):
            raise
        raise InputError(str(error).rpartition(SAY_WHICH)[0] + remedy, field) from None
