"""Mizuno, Matsumoto, Ito and Terada's Table 1, and the data of their figures."""

import os
from contextlib import ExitStack
from typing import Any

import pandas as pd

from ..output.folders import Folder
from ..sweeps.on_disk.migration import recognise, stored_results
from ..sweeps.plan import Sweep
from ..sweeps.results import Results
from ..sweeps.runner import run_sweep
from .bargaining_cases import HISTORIES, PAYOFFS_AT_21, PUBLISHED

CYCLES, ROUNDS = 10**8, 10
_PARTS = ("equal-histories", "unequal-histories", "payoffs")


class Reproduction:
    """Each part is a sweep in a folder of its own, so that finished rounds are kept."""

    def __init__(
        self, out: str | os.PathLike, cycles: Any = CYCLES, rounds: Any = ROUNDS, seed: Any = 1
    ) -> None:
        self.base = Sweep(model="bargaining", cycles=cycles, trials=rounds, seed=seed)
        self.folder = Folder(out, ours_if=_PARTS)
        self.parts: dict[str, Results] = {}

    @property
    def label(self) -> str:
        size = f"{self.base.trials} rounds of {self.base.cycles:,} cycles"
        if self.base.cycles >= CYCLES and self.base.trials >= ROUNDS:
            return size
        return f"Quick look: {size}, where the paper has {ROUNDS} of {CYCLES:,}"

    def _run(self, name: str, running: dict[str, Any], **sweep: Any) -> None:
        plan = self.base.replace(**sweep)
        with self.folder:
            if not self.folder.has_ledger:
                self._recognise_files()
            results = run_sweep(plan, self.folder.path / name, figures=False, **running)
        self.parts[name] = results.require_all()

    def _recognise_files(self) -> None:
        """Ours are the files that the stored rounds give again."""
        with ExitStack() as stack:
            found = {n: stack.enter_context(stored_results(self.folder.path / n)) for n in _PARTS}
            parts = {name: results for name, results in found.items() if results}

            def write(scratch: Folder) -> None:
                base = parts["equal-histories"].sweep
                earlier = Reproduction(scratch.path, base.cycles, base.trials, base.seed)
                earlier.folder, earlier.parts = scratch, parts
                earlier._write_table1()
                earlier.draw()

            if "equal-histories" in parts:
                recognise(self.folder, write)
                self.folder.save_ledger()

    def table1(self, **running: Any) -> pd.DataFrame:
        """Run and write Table 1. `running` goes to `run_sweep`."""
        every = max(1, self.base.cycles // 100)
        with self.folder:
            self._run("equal-histories", running, vary={"history": HISTORIES}, every=every)
            return self._write_table1()

    def _write_table1(self) -> pd.DataFrame:
        ours = self.parts["equal-histories"].summary
        table = ours[["history", "s", "x", "x_sd", "s_sd"]].copy()
        for name, values in PUBLISHED.items():
            table[f"{name}_published"] = values
        for name in ("s", "x"):  # three standard errors of the difference of two means of ten
            allowed = (3 * ours[f"{name}_sd"] * (2 / ROUNDS) ** 0.5).fillna(0).clip(lower=0.1)
            table[f"{name}_agrees"] = (ours[name] - table[f"{name}_published"]).abs() <= allowed
        table = table.assign(rounds=self.base.trials, cycles=self.base.cycles)
        self.folder.write_csv(table, "table1.csv")
        return table

    def unequal_histories(self, **running: Any) -> None:
        """The further rounds that Figure 4 needs."""
        others = [h for h in HISTORIES if h != 6]
        pairs = [(6, h) for h in others] + [(h, 6) for h in others]
        self._run("unequal-histories", running, vary={"history": pairs})

    def payoffs(self, **running: Any) -> None:
        """x at h = 3, as the payoffs at (action 2, action 1) vary."""
        matrices = [(8, 4, 2, 3, *payoffs, 4, 6) for payoffs in PAYOFFS_AT_21]
        self._run("payoffs", running, vary={"matrix": matrices})

    def draw(self) -> None:
        """Write the figures of the parts that have run."""
        from .bargaining_figures import write_figures  # matplotlib is slow to import

        with self.folder:
            write_figures(self.parts, self.folder, self.label)
