"""A folder of results, in which we replace or remove only what we wrote and nobody has edited."""

import hashlib
import json
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Self

import pandas as pd

from ...agents.common.errors import InputError
from ...model import files
from ...model.notices import tell
from .locks import locked

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEDGER, FORMAT = ".written.json", 1
_LOCK = ".writing.lock"
_DRAFT = "next"  # written only under the lock, so any that its holder finds are abandoned


class Folder:
    """Write within `with folder:`, which keeps other commands out, and may be nested.

    A folder that exists must be empty but for TOML files, or hold one of the names in `ours_if`.
    """

    def __init__(self, path: str | os.PathLike, ours_if: Collection[str] = ()) -> None:
        self.path, self._ours_if = Path(path), ours_if
        self._digests: dict[str, list[str]] = {}  # of what we wrote, by file name
        self._latest: dict[str, str] = {}  # the file that each usual name last went to
        self._notes: dict[str, str] = {}  # for the user, by usual name, told on leaving
        self._written: set[str] = set()  # since the lock was taken
        self._has_adopted = False  # files that the saved ledger does not list yet
        self._depth, self._lock = 0, ExitStack()

    def __str__(self) -> str:
        return str(self.path)

    def __enter__(self) -> Self:
        if not self._depth:
            with self._errors(), ExitStack() as stack:
                if not self.path.exists():
                    stack.callback(self._remove_if_empty)
                self.path.mkdir(parents=True, exist_ok=True)
                stack.enter_context(locked(self.path / _LOCK, self.path))
                self.check()
                self._digests, self._latest = _read_ledger(self.path) or ({}, {})
                self._written.clear()
                self._check_closed()
                files.clear_drafts(self.path, _DRAFT, age=0)
                self._lock = stack.pop_all()
        self._depth += 1
        return self

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._lock.close()
            notes, self._notes = self._notes, {}
            for note in notes.values():
                tell(note)

    def _remove_if_empty(self) -> None:
        with suppress(OSError):
            self.path.rmdir()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = error.strerror or error
            raise InputError(f"Cannot use the folder {self}: {cause}.") from None

    def check(self) -> None:
        """Refuse a folder that holds something else."""
        with self._errors():
            names = sorted(each.name for each in self.path.iterdir()) if self.path.exists() else []
        others = [n for n in names if files.is_users(n) and not n.lower().endswith(".toml")]
        if others and not any(name in self._ours_if for name in names):
            raise InputError(
                f"{self} already holds other files, such as {others[0]}. Use a new folder."
            )

    def _check_closed(self) -> None:
        """Stop before the first file is replaced, if a later one could not be."""
        for file in sorted(self._digests.keys() - self._written):
            try:
                files.check_closed(self.path / file)
            except InputError:
                if _digest(self.path / file) in (*self._digests[file], _NOT_A_FILE):
                    raise  # an edited one would be left alone anyway

    def place_of(self, name: str) -> Path:
        """Return where the file of this usual name was last written."""
        return self.path / self._latest.get(name, name)

    # Writing

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """Yield a path to write to. Once whole, it gets this name, or another if that is taken."""
        with self._errors(), files.drafting(self.path / name, _DRAFT) as draft:
            yield draft
            files.flush_to_disk(draft)
            self._check_closed()
            self._put(draft, name)

    def _put(self, draft: Path, name: str) -> None:
        """Move the draft to the first of the names for it that is free, or holds a file of ours."""
        new = _digest(draft)
        for target in names_for(name):
            old = _digest(self.path / target)
            if old in (_ABSENT, new, *self._digests.get(target, ())):
                break
        # Both count as ours, whichever a crash leaves there.
        self._digests[target] = sorted({old, new} - {_ABSENT})
        previous, self._latest[name] = self._latest.get(name, target), target
        self.save_ledger()
        if old != new:
            draft.replace(self.path / target)
        self._written.add(target)
        if previous != target:
            self._remove_if_ours(previous)
        if target != name:
            self._notes[name] = (
                f"{self.path / name} was edited, or is not from Dilemmas, so it is left as it is. "
                f"The new one is {self.path / target}"
            )

    def write_csv(self, table: pd.DataFrame, name: str) -> None:
        with self.writing(name) as draft:
            draft.write_bytes(files.csv_bytes(table))

    def write_figure(self, figure: "Figure", name: str) -> None:
        from .figures import figure_bytes  # matplotlib is slow to import

        with self.writing(name) as draft:
            draft.write_bytes(figure_bytes(figure, "png"))

    def remove(self, name: str) -> None:
        """Take away a file that no longer describes the results, if it is ours."""
        with self._errors():
            self._remove_if_ours(self._latest.get(name, name))
            if (self.path / name).exists():
                self._notes[name] = (
                    f"{self.path / name} is left as it is, and is not from this run."
                )

    def _is_ours(self, file: str) -> bool:
        return file in self._digests and _digest(self.path / file) in self._digests[file]

    def _remove_if_ours(self, file: str) -> None:
        if self._is_ours(file):
            (self.path / file).unlink()

    def digest_of(self, name: str) -> str:
        """Return a digest of a table's text, whatever its byte-order mark and ends of lines."""
        digest, path = hashlib.sha256(), self.place_of(name)
        with suppress(OSError, ValueError), path.open(encoding=files.CSV_ENCODING) as table:
            while text := table.read(2**20):
                digest.update(text.encode())
        return digest.hexdigest()

    def copy_aside(self) -> Path | None:
        """Copy our files, if there are any, to a new folder within this one."""
        with self._errors():
            ours = list(filter(self._is_ours, self._digests))
            if not ours:
                return None
            aside = next(p for n in count(1) if not (p := self.path / f"earlier-{n}").exists())
            aside.mkdir()
            for file in ours:
                shutil.copy2(self.path / file, aside)
        return aside

    # The ledger

    @property
    def has_ledger(self) -> bool:
        """Whether the folder lists the files that we wrote. A damaged ledger counts as none."""
        return _read_ledger(self.path) is not None

    def save_ledger(self) -> None:
        ledger = {"format": FORMAT, "sha256": self._digests, "latest": self._latest}
        with files.replacing(self.path / LEDGER) as draft:
            draft.write_text(json.dumps(ledger, indent=1), "utf-8")
        self._has_adopted = False

    def save_adopted(self) -> None:
        """Save the ledger if files have been adopted since it was last saved."""
        if self._has_adopted:
            self.save_ledger()

    def adopt(self, name: str) -> None:
        """Count a file as ours, as it is now."""
        self._digests[name] = [*{_digest(self.path / name)} - {_NOT_A_FILE}]
        self._has_adopted = True


