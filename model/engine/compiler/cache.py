"""Keeps machine code on disk. Whatever goes wrong here, the code is just compiled again."""

import hashlib
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache, NullCache
from numba.core.compiler import CompileResult
from numba.core.cpu import CPUContext
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

MOST_BYTES = 256 * 2**20
SUFFIX = ".compiled"


def compiled(function: Callable, name: str) -> Any:
    """The function, compiled when it is first needed. `name` must change whenever its code does."""
    dispatcher: Any = numba.njit(nogil=True)(function)
    dispatcher._cache = _Cache(name)
    return dispatcher


def folder() -> Path:
    """Numba's choice: NUMBA_CACHE_DIR, or beside this file, or the user's cache folder.

    It raises a RuntimeError if none of them can be written.
    """
    return Path(FunctionCache(folder).cache_path)


class _Cache(NullCache):
    """One file for each compilation. zlib's checksum shows if it is damaged, or half written."""

    def __init__(self, name: str) -> None:
        self.name = name

    def load_overload(self, signature: Any, context: CPUContext) -> CompileResult | None:
        context.refresh()
        try:
            file = _file_of(self.name)
            pieces = pickle.loads(zlib.decompress(file.read_bytes()))
        except (OSError, RuntimeError, zlib.error):
            return None
        with suppress(OSError):
            file.touch()  # Those that were used last are kept longest.
        return CompileResult._rebuild(context, *pieces)

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # It holds addresses that only this process has.
            return
        with suppress(OSError, RuntimeError):
            file = _file_of(self.name)
            file.write_bytes(zlib.compress(dumps(result._reduce()), 1))
            make_room(file.parent)


@lru_cache(maxsize=256)
def holds(name: str) -> bool:
    """Whether there was a file for it when this process first asked."""
    with suppress(OSError, RuntimeError):
        return _file_of(name).exists()
    return False


def _file_of(name: str) -> Path:
    processor = cpu_target.target_context.codegen().magic_tuple()
    key = name, processor, sys.version, numba.__version__, np.__version__
    return folder() / (hashlib.sha256(repr(key).encode()).hexdigest()[:32] + SUFFIX)


def make_room(folder: Path) -> None:
    """Delete the files that have gone unused for longest, until the rest fit the limit."""
    files = {file: file.stat() for file in folder.glob(f"*{SUFFIX}")}
    total = 0
    for file in sorted(files, key=lambda file: files[file].st_mtime, reverse=True):
        total += files[file].st_size
        if total > MOST_BYTES:
            file.unlink(missing_ok=True)
