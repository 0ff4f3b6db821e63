"""Mizuno, Matsumoto, Ito and Terada's Table 1, and the data of their figures."""

import os
from typing import Any

import pandas as pd

from ..output.folders import Folder
from ..sweeps.on_disk import migration
from ..sweeps.plan import Sweep
from ..sweeps.results import Results
from ..sweeps.runner import run_sweep
from .bargaining_cases import HISTORIES, PAYOFFS_AT_21, PUBLISHED

CYCLES, ROUNDS = 10**8, 10
_PARTS = ("equal-histories", "unequal-histories", "payoffs")


class Reproduction:
    """Runs the paper's experiments, each as a sweep in a subfolder that keeps its rounds."""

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
        with self.folder, migration.adopting_files(self.folder, _PARTS, self._write_again):
            results = run_sweep(plan, self.folder.path / name, figures=False, **running)
        self.parts[name] = results.require_all()

    @classmethod
    def _write_again(cls, parts: dict[str, Results], folder: Folder) -> None:
        """Write the tables and figures of parts that have run before."""
        base = parts["equal-histories"].sweep
        earlier = cls(folder.path, base.cycles, base.trials, base.seed)
        earlier.folder, earlier.parts = folder, parts
        earlier.write_table1()
        earlier.draw()

    def table1(self, **running: Any) -> pd.DataFrame:
        """Run and write Table 1. `running` goes to `run_sweep`."""
        every = max(1, self.base.cycles // 100)
        with self.folder:
            self._run("equal-histories", running, vary={"history": HISTORIES}, every=every)
            return self.write_table1()

    def write_table1(self) -> pd.DataFrame:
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
        """Run the further rounds that Figure 4 needs."""
        others = [h for h in HISTORIES if h != 6]
        pairs = [(6, h) for h in others] + [(h, 6) for h in others]
        self._run("unequal-histories", running, vary={"history": pairs})

    def payoffs(self, **running: Any) -> None:
        """Run the rounds that give x at h = 3, as the payoffs at (action 2, action 1) vary."""
        matrices = [(8, 4, 2, 3, *payoffs, 4, 6) for payoffs in PAYOFFS_AT_21]
        self._run("payoffs", running, vary={"matrix": matrices})

    def draw(self) -> None:
        """Write the figures of the parts that have run."""
        from .bargaining_figures import write_figures  # matplotlib is slow to import

        with self.folder:
            write_figures(self.parts, self.folder, self.label)