def latest(folder: str | os.PathLike, name: str) -> Path:
    """Return where the file of this usual name was last written. This takes no lock."""
    _, last = _read_ledger(Path(folder)) or ({}, {})
    return Path(folder, last.get(name, name))


def names_for(name: str) -> Iterator[str]:
    """Yield the names to try in turn: summary.csv, summary.new.csv, summary.new-2.csv, ..."""
    stem, suffix = Path(name).stem, Path(name).suffix
    yield from (name, f"{stem}.new{suffix}")
    yield from (f"{stem}.new-{number}{suffix}" for number in count(2))


_ABSENT, _NOT_A_FILE = "absent", "not a readable file"


def _digest(path: Path) -> str:
    if path.is_symlink() or (path.exists() and not path.is_file()):
        return _NOT_A_FILE
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return _ABSENT
    except PermissionError:
        return _NOT_A_FILE


def _read_ledger(folder: Path) -> tuple[dict[str, list[str]], dict[str, str]] | None:
    """Return the digests and the latest names, or None if the ledger is missing or damaged."""
    try:
        ledger = json.loads((folder / LEDGER).read_bytes())
        if ledger["format"] <= FORMAT:
            digests, last = {n: [*d] for n, d in ledger["sha256"].items()}, {**ledger["latest"]}
            within = all(Path(name).name == name for name in (*digests, *last.values()))
            return (digests, last) if within else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
    raise InputError(f"{folder} was written by a newer Dilemmas. Upgrade to use it.")
