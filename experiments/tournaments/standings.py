"""A tournament's results as tables."""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from ...agents.common.errors import InputError, quoted
from ...agents.common.printing import AsTable, as_text
from ...model.clock import row_ends
from ..statistics import Moments
from ..sweeps.plan import Cell
from ..sweeps.results import Results, reward_columns
from ..trials import differ
from .plan import Tournament
from .replicator import replicate


class Standings(AsTable):
    """A tournament's tables, made from `played`: the sweep of each length of match.

    A score is a mean reward a cycle, over the whole match.
    """

    def __init__(self, tournament: Tournament, played: Mapping[int, Results]) -> None:
        self.tournament, self.names = tournament, list(tournament.entrants)
        self._sweeps = {cycles: results.sweep for cycles, results in played.items()}
        self._seats = {  # by [pair][seat][repetition]
            cycles: np.array([_seat_scores(results, cell) for cell in results.sweep.cells])
            for cycles, results in played.items()
        }

    def __repr__(self) -> str:
        return "<Standings; see .ranking, .pairs, .matrix(), .replicator and .matches>"

    def __str__(self) -> str:
        return as_text(*self._display())

    def _display(self) -> tuple[str, pd.DataFrame]:
        return self.tournament.describe(), self.ranking.round(4)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """For each length, best first: the mean score over opponents, with its 95% interval."""
        return self._for_each_length(self._ranking)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Each method's score against each opponent, with its 95% interval."""
        return self._for_each_length(self._pairs)

    @cached_property
    def replicator(self) -> pd.DataFrame:
        """Each method's share of a population over the generations, from equal shares."""
        return self._for_each_length(self._replicator)

    @cached_property
    def matches(self) -> pd.DataFrame:
        """A row for each match, with its seed. In self-play, both scores are the seats' mean."""
        return self._for_each_length(self._matches)

    def matrix(self, cycles: int | None = None) -> pd.DataFrame:
        """Return each row's mean score against each column, both in the order of the ranking."""
        cycles = self._length(cycles)
        order = list(self.ranking.query("cycles == @cycles")["method"])
        table = pd.DataFrame(self._scores(cycles).mean(axis=0), self.names, self.names)
        return table.loc[order, order].rename_axis(index="method")

    def shares(self, cycles: int | None = None) -> pd.DataFrame:
        """Return the replicator dynamics of one length, with a column for each method."""
        cycles = self._length(cycles)
        rows = self.replicator.query("cycles == @cycles")
        table = rows.pivot(index="generation", columns="method", values="share")
        return table[self.matrix(cycles).index]

    def _length(self, cycles: int | None) -> int:
        lengths = self.tournament.cycles
        if cycles in lengths or (cycles is None and len(lengths) == 1):
            return int(cycles or lengths[0])
        raise InputError(f"Give one of the match lengths {list(lengths)}, not {quoted(cycles)}.")

    def _for_each_length(self, table_of: Callable[[int], pd.DataFrame]) -> pd.DataFrame:
        tables = {cycles: table_of(cycles) for cycles in self.tournament.cycles}
        return pd.concat(tables, names=["cycles"]).reset_index(level=0).reset_index(drop=True)

    def _scores(self, cycles: int) -> np.ndarray:
        """Return scores by [repetition][method][opponent], averaged over both roles."""
        size, place = len(self.names), {name: n for n, name in enumerate(self.names)}
        totals = np.zeros((self.tournament.repetitions, size, size))
        counts = np.zeros((size, size))
        for pair, seats in zip(self.tournament.pairs, self._seats[cycles], strict=True):
            for (own, other), scores in zip((pair, pair[::-1]), seats, strict=True):
                totals[:, place[own], place[other]] += scores
                counts[place[own], place[other]] += 1
        return totals / counts

    def _ranking(self, cycles: int) -> pd.DataFrame:
        """Rank the methods. Each repetition is a whole round robin, and so one sample."""
        counted = ~np.eye(len(self.names), dtype=bool) | self.tournament.count_self_play
        table = _summary(self._scores(cycles).mean(axis=2, where=counted))
        score = table["score"].to_numpy()
        is_behind = (score[:, None] < score) & differ(score[:, None], score)
        places = pd.DataFrame({"rank": 1 + is_behind.sum(axis=1), "method": self.names})
        return places.join(table).sort_values(["rank", "method"])

    def _pairs(self, cycles: int) -> pd.DataFrame:
        index = pd.MultiIndex.from_product([self.names] * 2, names=["method", "opponent"])
        return _summary(self._scores(cycles).reshape(-1, len(index))).set_index(index).reset_index()

    def _replicator(self, cycles: int) -> pd.DataFrame:
        times = np.append(0, row_ends(self.tournament.generations))
        shares = replicate(self._scores(cycles).mean(axis=0), times)
        index = pd.MultiIndex.from_product([times, self.names], names=["generation", "method"])
        return pd.DataFrame({"share": shares.ravel()}, index).reset_index()

    def _matches(self, cycles: int) -> pd.DataFrame:
        sweep, seats = self._sweeps[cycles], self._seats[cycles]
        numbers = range(1, sweep.trials + 1)
        rows = [(*pair, number) for pair in self.tournament.pairs for number in numbers]
        return pd.DataFrame(rows, columns=["first", "second", "repetition"]).assign(
            seed=[seed for cell in sweep.cells for seed in sweep.seeds(cell, numbers)],
            first_score=seats[:, 0].ravel(),
            second_score=seats[:, 1].ravel(),
        )


def _seat_scores(results: Results, cell: Cell) -> np.ndarray:
    """Return one pair's scores by [seat][repetition]."""
    columns = reward_columns(results.sweep.played[cell.key])
    seats = [columns[0], columns[-1]]  # in self-play, one column for both
    batches = results.store.batches(cell.key)
    return np.concatenate([batch.with_columns(seats).results for batch in batches]).T


def _summary(samples: np.ndarray) -> pd.DataFrame:
    """Return a row for each column of the samples: score, score_sd, score_low and score_high."""
    return pd.DataFrame(Moments().add(samples[..., None]).named(["score"]))
