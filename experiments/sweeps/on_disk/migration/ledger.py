"""Tells our files from the user's in a folder with no ledger: ours can be written again."""

import csv
import filecmp
import json
import math
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from .....model.files import CSV_ENCODING
from ....output.folders import LEDGER, Folder
from ....output.provenance import RECORD, read_record, versions
from ....statistics import SD_OF_REWARD
from ...plan import Sweep
from ...results import Results
from ...store import TrialStore
from ..checks import misfit
from ..record import recorded_sweep


def adopt_sweep_files(folder: Folder, sweep: Sweep, store: TrialStore) -> None:
    """Count as ours the tables and figures that the stored trials give again, and their record."""
    earlier = recorded_sweep(folder.path, sweep)
    if earlier and not misfit(earlier, store):
        adopt_record(folder, ("sweep", "own_code"))
    else:
        earlier = sweep.replace(trials=store.last_trial() or 1)
    if store.stored():
        results, has_figures = Results(earlier, store), any(folder.path.glob("*.png"))
        adopt_files(folder, lambda scratch: results.write(scratch, has_figures))


def adopt_record(folder: Folder, names: Collection[str]) -> None:
    """Count settings.json as ours if it has just these entries, laid out as we write them."""
    record = read_record(folder.path)
    with suppress(OSError, ValueError, TypeError):
        if (
            record.keys() == {*names, "versions"}
            and {*record["versions"]} - {"code"} == versions().keys()
            and (folder.path / RECORD).read_text("utf-8") == json.dumps(record, indent=1)
        ):
            folder.adopt(RECORD)


def adopt_files(folder: Folder, write: Callable[[Folder], object]) -> None:
    """Call `write` on a scratch folder, and count as ours the files that it gives again."""
    with TemporaryDirectory() as path:
        with Folder(path) as scratch:
            write(scratch)
        for again in Path(path).iterdir():
            with suppress(OSError, ValueError, csv.Error):
                if again.name != LEDGER and _is_same(folder.path / again.name, again):
                    folder.adopt(again.name)


def _is_same(found: Path, again: Path) -> bool:
    if filecmp.cmp(found, again, shallow=False):
        return True
    return found.suffix == ".csv" and _is_same_table(found, again)


def _is_same_table(found: Path, again: Path) -> bool:
    """Compare cell by cell, without the column of summaries that 0.1.0 did not have."""
    with found.open(encoding=CSV_ENCODING) as one, again.open(encoding=CSV_ENCODING) as other:
        found_rows, new_rows = csv.reader(one), csv.DictReader(other)
        names = [name for name in new_rows.fieldnames or () if name != SD_OF_REWARD]
        return names == next(found_rows, None) and all(
            _is_same_cell(name, cell, new_row[name])
            for found_row, new_row in zip(found_rows, new_rows, strict=True)
            for name, cell in zip(names, found_row, strict=True)
        )


def _is_same_cell(column: str, found: str, again: str) -> bool:
    """The last digits of an interval may differ, since they depend on SciPy's version."""
    if found == again:
        return True
    is_interval = column.endswith(("_low", "_high"))
    return is_interval and math.isclose(float(found), float(again), rel_tol=1e-7, abs_tol=1e-7)
