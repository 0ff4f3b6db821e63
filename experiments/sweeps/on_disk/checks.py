"""Whether the trials in a folder are what the sweep would give now: some are played again."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from ....agents.code.fingerprint import fingerprint
from ....agents.common.errors import InputError
from ....agents.rules import ACTION_NAMES
from ....model.settings.mixes import name_of
from ...output.provenance import changed_versions
from ...trials import JobResult, differ, error_text
from ..plan import WORK_A_SECOND, Cell, Sweep, label_of
from ..store import TrialStore
from ..workers import Wanted, work_of

LEAST_SHARE = 0.02  # of each cell's trials
SECONDS, SECONDS_WITH_OWN_CODE = 2, 10  # of one core, in which a larger share may fit
_MEASURE = "measure "  # before its name, among the store's fields


def another_sweep(store: TrialStore, fault: str, remedy: str = "Use a new folder.") -> InputError:
    return InputError(f"{store.folder} holds the results of another sweep: {fault}. {remedy}")


def fields_of(sweep: Sweep) -> dict[str, str]:
    """What all the trials in a folder must share."""
    fields = {name: str(getattr(sweep, name)) for name in ("model", "seed", "cycles", "every")}
    fields |= {"until_stable": str(sweep.until_stable)} if sweep.until_stable else {}
    return {**fields, "window": str(sweep.measured)}


def measure_fields(sweep: Sweep) -> dict[str, str]:
    """A fingerprint of each of the user's measures, which comments and moving it do not change."""
    return {_MEASURE + m.name: fingerprint(m, with_lines=False) for m in sweep.own_measures}


def unmeasured(sweep: Sweep, store: TrialStore) -> list[str]:
    """The user's measures that are new since the trials were stored, or have been edited."""
    stored, fields = store.fields(), measure_fields(sweep).items()
    return [name.removeprefix(_MEASURE) for name, now in fields if stored.get(name) != now]


def misfits(sweep: Sweep, store: TrialStore) -> list[str]:
    """Why this sweep neither continues nor extends the one that is stored."""
    kept, stored = store.stretches(), store.fields()
    if not kept:
        return []
    most = max(stretches[-1].trials[-1] for stretches in kept.values())
    fields = ({"until_stable": None} | fields_of(sweep)).items()
    faults = [f"its {n} is {stored.get(n)}" for n, value in fields if stored.get(n) != value]
    faults += [f"it has the settings {label_of(key)}" for key in kept if key not in sweep.played]
    dropped = {name for name in stored if name.startswith(_MEASURE)} - {*measure_fields(sweep)}
    faults += [f"it has the {name}" for name in sorted(dropped)]
    return faults + [f"it has {most} trials"] * (most > sweep.trials)


def payoff_change(game: str, before: np.ndarray, now: np.ndarray) -> str | None:
    for action, defectors in np.argwhere(differ(before, now))[:1]:
        return (
            f"in the game {game}, {ACTION_NAMES[action]} paid {before[action, defectors]:.15g} "
            f"when {defectors} of {before.shape[1] - 1} partners played D, and now pays "
            f"{now[action, defectors]:.15g}"
        )
    return None


def check_payoffs(sweep: Sweep, store: TrialStore) -> None:
    """Every payoff counts, since the trials that are played again may never reach some."""
    games = sweep.games
    for (game, partners), before in store.payoffs().items():
        try:
            change = game in games and payoff_change(game, before, games[game].payoffs(partners))
        except Exception as error:  # in a user's game function too
            change = f"the game {game} now fails for {partners} partners ({error_text(error)})"
        if change:
            raise another_sweep(store, change, "Undo that change, or use a new folder.")


def trials_to_replay(sweep: Sweep, store: TrialStore, seconds: float | None) -> Wanted:
    """The same share of every cell's trials, at least one, spread evenly from first to last."""
    kept = store.stretches()
    held: Wanted = [
        (cell, [trial for stretch in kept[cell.key] for trial in stretch.trials])
        for cell in sweep.cells
        if cell.key in kept
    ]
    if not held:
        return []
    if seconds is None:
        seconds = SECONDS_WITH_OWN_CODE if sweep.own_code else SECONDS
    share = min(1, max(LEAST_SHARE, seconds * WORK_A_SECOND / work_of(sweep, held)))
    return [(cell, _spread(trials, math.ceil(share * len(trials)))) for cell, trials in held]


def _spread(trials: Sequence[int], count: int) -> list[int]:
    return [trials[n * (len(trials) - 1) // max(1, count - 1)] for n in range(count)]


class Comparison:
    """Refuses a replayed trial that differs from the stored one, in any column that both have."""

    def __init__(self, store: TrialStore, corrected: Collection[str] = ()) -> None:
        self.store, self.corrected = store, corrected
        self.outdated: dict[str, str] = {}  # cells that differ only in a `corrected` column
        self.new_columns: dict[str, None] = {}  # which stored trials lack

    def add(self, cell: Cell, outcome: JobResult) -> None:
        for trial, error in outcome.errors.items():
            raise self._refusal(cell, f"trial {trial} of {cell} now fails ({error})")
        for batch in outcome.batches:
            for stored in self.store.batches_among(cell.key, batch.trials):
                added = (name for name in batch.columns if name not in stored.columns)
                self.new_columns.update(dict.fromkeys(added))
                for name, trial, before, now in stored.differences(batch.cut_to(stored.trials)):
                    if name not in self.corrected:
                        fault = f"gave {name} {before:.15g}, and now gives {now:.15g}"
                        raise self._refusal(cell, f"trial {trial} of {cell} {fault}")
                    self.outdated[cell.key] = name

    def _refusal(self, cell: Cell, fault: str) -> InputError:
        causes = changed_versions(self.store.folder or "")
        if own := ", ".join(map(name_of, cell.settings.own_code())):
            causes.insert(0, f"your code ({own}) or its data has changed, or it ignores the seed")
        cause = "; or ".join(causes) or "the model's code has changed"
        remedy = f"The likely cause: {cause}. Undo that, or use a new folder."
        return another_sweep(self.store, fault, remedy)
