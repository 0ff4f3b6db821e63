"""Opens a sweep's stored trials, and upgrades those of release 0.1.0, which are in format 1.

That release noted neither payoffs nor what agents observed, numbered the nodes of some networks in
another order, and miscounted some measures.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from .....model import DilemmaSettings, Game, InputError, Network
from .....model.games.game import TableGame
from .....model.settings import Settings
from .....model.spaces.regular import FEW_PARTNERS
from ....output.folders import Folder
from ....output.provenance import read_record
from ...plan import Cell, Sweep
from ...store import TrialStore
from ..record import recorded_sweep
from .ledger import adopt_sweep_files

# Miscounted for some subclasses of Learner, and for games with tied payoffs.
_CORRECTED = ("nr_share", "condition1", "condition2", "nash", "weak_nash", "pareto")
_FROM_FORMAT_1 = (
    "ALTER TABLE batches ADD COLUMN observe TEXT",
    # The keys of cells with users' code ended in its fingerprint.
    """UPDATE batches SET cell = substr(cell, 1, length(cell) - length('; code=') - 12)
        WHERE cell GLOB '*; code=????????????'""",
)


class OpenedTrials(NamedTuple):
    """A store in today's format, with what a sweep must know before it takes up the trials."""

    store: TrialStore
    unusable: dict[str, InputError]  # by key: stored cells that no sweep can continue, and why
    corrected: tuple[str, ...]  # columns in which stored trials may differ from today's
    slow_steps: Iterable[tuple[float, float]]  # finish the opening, and yield its progress


@contextmanager
def open_store(folder: Path) -> Iterator[TrialStore]:
    """Open the folder's store with today's tables.

    On leaving it is closed, which undoes what is not committed, unless it has been detached.
    """
    store = TrialStore(folder)
    try:
        if store.found_format == 1:
            for statement in _FROM_FORMAT_1:
                store.execute(statement)
        yield store
    finally:
        if store.is_in_folder:
            store.close()


@contextmanager
def open_trials(folder: Folder, sweep: Sweep) -> Iterator[OpenedTrials]:
    """Open the trials in a locked folder, for a sweep that is to continue them."""
    with open_store(folder.path) as store:
        if store.fields() and not folder.has_ledger:
            adopt_sweep_files(folder, sweep, store)
        if store.found_format == 1:
            if store.stored():
                _note_payoffs(folder.path, sweep, store)
            unusable = _renumbered_cells(folder.path, sweep, store)
            yield OpenedTrials(store, unusable, _CORRECTED, _note_observations(sweep, store))
        else:
            yield OpenedTrials(store, unusable={}, corrected=(), slow_steps=())


def as_stored(
    folder: Path, sweep: Sweep, cell: Cell, seed: int
) -> tuple[Settings, tuple[str, ...]]:
    """Return the settings that a stored trial was played with, and its columns since corrected.

    This reads only settings.json, so the folder may be read-only, or in use.
    """
    settings = sweep.played[cell.key]
    if "observe" in read_record(folder):  # as every release after 0.1.0 notes
        return settings, ()
    if observed := next(_observations(cell, [seed])):
        settings = settings.model_copy(update={"observe": observed})
    return settings, _CORRECTED


def _note_payoffs(folder: Path, sweep: Sweep, store: TrialStore) -> None:
    """Copy the payoffs of games given as functions into the store, from settings.json."""
    with suppress(InputError, LookupError, TypeError, AttributeError):  # it may have been edited
        data = read_record(folder)["sweep"]
        for given in (data["settings"].get("game"), *data["vary"].get("game", ())):
            if isinstance(given, dict) and given["name"] in sweep.function_games:
                game = Game.of(given)
                if isinstance(game, TableGame):
                    for partners, payoffs in game.tables.items():
                        store.add_payoffs(given["name"], partners, payoffs)


def _renumbered_cells(folder: Path, sweep: Sweep, store: TrialStore) -> dict[str, InputError]:
    """Find the stored cells in which nodes 0 to n - 1 became agents in the order of their file."""
    dropped = store.stored().keys() - sweep.played.keys()
    earlier = recorded_sweep(folder, sweep) if dropped else None
    if earlier is None:
        return {}
    return {
        cell.key: InputError(f"In {value.name}, node i is now agent i.")
        for cell in earlier.cells
        if cell.key in dropped
        for _, value in cell.settings
        if isinstance(value, Network) and _is_out_of_order(value)
    }


def _is_out_of_order(network: Network) -> bool:
    in_order = tuple(map(str, range(network.agent_count)))
    return network.nodes != in_order and set(network.nodes) == set(in_order)


def _note_observations(sweep: Sweep, store: TrialStore) -> Iterator[tuple[float, float]]:
    """Note what the agents of each batch observed. Networks are drawn again, which takes a while.

    A batch in which any trial observed something else than the sweep does now is noted as that.
    """
    stored, done = store.stored(), 0.0
    for cell in sweep.cells:
        for batch in stored.get(cell.key, ()):
            observed = ""
            for observed in _observations(cell, sweep.seeds(cell, batch.trials)):
                done += sweep.sizes[cell.key].start_work
                yield done, sweep.work
                if observed != sweep.observed_in(cell):
                    break
            store.set_observe(cell.key, batch.trials[0], observed)


def _observations(cell: Cell, seeds: Iterable[int]) -> Iterator[str]:
    """Yield what the trial of each seed observed, or one value that holds for them all.

    Unless `observe` was set, each trial's own network decided.
    """
    settings = cell.settings
    if not isinstance(settings, DilemmaSettings):
        yield ""
        return
    space = settings.space
    is_drawn = space is not None and space.needs_seed and space.seed is None
    if settings.observe or not is_drawn or space.is_regular:
        yield settings.observation()
        return
    for seed in seeds:
        yield "joint" if space.links(seed).most <= FEW_PARTNERS else "count"
