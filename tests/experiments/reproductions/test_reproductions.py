"""The papers' results, and the targets of `adaptive`."""

import pandas as pd
import pytest
from helpers import memory_of, ran

from dilemmas.experiments import Sweep, run_sweep
from dilemmas.experiments.reproductions import scoreboard
from dilemmas.model import DilemmaModel


def test_table_3_is_reproduced_by_default(cli):
    assert "48 of 48" in cli("reproduce", "self-evaluation", "--out", "out")[1]
    table = pd.read_csv("out/table3.csv")
    assert set(table.trials) == {1000}
    assert list(table.columns[:4]) == ["game", "method", "nash", "pareto"] and len(table) == 24
    for name in ("nash", "pareto"):
        error = (table[f"{name}_sd"] / 5).clip(lower=0.008)
        assert ((table[f"{name}_published"] - table[name]).abs() <= 3 * error).all()
    counts = pd.read_csv("out/conditions.csv").set_index(["game", "method"]).condition2
    assert counts["independent", "AA"] > 3 * counts["independent"][["AR", "RR"]].max()
    rewards = pd.read_csv("out/figure1.csv").set_index(["game", "method"]).total_reward
    assert rewards["prisoners-dilemma", "NR"] >= 4 and rewards["prisoners-dilemma", "NM"] < -5


def test_few_trials_give_no_verdict(cli):
    status, output, _ = cli("reproduce", "self-evaluation", "--trials", 25)
    assert status == 0 and "No verdict" in output and "of 48" not in output


def test_a_quick_look_at_bargaining_says_what_it_is(cli, tmp_path):
    status, output, _ = cli("reproduce", "bargaining", "--cycles", "2e5", "--out", "out")
    assert status == 0 and "Quick look" in output and "reconstructed" in output
    table = pd.read_csv("out/table1.csv")
    assert list(table.columns[:4]) == ["history", "s", "x", "x_sd"]
    assert table.s[0] == pytest.approx(15.85, abs=0.1)
    assert len(list(tmp_path.glob("out/*.png"))) == 5


def test_the_literal_discount_does_not_give_table_1():
    vary = {"discount": [0.1, 0.9]}
    x = run_sweep(Sweep(model="bargaining", cycles=10**7, trials=10, vary=vary)).summary
    assert x.x_high[0] < 0.305 and x.x_low[1] < 0.305 < x.x_high[1]  # the paper's x at h = 3


def test_adaptive_meets_its_targets():
    size, parts = scoreboard.Size(trials=400, games=100, side=20), scoreboard.PARTS
    ours, ar = scoreboard.score("adaptive", size), scoreboard.score("AR", size, parts=parts[2:4])
    assert all(scoreboard.targets_met(ours.score, ar.score).values())


def test_adaptive_starts_slowly():
    size, tests = (
        scoreboard.Size(trials=200),
        "reward over all {} cycles prisoners-dilemma",
    )
    ours, ar = (scoreboard.score(m, size, parts=["whole run"]) for m in ("adaptive", "AR"))
    assert ours.score_high[tests.format(200)] < ar.score_low[tests.format(200)] / 2
    assert ours.score_low[tests.format(3000)] > ar.score_high[tests.format(3000)]


def test_the_scoreboard_gives_the_numbers_of_a_plain_sweep():
    method, size = "adaptive:patience=50", scoreboard.Size(trials=5)
    mix = {"method": [method, *["always-D"] * 3]}
    plain = run_sweep(Sweep(trials=5, seed=scoreboard.SEED, window=5, settings=mix)).summary
    scored = scoreboard.score(method, size, parts=["defectors"])
    assert scored.score.item() == plain.reward_adaptive.item()


@pytest.mark.filterwarnings("error::dilemmas.model.notices.Notice")
def test_the_scoreboard_quietly_continues_the_trials_of_a_plain_sweep(tmp_path):
    kept = Sweep(trials=2, seed=1, window=5, settings={"method": ["always-D"] * 4})
    run_sweep(kept, tmp_path / "test-1", tables=False)
    size = scoreboard.Size(trials=3)
    scored = scoreboard.score("always-D", size, 1, parts=["defectors"], keep_in=tmp_path)
    assert scored.score.item() == -2


def test_the_searched_rule_is_the_built_in_one():
    def tables(method):
        model = DilemmaModel(method=[method, method, "always-D", "always-D"], rng=1)
        return [each[:3] for each in memory_of(ran(model, 2000))]

    assert tables(scoreboard.adaptive_with()) == tables("adaptive")


def test_adaptive_explains_its_switch():
    model = DilemmaModel(method=["adaptive", *["always-D"] * 3], rng=1)
    assert "not too far ahead" in ran(model, 5).players[0].explain().reason
    while model.players[0].mode == "NR":
        model.step()
    why = model.players[0].explain()
    assert "out-earned it" in why.reason and why.conditions[0].margin > 0
    assert ran(model, 3000).players[0].mode == "DR"
