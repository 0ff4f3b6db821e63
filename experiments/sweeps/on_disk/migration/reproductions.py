"""Opens a reproduction's folder that has no ledger, so that its tables can be replaced."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .....agents.common.errors import InputError
from ....output.folders import LEDGER, Folder
from ....output.provenance import read_record
from ...results import Results
from ...store import FILE
from ..record import recorded_sweep
from .ledger import adopt_files, adopt_record
from .trials import open_store

WriteAgain = Callable[[dict[str, Results], Folder], object]


@contextmanager
def adopting_files(folder: Folder, sweeps: Sequence[str], write: WriteAgain) -> Iterator[None]:
    """Give the folder a ledger if it has none. Use this around the running of its sweeps.

    `sweeps` names their subfolders, of which the first is needed. `write` gets the results that
    they hold, and writes the reproduction's files from those. The ledger is saved at once, since
    extended sweeps no longer give the old files. It is taken back if the folder is refused.
    """
    if folder.has_ledger or not _save_first_ledger(folder, sweeps, write):
        yield
        return
    before = _times_of_change(folder.path, sweeps)
    try:
        yield
    except InputError:
        if _times_of_change(folder.path, sweeps) == before:
            (folder.path / LEDGER).unlink(missing_ok=True)
        raise


def _save_first_ledger(folder: Folder, sweeps: Sequence[str], write: WriteAgain) -> bool:
    """Return False, and save nothing, if the first sweep has no results to write files from."""
    with ExitStack() as stack:
        found = _stored_results(folder.path, sweeps, stack)
        if sweeps[0] not in found:
            return False
        adopt_files(folder, lambda scratch: write(found, scratch))
    folder.save_ledger()
    return True


def _stored_results(folder: Path, sweeps: Iterable[str], stack: ExitStack) -> dict[str, Results]:
    """Open those sweeps that have trials of every cell, unchecked, for as long as `stack` lasts."""
    found = {}
    for name in sweeps:
        sweep = recorded_sweep(folder / name)
        if sweep and (folder / name / FILE).exists():
            results = Results(sweep, stack.enter_context(open_store(folder / name)))
            if (results.summary["trials"] > 0).all():
                found[name] = results
    return found


def _times_of_change(folder: Path, sweeps: Iterable[str]) -> list[int]:
    stores = (folder / name / FILE for name in sweeps)
    return [store.stat().st_mtime_ns for store in stores if store.exists()]


def adopt_scoreboard(
    folder: Folder,
    recorded: Iterable[str],
    parts: Sequence[str],
    write: Callable[[Sequence[str], Folder], object],
) -> None:
    """If the folder has no ledger, count its record and its table as ours, unless edited.

    `recorded` names the entries of settings.json. `write` scores some of `parts` again, at the
    recorded size. Release 0.1.0 kept no trials of the scoreboard, and had no whole runs in it.
    """
    if folder.has_ledger:
        return
    versions = read_record(folder.path).get("versions")
    if isinstance(versions, dict) and versions.get("dilemmas") == "0.1.0":
        parts = [part for part in parts if part != "whole run"]
    adopt_record(folder, tuple(recorded))
    adopt_files(folder, lambda scratch: write(parts, scratch))
