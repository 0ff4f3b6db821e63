"""Numbers as people type them, and errors in the words of the form."""

import re
from typing import Any

from ..messages import Request

_WITH_COMMA = re.compile(r"\s*[-+]?\d*,\d+([eE][-+]?\d+)?\s*")
_IN_THOUSANDS = re.compile(r"\s*[1-9]\d{0,2}(,\d{3})+\s*")
_IN_THOUSANDS_WITH_POINTS = re.compile(r"\s*[1-9]\d{0,2}(\.\d{3})+\s*")
_COUNTS = {
    "cycle",
    "cycles",
    "every",
    "seed",
    "size",
    "width",
    "height",
    "radius",
    "degree",
    "neighbors",
    "history",
    "repetitions",
}
_LISTS = ("neighbors", "partners", "lengths")  # of numbers, with commas between them
_CODE_NAME = re.compile(r"^[a-z]\w*(?= (should|is|lists|needs|takes) )")
_FORM_WORDS = {
    " (torus=False)": "",
    " (observe='count')": ", under More settings",
    "'s degree must": "'s number of partners must",
}


def with_plain_numbers(request: Request) -> Request:
    """Return the request with "−1,5" as "-1.5", wherever a number can be typed."""
    value = request.value
    if request.do in ("go", "step"):
        value = _plain(value, "cycles")
    elif request.do in ("intervene", "entry") and isinstance(value, str):
        value = value if request.name in _LISTS else _plain(value, request.name)
    elif request.do in ("set", "edit", "intervene", "what_if") and isinstance(value, dict):
        value = {name: _plain(each, name) for name, each in value.items()}
    return request.model_copy(update={"value": value})


def _plain(value: Any, name: str) -> Any:
    """Return a typed number as Python reads it. `name` is that of its field.

    A comma is a decimal point, but for two cases. In a count, "3,500" is in thousands, as the app
    prints it. So is "3,000" anywhere.
    """
    if not isinstance(value, str):
        return value
    text = value.replace("−", "-")
    if name in ("cycle", "cycles") and _IN_THOUSANDS_WITH_POINTS.fullmatch(text):
        return text.replace(".", "")  # as much of Europe writes them
    is_count = _COUNTS.intersection(name.split(".")) or ",000" in text
    if is_count and _IN_THOUSANDS.fullmatch(text):
        return text.replace(",", "")
    return text.replace(",", ".") if _WITH_COMMA.fullmatch(text) else text


def in_form_words(message: str, request: Request) -> str:
    """Return a model's message, with the field's label in place of the setting's name in Python."""
    if label := request.label or ("The cycle to go to" if request.do == "go" else ""):
        name = _CODE_NAME.match(message)
        if name and not _is_typed(name[0], request):
            message = label + message.removeprefix(name[0])
        for code, words in _FORM_WORDS.items():
            message = message.replace(code, words)
    return message


def _is_typed(name: str, request: Request) -> bool:
    """Return whether the name is part of what was typed, as alpha is of AR:alpha=2."""
    return bool(re.search(rf"\b{name}\s*=", str(request.value), re.IGNORECASE))
