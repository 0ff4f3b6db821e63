"""Measures' sums, maxima, minima and histograms, in one block of agents and in several."""

import numpy as np
import pytest
from helpers import model_rows, ran, stepped

from dilemmas import (
    DilemmaModel,
    InputError,
    Maximum,
    Mean,
    Measure,
    Memory,
    Method,
    Minimum,
    Parameter,
    Sum,
    Sums,
    Sweep,
    Table,
    load,
    run_sweep,
)


class Spread(Measure):
    top, low, never, gap, counts = Maximum(), Minimum(), Maximum(), Sum(), Sums(5)

    def add(self, now):
        self.top = max(self.top, now.reward - 10)
        self.low = min(now.reward + 10, self.low)
        self.counts[min(now.defectors, len(self.counts) - 1)] += 1

    def close(self):
        self.gap = self.top - self.low + self.counts[0]

    def finish(self, cycles, agents):
        met = {f"met_{n}": count / cycles for n, count in enumerate(self.counts)}
        return {"top": self.top, "low": self.low, "never": self.never, "gap": self.gap, **met}


def counted_by_hand(model):
    rewards = [agent.reward for agent in model.players]
    met = np.bincount([sum(p.action for p in agent.partners) for agent in model.players], None, 5)
    top, low = max(rewards) - 10, min(rewards) + 10
    return {"top": top, "low": low, "gap": top - low + met[0], "met_0": met[0], "met_4": met[4]}


@pytest.mark.parametrize("play", [stepped, ran])
@pytest.mark.parametrize("side", [3, 70])
def test_they_are_those_of_all_agents_however_many_blocks_there_are(side, play):
    """The agent with the highest reward, and those with the lowest, are in the last block."""
    model = DilemmaModel(
        space=f"lattice:{side}x{side}",
        method="always-C",
        place={f"{side - 2},1": "always-D"},
        measures=[Spread],
    )
    row = model_rows(play(model, 2)).iloc[-1]
    assert {name: row[name] for name in counted_by_hand(model)} == counted_by_hand(model)
    assert (row["top"], row["low"]) == (4 - 10, 0.5 + 10) and np.isnan(row["never"])


def test_a_row_has_the_mean_of_its_cycles_extremes_in_runs_files_and_sweeps(tmp_path):
    settings = {"space": "lattice:3x3", "measures": [Spread]}
    trial = run_sweep(Sweep(settings=settings, cycles=40, window=40, trials=1)).trials.iloc[0]
    by_cycle = model_rows(stepped(DilemmaModel(**settings, rng=int(trial["seed"])), 40))
    assert by_cycle["top"].nunique() > 1
    ran(DilemmaModel(**settings, rng=int(trial["seed"])), 40, every=15).save(tmp_path / "run")
    for found in (load(tmp_path / "run", [Spread]).summary(), trial):
        for name in ("top", "low", "met_2"):
            assert found[name] == pytest.approx(by_cycle[name].mean())


def measure_that(code):
    names = {"__name__": "mine"}
    exec(f"def add(self, now):\n    {code}", names)
    tallies = {"total": Sum(), "reward": Sum(), "top": Maximum(), "counts": Sums(3)}
    return type(Measure)("Mine", (Measure,), {"__module__": "mine", **tallies, "add": names["add"]})


@pytest.mark.parametrize(
    ("code", "usage"),
    [
        ("self.total = max(self.total, now.reward)", r"total \+= value"),
        ("self.total = now.reward", r"total \+= value"),
        ("self.total *= 2", r"total \+= value"),
        ("self.total = 1 - self.total", r"total \+= value"),
        ("self.total += self.total", r"total \+= value"),
        ("self.total = self.total + 1 if now.action else 0", r"total \+= value"),
        ("self.reward += self.total < 10", r"total \+= value"),
        ("self.top += now.reward", r"max\(self.top, value\)"),
        ("self.top = min(self.top, now.reward)", r"max\(self.top, value\)"),
        ("self.counts[0] = 1", r"counts\[place\] \+= value"),
        ("self.counts[0] = self.counts[1] + 1", r"counts\[place\] \+= value"),
    ],
)
def test_a_use_that_would_depend_on_the_blocks_is_refused_with_its_line(code, usage):
    with pytest.raises(InputError, match=f"{usage}`.* in line 2 "):
        DilemmaModel(measures=[measure_that(code)])


