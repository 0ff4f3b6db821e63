"""The Compare page's tab that recomputes the paper's Table 3."""

from collections.abc import Iterator
from typing import Any

from ....experiments.reproductions import self_evaluation
from ....model.games.built_in import PAPER_GAMES
from ...forms.game_form import title_of
from ...jobs import Status
from ...messages import Request
from ...runs import exports
from ...runs.trials import trials_of
from ..common.base import Page

TRIALS = 200


class PaperTable(Page):
    table: dict[str, Any] | None = None
    table_file: exports.File | None = None

    def do_table(self, request: Request) -> Iterator[Status]:
        return self.tabulate(1 + (self.table["seed"] if self.table else 0))

    def tabulate(self, seed: int) -> Iterator[Status]:
        sweep = self_evaluation.paper_sweep(TRIALS, seed)
        (results,) = yield from trials_of([sweep], "Recomputing Table 3")
        table = self_evaluation.table3(results)
        self.table_file = exports.csv_file(f"table3-seed-{seed}.csv", table)
        self.table = {
            "trials": TRIALS,
            "seed": seed,
            "command": f"dilemmas reproduce self-evaluation --trials {TRIALS} --seed {seed}",
            "rows": table.to_dict("records"),
            "games": [[name, title_of(name)] for name in PAPER_GAMES],
        }
        self.session.new_scene()
