"""The name that a run will be saved under, reserved before the run is played."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...agents.common.errors import InputError
from ...model.base import CycleModel
from ...model.notices import tell
from .folders import names_for
from .locks import locked


class SavePlace:
    """The file for a run. It may replace no file but `loaded`, the one that it continues."""

    def __init__(self, path: Path, loaded: Path | None = None) -> None:
        self.path, self._loaded = path, loaded
        self._found: tuple[int, ...] | None = None

    @contextmanager
    def reserved(self) -> Iterator[None]:
        """Keep other commands from saving under this name, and refuse it if it is taken."""
        target = self.path.resolve()
        if not target.parent.is_dir():
            raise InputError(f"Cannot write {self.path}: there is no folder {self.path.parent}.")
        name = hashlib.sha256(target.name.casefold().encode(errors="replace")).hexdigest()[:12]
        with locked(target.parent / f".{name}.lock", self.path):
            self._found = self._state()
            if self._found and not (self._loaded and self._loaded.resolve() == target):
                raise InputError(f"{self.path} already exists. Choose another name.")
            yield

    def _state(self) -> tuple[int, ...] | None:
        """Return numbers that change whenever the file does, or None if there is no file."""
        try:
            found = self.path.stat()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"Cannot write {self.path}: {error.strerror}.") from None
        return found.st_ino, found.st_size, found.st_mtime_ns

    def save(self, model: CycleModel) -> None:
        """Save the model, under another name if something else has written the file meanwhile."""
        if self._state() in (None, self._found):
            model.save(self.path)
            return
        paths = map(self.path.with_name, names_for(self.path.name))
        model.save(free := next(path for path in paths if not path.exists()))
        tell(f"Something else wrote {self.path} meanwhile, so the run is saved as {free}")
