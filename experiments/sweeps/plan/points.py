"""Design points, such as SALib's samples: combinations that are listed rather than crossed."""

import os
from collections import Counter
from collections.abc import Mapping
from itertools import dropwhile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ....agents.common.errors import InputError, quoted
from ....model import files
from ....model.files.tables import FileRow, check_decimal_marks, number_in, table_of, value_of

Point = dict[str, Any]
POINT = "point"  # the column that numbers them, from 1
_FORMS = 'a list of dicts, a DataFrame, (names, array), or {"names": ..., "values": ...}'


def points_of(given: Any) -> list[Point] | None:
    """Turn whatever a user gave for `points` into a list. Only a `Path` is read as a file."""
    if given is None:
        return None
    points = _listed(given)
    if not points or not points[0]:
        raise InputError("points is empty.")
    for number, point in enumerate(points, 1):
        if point.keys() != points[0].keys():
            raise InputError(
                f"Every point needs the same names, but point 1 has {', '.join(points[0])} and "
                f"point {number} has {', '.join(point) or 'none'}."
            )
    return points


def _listed(given: Any) -> list[Point]:
    if isinstance(given, os.PathLike):
        return read_points(Path(given))
    if isinstance(given, pd.DataFrame):
        return _named(list(given.columns), list(given.itertuples(index=False, name=None)))
    if isinstance(given, Mapping) and given.keys() == {"names", "values"}:
        return _named(given["names"], given["values"])
    if isinstance(given, list | tuple) and all(isinstance(each, Mapping) for each in given):
        return [{str(name): value for name, value in each.items()} for each in given]
    if isinstance(given, list | tuple) and len(given) == 2:
        return _named(*given)
    raise InputError(f"points should be {_FORMS}, not {quoted(given)}.")


def _named(names: Any, rows: Any) -> list[Point]:
    names, rows = _plain(names), _plain(rows)
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise InputError(f"The points' names should be a list of settings, not {quoted(names)}.")
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(f"The points name {name} twice. Keep one.")
    if not isinstance(rows, list):
        raise InputError(f"The points' values should be a list of rows, not {quoted(rows)}.")
    for number, row in enumerate(map(_plain, rows), 1):
        if not isinstance(row, list) or len(row) != len(names):
            raise InputError(
                f"Point {number} needs a row with a value for each of {', '.join(names)}, not "
                f"{quoted(row)}."
            )
    return [dict(zip(names, _plain(row), strict=True)) for row in rows]


def _plain(values: Any) -> Any:
    if isinstance(values, np.ndarray | pd.Index):
        return values.tolist()
    return list(values) if isinstance(values, tuple) else values


def read_points(path: Path) -> list[Point]:
    """Read a CSV file that has a row of names, and then a row for each point."""
    data = files.read_bytes(path)
    with files.errors_in(path.name):
        header, *rows = _without_titles(table_of(files.text_of(data)).rows)
        if any(value_of(cell) is not None for cell in header.cells) or not rows:
            raise InputError("It needs a row of names, such as alpha,gamma, and then the points.")
        for row in rows:
            if len(row.cells) > len(header.cells):
                raise InputError(f"Row {row.line} has more cells than there are names.")
        check_decimal_marks(rows)
        first = 0 if header.cells[0] else 1  # pandas and R number rows in a column with no name
        names = [cell.lower() for cell in header.cells[first:]]
        columns = range(first, len(header.cells))
        return _named(names, [[_value_in(row, column) for column in columns] for row in rows])


def _without_titles(rows: list[FileRow]) -> list[FileRow]:
    """Drop leading titles: rows of one cell with a space in it, which no setting's name has."""
    return list(dropwhile(lambda row: len(row.cells) == 1 and " " in row.cell(0), rows)) or rows


def _value_in(row: FileRow, column: int) -> float | str:
    cell = row.cell(column)
    return cell if cell and value_of(cell) is None else number_in(cell, row.line)