@pytest.mark.parametrize(
    "code",
    [
        "self.total = now.reward + self.total - 1",
        "self.total -= 1 if now.action == 0 else now.reward",
        "self.reward += now.reward * now.reward",
        "so_far = self.total\n    for n in range(3): so_far += n\n    self.total = so_far",
        "self.counts[now.action] += now.reward if now.defectors else 0.0",
        "self.counts[min(now.defectors, self.counts.size - 1)] += 1",
    ],
)
def test_other_ways_to_add_are_taken(code):
    assert stepped(DilemmaModel(measures=[measure_that(code)]), 1).cycle == 1


def test_a_misuse_is_found_in_a_method_that_add_calls():
    class Highest(Mean):
        def value(self, now):
            return self.gain(now)

        def gain(self, now):
            return max(now.reward - self.total, 0)

    with pytest.raises(InputError, match=r"(?s)Highest .* max\(now.reward - self.total, 0\)"):
        DilemmaModel(measures=[Highest])


def test_a_misuse_is_found_in_a_function_that_is_handed_the_measure():
    def keep(measure, now):
        measure.reward = now.reward

    class Last(Measure):
        reward = Sum()

        def add(self, now):
            keep(self, now)

    with pytest.raises(InputError, match="measure.reward = now.reward"):
        DilemmaModel(measures=[Last])


def test_a_mean_cannot_add_to_a_maximum():
    with pytest.raises(InputError, match=r"max\(self.total, value\)"):
        DilemmaModel(measures=[type(Mean)("Top", (Mean,), {"total": Maximum()})])


class Keeper(Method):
    x, seen = Memory(5), Table(3, start=2.0)

    def choose(self, now):
        return 0


def reading(name, declared):
    members = {name: declared, "value": lambda self, now: np.sum(getattr(self, name))}
    return type(Mean)("Reading", (Mean,), members)


@pytest.mark.parametrize(
    ("name", "declared", "advice"),
    [
        ("x", Memory(0.0), r"Keeper has x = Memory\(5\)"),
        ("x", Parameter(0), r"Keeper has x = Memory\(5\)"),
        ("seen", Table(3), r"seen = Table\(3, start=2.0\)"),
        ("stock", Memory(1.0), "the game's"),
    ],
)
def test_a_measure_that_would_read_zero_in_place_of_a_value_is_refused(name, declared, advice):
    with pytest.raises(InputError, match=advice):
        DilemmaModel(game="commons", method=Keeper, measures=[reading(name, declared)])


def test_a_measure_reads_what_it_declares_alike_and_minds_a_later_method():
    for name, declared, value in (("x", Memory(0), 5), ("seen", Table(3, start=2.0), 6)):
        model = DilemmaModel(method=Keeper, measures=[reading(name, declared)])
        assert stepped(model, 1).summary()["reading"] == value
    model = DilemmaModel(measures=[reading("x", Memory(0.0))])
    with pytest.raises(InputError, match="would read 0"):
        model.players[0].method = Keeper


def test_what_finish_cannot_do_is_said():
    class Whole(Spread):
        def finish(self, cycles, agents):
            return self.counts

    class OfOne(Spread):
        bins = Table(3)

        def finish(self, cycles, agents):
            return self.bins[0] * cycles

    for measure, advice in ((Whole, "return a dict"), (OfOne, "declare Sums")):
        with pytest.raises(InputError, match=advice):
            stepped(DilemmaModel(measures=[measure]), 1).summary()
