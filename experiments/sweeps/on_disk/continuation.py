"""Takes up the trials that a folder holds. If they are refused, the folder stays as it was."""

from collections.abc import Generator, Iterable

from ....agents.common.errors import InputError
from ....model.notices import tell
from ...output.folders import Folder
from ..plan import Sweep, label_of
from ..rehearsal import Rehearsal
from ..store import FILE, StoredBatch
from ..workers import Pool, play, work_of
from . import checks
from .migration import OpenedTrials
from .record import recorded_sweep, write_sweep


class Continuation:
    """Decides which stored trials a sweep keeps. Trials that it cannot use are set aside.

    Making one runs the quick checks, and `check` runs those that play trials. `refused` holds the
    sweep's cells that cannot be played, by key; the folder may have trials of them all the same.
    """

    def __init__(
        self, sweep: Sweep, folder: Folder, opened: OpenedTrials, refused: dict[str, InputError]
    ) -> None:
        self.sweep, self.folder, self.store = sweep, folder, opened.store
        self.is_accepted = False
        self._opened = opened
        self._reasons: list[str] = []  # why trials have been set aside
        self._set_aside_refused(refused)
        if fault := checks.misfit(sweep, self.store):
            raise checks.another_sweep(self.store, fault)
        checks.check_payoffs(sweep, self.store)

    def check(
        self, pool: Pool, seconds: float | None
    ) -> Generator[tuple[float, float], None, float]:
        """Play a sample of the stored trials again, and accept the folder if they are the same.

        This yields its progress, and returns the work that it took.
        """
        sweep, store = self.sweep, self.store
        yield from self._opened.slow_steps
        self._set_aside_other_observations()
        sample = checks.trials_to_replay(sweep, store, seconds)
        work = work_of(sweep, sample)
        measure_of = {column: each.name for each in sweep.own_measures for column in each.titles}
        comparison = checks.Comparison(store, may_differ=[*measure_of, *self._opened.corrected])
        yield from play(sweep, sample, pool, comparison.add, self._work_kept(), sweep.work + work)
        edited = {measure_of[name] for name in comparison.outdated.values() if name in measure_of}
        self._set_aside_unmeasured(edited | checks.unmeasured(sweep, store))
        has_trials = bool(store.stored())
        self._set_aside_corrected(comparison.outdated)
        self._accept()
        if has_trials and comparison.new_columns:
            names = ", ".join(comparison.new_columns)
            tell(f"Trials in {self.folder} have blanks for newer measures: {names}.")
        return work

    def _work_kept(self) -> float:
        return work_of(self.sweep, checks.stored_trials(self.sweep, self.store))

    def _set_aside(self, key: str, batches: Iterable[StoredBatch]) -> None:
        for batch in batches:
            self.store.set_aside(key, batch.trials[0])

    def _set_aside_refused(self, refused: dict[str, InputError]) -> None:
        """Set aside the trials of cells that can no longer be played.

        Such a cell may stay in the sweep, or be left out. A refused cell that the folder has never
        held is an error, as is a sweep with nothing left to play.
        """
        stored = self.store.stored()
        known = stored.keys() | self.store.cells_set_aside()
        for key, error in refused.items():
            if key not in known or len(refused) == len(self.sweep.cells):
                raise error
        left_out = stored.keys() - self.sweep.played.keys()
        unusable = refused | self._refused_among(left_out) | self._opened.unusable
        for key, error in unusable.items():
            if key in stored:
                self._set_aside(key, stored[key])
                self._reasons.append(f"{error} Its stored trials are left out of the results.")

    def _refused_among(self, keys: set[str]) -> dict[str, InputError]:
        """Try these cells of the folder's recorded sweep, and return why any cannot be played."""
        earlier = recorded_sweep(self.folder.path, self.sweep) if keys else None
        if earlier is None:
            return {}
        cells = [cell for cell in earlier.cells if cell.key in keys]
        return {cell.key: error for cell, error in Rehearsal(earlier).refusals(cells)}

    def _set_aside_other_observations(self) -> None:
        """Set aside the trials whose agents observed something else than they would now."""
        stored, count = self.store.stored(), 0
        for cell in self.sweep.cells:
            now = self.sweep.observed_in(cell)
            others = [batch for batch in stored.get(cell.key, ()) if batch.observe != now]
            self._set_aside(cell.key, others)
            count += sum(len(batch.trials) for batch in others)
        if count:
            self._reasons.append(
                f"{count:,} stored trials are played again, since agents in them did not always "
                "observe what they do in the rest of this sweep (see `observe`)."
            )

    def _set_aside_unmeasured(self, measures: set[str]) -> None:
        """Set aside every trial if any of the user's measures is new or edited.

        No sample could show that an edited measure gives all trials the same numbers.
        """
        stored = self.store.stored()
        if measures and stored:
            for key, batches in stored.items():
                self._set_aside(key, batches)
            self._reasons.append(
                "The stored trials are played again, from the same seeds, for measures that are "
                f"new or have changed: {', '.join(sorted(measures))}."
            )

    def _set_aside_corrected(self, outdated: dict[str, str]) -> None:
        """Set aside the cells in `outdated`, which names the column that differs in each."""
        stored = self.store.stored()
        for key, column in outdated.items():
            if key in stored:
                self._set_aside(key, stored[key])
                self._reasons.append(
                    f"{column} has been corrected since the trials of {label_of(key)} were stored, "
                    "so they are played again."
                )

    def _accept(self) -> None:
        """Make the first changes to the folder, in an order that a crash cannot harm."""
        sweep, folder = self.sweep, self.folder
        aside = folder.copy_aside() if self._reasons else None
        folder.save_adopted()  # first, since the changed store may not give those files again
        self.store.set_fields(checks.fields_of(sweep) | checks.measure_fields(sweep))
        self.store.commit()
        write_sweep(folder, sweep)
        self.is_accepted = True
        if self._reasons:
            copies = f", and the earlier files in {aside}" if aside else ""
            tell(f"{' '.join(self._reasons)} The earlier trials are kept in {FILE}{copies}.")
