"""Takes up the trials that a folder holds. If they are refused, the folder stays as it was."""

from collections.abc import Generator, Iterable

from ....agents.common.errors import InputError
from ....model.notices import tell
from ...output.folders import Folder
from ...output.provenance import write_record
from .. import released_trials
from ..plan import Sweep, label_of
from ..rehearsal import Rehearsal
from ..store import FILE, StoredBatch, TrialStore
from ..workers import Pool, Steps, play, work_of
from . import checks, migration


class Continuation:
    """`refused` are the sweep's cells that cannot be played, which it may hold from before."""

    def __init__(
        self, sweep: Sweep, folder: Folder, store: TrialStore, refused: dict[str, InputError]
    ) -> None:
        self.sweep, self.folder, self.store = sweep, folder, store
        self.is_accepted = False
        self._reasons: list[str] = []  # why trials have been set aside
        if not folder.has_ledger and store.fields():
            migration.recognise_files(folder, sweep, store)
        self._set_aside_refused(refused)
        for fault in checks.misfits(sweep, store):
            raise checks.another_sweep(store, fault)
        if store.found_format == 1 and store.stretches():
            migration.note_payoffs(sweep, store)
        checks.check_payoffs(sweep, store)

    def _set_aside(self, key: str, stretches: Iterable[StoredBatch]) -> None:
        for stretch in stretches:
            self.store.set_aside(key, stretch.trials[0])

    def _set_aside_refused(self, refused: dict[str, InputError]) -> None:
        """Settings that an earlier release took may stay in the sweep, or be left out of it."""
        kept = self.store.stretches()
        known = kept.keys() | self.store.cells_set_aside()
        for key, error in refused.items():
            if key not in known or len(refused) == len(self.sweep.cells):
                raise error
        dropped = kept.keys() - self.sweep.played.keys()
        if dropped and (earlier := migration.recorded_sweep(self.folder.path, self.sweep)):
            cells = [cell for cell in earlier.cells if cell.key in dropped]
            found = [*Rehearsal(earlier).refusals(cells)]
            found += released_trials.renumbered(cells) if self.store.found_format == 1 else []
            refused = refused | {cell.key: error for cell, error in found}
        for key in refused.keys() & kept.keys():
            self._set_aside(key, kept[key])
            self._reasons.append(f"{refused[key]} Its stored trials are left out of the results.")

    def check(
        self, pool: Pool, seconds: float | None
    ) -> Generator[tuple[float, float], None, float]:
        """Play some stored trials again, and accept the rest. Returns the work that this took."""
        sweep, store = self.sweep, self.store
        yield from self._set_aside_other_observations()
        wanted = checks.trials_to_replay(sweep, store, seconds)
        work, is_old = work_of(sweep, wanted), store.found_format == 1
        own = {column: each.name for each in sweep.own_measures for column in each.titles}
        comparison = checks.Comparison(store, [*own, *released_trials.CORRECTED * is_old])
        yield from play(sweep, wanted, pool, comparison.add, self._work_kept(), sweep.work + work)
        differing = (own[name] for name in comparison.outdated.values() if name in own)
        self._set_aside_unmeasured({*checks.unmeasured(sweep, store), *differing})
        kept = store.stretches()
        for key, name in ((k, name) for k, name in comparison.outdated.items() if k in kept):
            self._set_aside(key, kept[key])
            self._reasons.append(
                f"{name} has been corrected since the trials of {label_of(key)} were stored, so "
                "they are played again."
            )
        self._accept()
        if kept and (names := ", ".join(comparison.new_columns)):
            tell(f"Trials in {self.folder} have blanks for newer measures: {names}.")
        return work

    def _set_aside_unmeasured(self, measures: set[str]) -> None:
        """No sample could show that an edited measure gives every trial the same number."""
        kept = self.store.stretches()
        if measures and kept:
            for key, stretches in kept.items():
                self._set_aside(key, stretches)
            self._reasons.append(
                "The stored trials are played again, from the same seeds, for measures that are "
                f"new or have changed: {', '.join(sorted(measures))}."
            )

    def _work_kept(self) -> float:
        kept = self.store.stretches()
        held = ((cell, s.trials) for cell in self.sweep.cells for s in kept.get(cell.key, ()))
        return work_of(self.sweep, list(held))

    def _set_aside_other_observations(self) -> Steps:
        sweep, kept, count = self.sweep, self.store.stretches(), 0
        work, seen = self._work_kept(), 0.0
        for cell in sweep.cells:
            now = sweep.observed_in(cell)
            for stretch in kept.get(cell.key, ()):
                then = stretch.observe
                if then is None:  # networks may have to be drawn again, which takes a while
                    seeds = sweep.seeds(cell, stretch.trials)
                    for then in released_trials.observations(sweep, cell, seeds):
                        seen += sweep.sizes[cell.key].start_work
                        yield work + seen, sweep.work + work
                        if then != now:
                            break
                    self.store.set_observe(cell.key, stretch.trials[0], then or "")
                if then != now:
                    self._set_aside(cell.key, [stretch])
                    count += len(stretch.trials)
        if count:
            self._reasons.append(
                f"{count:,} stored trials are played again, since agents in them did not always "
                "observe what they do in the rest of this sweep (see `observe`)."
            )

    def _accept(self) -> None:
        sweep, folder = self.sweep, self.folder
        aside = folder.copy_aside() if self._reasons else None
        if self.store.found_format == 1:
            folder.save_ledger()
        self.store.set_fields(checks.fields_of(sweep) | checks.measure_fields(sweep))
        self.store.commit()
        own = sweep.own_names
        record = {"sweep": sweep.to_data(), "observe": sweep.observations, "own_code": own}
        write_record(folder, record)
        self.is_accepted = True
        if self._reasons:
            copies = f", and the earlier files in {aside}" if aside else ""
            tell(f"{' '.join(self._reasons)} The earlier trials are kept in {FILE}{copies}.")
