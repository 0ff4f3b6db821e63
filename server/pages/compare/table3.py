"""The page that recomputes the paper's Table 3."""

from collections.abc import Iterator
from typing import Any

from ....agents.common.errors import InputError
from ....agents.common.spec import Spec
from ....experiments.reproductions import self_evaluation
from ....model.settings import Seed
from ... import catalogue
from ...forms.game_form import title_of
from ...jobs import Status
from ...messages import Request
from ...runs import exports
from ...runs.trials import trials_of
from ..common import downloads
from ..common.base import Page
from .tabs import tabs_scene

TRIALS = 200


class Table3Recipe(Spec):
    seed: Seed | None = None  # None until a table has been computed


class Table3Page(Page):
    seed: int | None = None
    table: dict[str, Any] | None = None
    file: exports.File | None = None

    def recipe(self) -> dict[str, Any]:
        return {"seed": self.seed}

    def rebuild(self, recipe: dict[str, Any]) -> Iterator[Status]:
        seed = Table3Recipe.of(recipe).seed
        if seed is None:
            self.seed = self.table = self.file = None
        elif seed != self.seed:
            yield from self._compute(seed)

    def scene(self) -> dict[str, Any]:
        return {**tabs_scene(self.session), "table": self.table}

    def do_table(self, request: Request) -> Iterator[Status]:
        return self._compute(1 + (self.seed or 0))

    def _compute(self, seed: int) -> Iterator[Status]:
        sweep = self_evaluation.paper_sweep(TRIALS, seed)
        (results,) = yield from trials_of([sweep], "Recomputing Table 3")
        table = self_evaluation.table3(results)
        self.seed, self.file = seed, exports.csv_file(f"table3-seed-{seed}.csv", table)
        self.table = {
            "trials": TRIALS,
            "seed": seed,
            "command": f"dilemmas reproduce self-evaluation --trials {TRIALS} --seed {seed}",
            "games": [
                {"title": title_of(game), "rows": [*map(_row, rows.to_dict("records"))]}
                for game, rows in table.groupby("game", sort=False)
            ],
            "methods": {name: catalogue.summary_of(name) for name in table["method"]},
        }
        self.session.new_scene()

    def do_download(self, request: Request) -> None:
        if not self.file:
            raise InputError("Recompute the table first.")
        downloads.send(self.session, self.file)


def _row(found: dict[Any, Any]) -> dict[str, Any]:
    return {"method": found["method"], "cells": [_cell(found, n) for n in ("nash", "pareto")]}


def _cell(found: dict[Any, Any], name: str) -> dict[str, Any]:
    """Return our mean, the margin of its 95% interval, and the published mean."""
    mean = found[name]
    return {
        "ours": mean,
        "margin": max(found[f"{name}_high"] - mean, mean - found[f"{name}_low"]),
        "published": found[f"{name}_published"],
    }
