"""Folders from release 0.1.0, which noted neither the files it wrote nor its payoffs."""

import csv
import filecmp
import json
import math
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ....agents.common.errors import InputError
from ....agents.methods.base import Method
from ....model import Game
from ....model.files import CSV_ENCODING
from ....model.settings.mixes import method_of, name_of
from ...output.folders import LEDGER, Folder
from ...output.provenance import RECORD, read_record, versions
from ...statistics import SD_OF_REWARD
from ..plan import Sweep
from ..results import Results
from ..store import FILE, TrialStore
from .checks import misfits


def recorded_sweep(folder: Path, like: Sweep | None = None) -> Sweep | None:
    """The sweep in settings.json, with users' code taken from `like`, where it has the names."""
    own = {name_of(code): code for code in like.own_code} if like else {}
    own |= {code.name: type(code) for code in own.values() if isinstance(code, Method)}
    games = {n: g for n, g in like.games.items() if hasattr(g, "function")} if like else {}

    def with_code(data: Any) -> Any:
        if isinstance(data, dict):
            if "C" in data and data.get("name") in games:
                return games[data["name"]]
            return {with_code(key): with_code(value) for key, value in data.items()}
        if isinstance(data, list):
            return [with_code(each) for each in data]
        is_own = isinstance(data, str) and data.partition(":")[0] in own
        return own.get(data) or method_of(data, own) if is_own else data

    with suppress(InputError, LookupError, TypeError, AttributeError):
        data = read_record(folder)["sweep"]
        for section in (data["settings"], data["vary"], *data.get("points", ())):
            named = section.keys() & {"game", "method", "place", "measures"}
            section.update({name: with_code(section[name]) for name in named})
        return Sweep.of(data)
    return None


@contextmanager
def stored_results(folder: Path) -> Iterator[Results | None]:
    """What a sweep of built-in methods last held, unchecked, and with nothing changed."""
    sweep = recorded_sweep(folder)
    if sweep is None or not (folder / FILE).exists():
        yield None
        return
    with closing(TrialStore(folder)) as store:
        results = Results(sweep, store)
        yield results if (results.summary["trials"] > 0).all() else None


def recognise(folder: Folder, write: Callable[[Folder], Any]) -> None:
    """Adopt the files that `write` makes again."""
    with TemporaryDirectory() as scratch:
        with Folder(scratch) as place:
            write(place)
        for again in (file for file in Path(scratch).iterdir() if file.name != LEDGER):
            with suppress(OSError, ValueError, csv.Error):
                if _is_same(folder.path / again.name, again):
                    folder.adopt(again.name)


def _is_same(file: Path, again: Path) -> bool:
    """To the byte, but for intervals in tables, whose last digits depend on SciPy's version."""
    if filecmp.cmp(file, again, shallow=False):
        return True
    if file.suffix != ".csv":
        return False
    with file.open(encoding=CSV_ENCODING) as one, again.open(encoding=CSV_ENCODING) as other:
        theirs, made = csv.reader(one), csv.DictReader(other)
        names = [name for name in made.fieldnames or () if name != SD_OF_REWARD]  # which came later
        ours = ([row[name] for name in names] for row in made)
        return names == next(theirs, None) and all(
            a == b or name.endswith(("_low", "_high")) and _is_near(a, b)
            for rows in zip(ours, theirs, strict=True)
            for name, a, b in zip(names, *rows, strict=True)
        )


def _is_near(a: str, b: str) -> bool:
    return math.isclose(float(a), float(b), rel_tol=1e-7, abs_tol=1e-7)


def recognise_files(folder: Folder, sweep: Sweep, store: TrialStore) -> None:
    """Ours are the files that the stored trials give again."""
    earlier, kept = recorded_sweep(folder.path, sweep), store.stretches()
    if earlier and not misfits(earlier, store):
        recognise_record(folder, ("sweep", "own_code"))
    else:
        earlier = sweep.replace(trials=max((s[-1].trials[-1] for s in kept.values()), default=1))
    if kept:
        results, drawn = Results(earlier, store), any(folder.path.glob("*.png"))
        recognise(folder, lambda scratch: results.write(scratch, drawn))


def recognise_record(folder: Folder, names: Collection[str]) -> None:
    """settings.json is ours if it has just these entries, laid out as we write them."""
    record = read_record(folder.path)
    with suppress(OSError, ValueError, TypeError):
        if (
            record.keys() == {*names, "versions"}
            and {*record["versions"]} - {"code"} == versions().keys()
            and (folder.path / RECORD).read_text("utf-8") == json.dumps(record, indent=1)
        ):
            folder.adopt(RECORD)


def note_payoffs(sweep: Sweep, store: TrialStore) -> None:
    """The tables of games given as functions were only in settings.json."""
    functions = {name for name, game in sweep.games.items() if hasattr(game, "function")}
    with suppress(InputError, LookupError, TypeError, AttributeError):
        data = read_record(store.folder or "")["sweep"]
        for table in (data["settings"].get("game"), *data["vary"].get("game", ())):
            if isinstance(table, dict) and table["name"] in functions:
                for partners, payoffs in vars(Game.of(table))["tables"].items():
                    store.add_payoffs(table["name"], partners, payoffs)
