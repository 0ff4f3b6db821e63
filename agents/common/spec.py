"""Validated, unchangeable descriptions, whose errors read as sentences."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from .errors import InputError, quoted, unknown


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _read_exponent(value: Any) -> Any:
    """Let '1e6' and '10,000' stand for whole numbers."""
    if isinstance(value, str) and len(value) < 40:
        if re.fullmatch(r"\s*[-+]?[1-9]\d{0,2}(,\d{3})+\s*", value):
            return value.replace(",", "")
        with suppress(ValueError):
            return float(value) if "e" in value.lower() else value
    return _not_a_flag(value)


Number = Annotated[float, BeforeValidator(_not_a_flag), Field(allow_inf_nan=False)]
Whole = Annotated[int, BeforeValidator(_read_exponent)]


def _shown(value: Any) -> str:
    """A value as it was meant, whether it came as a number or as text."""
    with suppress(TypeError, ValueError, OverflowError):
        return quoted(value) if isinstance(value, bool) else f"{float(value):.15g}"
    return quoted(value)


@contextmanager
def plain_errors(field: str | None = None) -> Iterator[None]:
    """Turn pydantic's report into one sentence that names the setting."""
    try:
        yield
    except ValidationError as report:
        error = report.errors(include_url=False)[0]
        names = [part for part in error["loc"] if isinstance(part, str)]
        name = field or (names[0] if names else None)
        cause = error.get("ctx", {}).get("error")
        if isinstance(cause, InputError):
            raise InputError(str(cause), name or cause.field) from None
        if error["type"] == "missing":
            raise InputError(f"{name} is missing.", name) from None
        fault = error["msg"].removeprefix("Value error, ").split(", unable to parse")[0]
        fault = fault[fault.find("should") :] if "should" in fault else fault
        fault = "should be a smaller whole number" if error["type"] == "int_parsing_size" else fault
        raise InputError(f"{name} {fault}, not {_shown(error['input'])}.", name) from None


def checker(kind: Any, name: str) -> Callable[[Any], Any]:
    """A function that returns a value as `kind`, or raises an error that calls it `name`."""
    adapter = TypeAdapter(kind)

    def check(value: Any) -> Any:
        with plain_errors(name):
            return adapter.validate_python(value)

    return check


class Spec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def __init__(self, /, *in_order: Any, **values: Any) -> None:
        names = type(self).model_fields
        for name in values:
            if name not in names:
                raise unknown("setting", name, names)
        if len(in_order) > len(names):
            raise InputError(f"Too many values: {type(self).__name__} takes {', '.join(names)}.")
        ordered = dict(zip(names, in_order, strict=False))
        _check_once([*ordered, *values])
        with plain_errors():
            super().__init__(**ordered, **values)

    @classmethod
    def of(cls, values: Any) -> Self:
        """From a mapping that came from outside."""
        if not isinstance(values, Mapping):
            raise InputError(f"Expected names with values, not {quoted(values)}.")
        return cls(**{str(name): value for name, value in values.items()})

    def __iter__(self) -> Any:
        """Names and values of the fields, without cached properties."""
        return ((name, getattr(self, name)) for name in type(self).model_fields)

    def changed(self) -> dict[str, Any]:
        """The fields that differ from their defaults."""
        fields = type(self).model_fields
        return {name: value for name, value in self if value != fields[name].default}

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{**self.changed(), **changes})


def check_commas(text: str) -> None:
    """Refuse a list in which a comma may belong to one number, as in 1,500 or 0,05.

    Lists tend to rise, and to be of round numbers, so 50,200 and 1,100,1000 pass.
    """
    for run in re.findall(r"(?<![\w.])[\d.]+(?:,[\d.]+)+", text):
        parts = run.split(",")
        is_series = len(parts) > 2 and _rises(parts)
        for head, tail in pairwise(parts):
            has_zero_in_front = re.match(r"0\d", tail)
            is_in_thousands = re.fullmatch(r"([1-9]|[1-9][1-46-9]),\d{3}", f"{head},{tail}")
            if has_zero_in_front or (is_in_thousands and not is_series):
                mark = "" if len(tail) == 3 and head != "0" else "."
                raise InputError(
                    f"The comma in {quoted(f'{head},{tail}')} could be part of one number, or "
                    f"separate two. For one, write {head}{mark}{tail}; for two, put a space after "
                    "the comma."
                )


def _rises(numbers: list[str]) -> bool:
    with suppress(ValueError):
        return all(a < b for a, b in pairwise(map(float, numbers)))
    return False


def read_shorthand(text: str) -> tuple[str, list[str], dict[str, str]]:
    """Split 'lattice:50,50,torus=false' into its name, plain values and named values."""
    name, _, rest = text.partition(":")
    # Plain values, as in lattice:5,100, are told apart by their number, unless one starts with 0.
    check_commas(rest if re.search(r",0\d", rest) else rest.partition("=")[2])
    parts = [part.strip() for part in rest.split(",") if part.strip()]
    pairs = [part.split("=", 1) for part in parts if "=" in part]
    named = [(key.strip().lower(), value.strip()) for key, value in pairs]
    _check_once(key for key, _ in named)
    return name.strip(), [part for part in parts if "=" not in part], dict(named)


def _check_once(names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{quoted(name)} is given twice. Keep one.")


def number_text(value: Any) -> str:
    """A value at its shortest, with nothing lost."""
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


def write_shorthand(name: str, plain: list[Any], named: Mapping[str, Any]) -> str:
    parts = [*map(str, plain), *(f"{key}={number_text(value)}" for key, value in named.items())]
    return f"{name}:{','.join(parts)}" if parts else name
