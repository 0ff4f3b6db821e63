"""A fault in a user's code, and the line at which it came about."""

import linecache
import traceback
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from ...agents.code.fingerprint import users_functions

Line = tuple[str, int]  # a file's path, and a line's number


class Fault(NamedTuple):
    whose: int  # one of the culprits in turn.py
    agent: int
    error: Exception
    place: int = 0  # In compiled code, which has no traceback, it is the number of the line.

    def describe(self, parts: Iterable[type]) -> str:
        """The error, and the user's line if one of these parts' is known."""
        cause = f"{str(self.error).rstrip('.')} ({type(self.error).__name__})"
        if not (line := self._line_among(parts)):
            return f"{cause}. "
        return f"{cause}, {where_is(line)}.{source_of(line)}\n"

    def _line_among(self, parts: Iterable[type]) -> Line | None:
        codes = [function.__code__ for function in users_functions(*parts)]
        files = {code.co_filename for code in codes}
        for frame in reversed(traceback.extract_tb(self.error.__traceback__)):
            if frame.filename in files and frame.lineno:
                return frame.filename, frame.lineno
        lines = ((code.co_filename, n) for code in codes for n in _numbers_in(code))
        return next((line for line in lines if number_of_line(*line) == self.place), None)


def _numbers_in(code: CodeType) -> Iterator[int]:
    yield from (number for _, _, number in code.co_lines() if number)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _numbers_in(inner)


def number_of_line(file: str, line: int) -> int:
    """Compiled code can give back only a number. To Numba, any from 1 to 2³¹ means an error."""
    return 2 + zlib.crc32(ascii((file, line)).encode()) // 4


def where_is(line: Line) -> str:
    return f"in line {line[1]} of {Path(line[0]).name}"


def source_of(line: Line) -> str:
    """Set off on a line of its own, if it can be read."""
    text = linecache.getline(*line).strip()
    return f"\n    {text}" if text else ""
