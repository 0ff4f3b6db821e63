"""Round robins, against closed forms, Markov chains, and models that are stepped in Python."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from helpers import by_cycle, stepped
from scipy.stats import t as student

from dilemmas import InputError, Memory, Method, Parameter, Tournament, rerun, run_tournament
from dilemmas.experiments.sweeps import workers
from dilemmas.experiments.sweeps.store import TrialStore
from dilemmas.experiments.tournaments.replicator import replicate
from dilemmas.model.engine.compiler import kernels
from dilemmas.model.settings.mixes import methods_in

# The chance of C at first, and after CC, CD, DC and DD. All these share one loop.
CHANCES = {
    "always-C": (1, 1, 1, 1, 1),
    "always-D": (0, 0, 0, 0, 0),
    "tit-for-tat": (1, 1, 0, 1, 0),
    "win-stay-lose-shift": (1, 1, 0, 0, 1),
    "memory-one:cd=0.3,dd=0.3": (1, 1, 0.3, 1, 0.3),
    "memory-one:cc=0.9,opening=0.5": (0.5, 0.9, 0, 1, 0),
}
NAMES = list(CHANCES)
FIXED = [*NAMES[:4], "memory-one"]  # the last is tit-for-tat again
SMALL = {"cycles": 20, "repetitions": 4, "noise": 0.1}


@pytest.mark.parametrize("n", [2, 200])
@pytest.mark.usefixtures("compiled")
def test_fixed_strategies_score_as_worked_out_by_hand(n):
    standings = run_tournament(FIXED, cycles=[2, 200], repetitions=3)
    totals = np.full((5, 5), 3.0 * n)
    totals[1] = 5 * n, n, 5 + n - 1, (5 + 1) * n / 2, 5 + n - 1
    totals[:, 1] = 0, n, n - 1, n / 2, n - 1
    assert np.allclose(standings.matrix(n).loc[FIXED, FIXED], totals / n)
    ranking = standings.ranking[standings.ranking.cycles == n].set_index("method").loc[FIXED]
    assert np.allclose(ranking.score, (totals.sum(axis=1) - totals.diagonal()) / 4 / n)
    assert np.allclose(ranking.score_low, ranking.score_high)
    assert [*ranking["rank"]] == ([5, 1, 2, 2, 2] if n == 2 else [5, 1, 2, 4, 2])
    counted = run_tournament(FIXED, cycles=n, repetitions=1, count_self_play=True).ranking
    assert np.allclose(counted.set_index("method").score[FIXED], totals.mean(axis=1) / n)
    assert counted.score_low.isna().all()


def expected_score(own, other, noise, cycles):
    """From the Markov chain over CC, CD, DC and DD."""
    p, q = (noise + (1 - 2 * noise) * np.array(CHANCES[name]) for name in (own, other))
    q = q[[0, 1, 3, 2, 4]]
    first, *steps = np.column_stack([p * q, p * (1 - q), (1 - p) * q, (1 - p) * (1 - q)])
    states = [first @ np.linalg.matrix_power(steps, cycle) for cycle in range(cycles)]
    return np.mean(states, axis=0) @ [3, 0, 5, 1]


def test_noisy_scores_follow_the_markov_chain_and_intervals_cover_it():
    exact = pd.DataFrame({b: {a: expected_score(a, b, 0.05, 30) for a in NAMES} for b in NAMES})
    pairs = run_tournament(NAMES, cycles=30, noise=0.05, repetitions=2000).pairs
    gaps = pairs.score - exact.to_numpy().ravel()
    assert (gaps.abs() < 4 * pairs.score_sd / 2000**0.5).all()
    truth = (exact.sum(axis=1) - np.diag(exact)) / 5
    rankings = pd.concat(
        run_tournament(NAMES, cycles=30, noise=0.05, repetitions=10, seed=seed).ranking
        for seed in range(30)
    ).set_index("method")
    covers = truth[rankings.index].between(rankings.score_low, rankings.score_high)
    assert 0.89 < covers.mean() < 0.995  # 180 intervals, of which 95% should


def test_an_interval_is_students_over_whole_round_robins():
    standings = run_tournament(NAMES, **SMALL)
    matches = standings.matches.query("first != second")
    first = matches[matches["first"] == "tit-for-tat"].set_index("repetition").first_score
    second = matches[matches["second"] == "tit-for-tat"].set_index("repetition").second_score
    means = pd.concat([first, second]).groupby("repetition").mean()
    row = standings.ranking.set_index("method").loc["tit-for-tat"]
    interval = student.interval(0.95, 3, means.mean(), means.sem())
    assert (row.score_low, row.score_high) == pytest.approx(interval)


class Sulky(Method):
    sulk = Parameter(3)
    left = Memory(0)

    def choose(self, now):
        if self.sulk == 13 and now.luck < 0.05:
            raise ValueError("unlucky")
        return int(self.left > 0)

    def learn(self, now):
        self.left = self.sulk if now.defectors else max(0, self.left - 1)


def modest(now):
    return now.reward - 1


MIXED = [Sulky, Sulky(sulk=1), modest, "adaptive", "PQh", "bush-mosteller:aspiration=1,rate=0.2"]


def test_one_loop_gives_each_match_the_bits_of_that_pair_alone():
    before = len(kernels._kernels)
    standings = run_tournament(MIXED, **SMALL, settings={"alpha": 0.3, "memory": 2})
    assert len(kernels._kernels) <= before + 1
    for match in standings.matches.query("repetition in (1, 4)").itertuples():
        model = standings.tournament.match(match.second, match.first, match.repetition)
        assert model.settings.seed == match.seed and len(model.world.roster.classes) <= 2
        scores = by_cycle(stepped(model, 20), "reward").sum(axis=0)
        scores = scores if match.first != match.second else [scores.mean()] * 2
        assert [match.first_score, match.second_score] == [score / 20 for score in scores]


def test_a_method_that_fails_in_some_matches_is_named():
    with pytest.raises(InputError, match=r"The method Sulky.* failed in cycle \d+.*unlucky"):
        run_tournament(
            [Sulky(sulk=13), *MIXED[2:]], cycles=2, repetitions=20, settings={"memory": 2}
        )


def test_with_two_roles_each_method_plays_both():
    game = {"matrix": [[1, 2], [3, 4]], "columns": [[10, 20], [50, 80]]}
    names = ["always", "always:plays=1", "RD"]
    standings = run_tournament(names, game=game, cycles=5, repetitions=2)
    both = np.array([[1 + 10, 2 + 50], [3 + 20, 4 + 80]]) / 2
    assert (standings.matrix().loc[names[:2], names[:2]].to_numpy() == both).all()
    assert len(standings.matches) == 9 * 2 and "both roles" in str(standings)
    assert standings.tournament.match("RD", "always").settings.method == ("RD", "always")


def test_by_default_those_play_who_can():
    assert len(Tournament().entrants) == len(Tournament(game="punishment").entrants) == 13
    for game in ("rock-paper-scissors", "matching-pennies", "pricing", "commons"):
        assert {"grim", "AR", "ewa"} & {*Tournament(game=game).entrants} == {"AR", "ewa"}


def test_replicator_dynamics_have_the_known_solutions():
    times = np.arange(401.0)
    hawk_dove = np.array([[-2.0, 2], [0, 1]])  # a prize of 2, and fights that cost 6
    assert replicate(hawk_dove, times)[-1] == pytest.approx([1 / 3, 2 / 3])
    assert np.allclose(replicate(10 * hawk_dove - 7, times), replicate(hawk_dove, times))
    logistic = replicate(np.array([[1.0, 1], [0, 0]]), times)[:, 1]
    assert logistic == pytest.approx(1 / (1 + np.exp(times)), rel=1e-6)
    cycling = replicate(np.array([[0.0, -1, 2], [1, 0, -3], [-2, 3, 0]]), times)
    kept = np.log(cycling) @ [3, 2, 1]  # a zero-sum game circles its equilibrium for ever
    assert np.ptp(kept) < 1e-6 and np.ptp(cycling[300:, 0]) > 0.2
    assert (replicate(np.array([[0.3, 0.1 + 0.2], [0.3, 0.3]]), times) == 0.5).all()


def test_a_list_of_methods_keeps_parameters_together():
    listed = ["AR", "bush-mosteller:aspiration=1,rate=0.2", "ewa:phi=1", "grim"]
    assert methods_in(",".join(listed)) == methods_in("; ".join(listed) + ",") == listed


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_folder_resumes_extends_and_refuses(cli, monkeypatch):
    stored, add = [], TrialStore.add

    def stop_halfway(*_):
        if len(stored) > 7:  # of 15 pairs. Progress would count jobs that are still running.
            raise KeyboardInterrupt

    monkeypatch.setattr(TrialStore, "add", lambda *batch: stored.append(add(*batch)))
    monkeypatch.setattr(workers, "_JOBS_A_BUNDLE", 1)  # or all pairs would be stored at once
    with pytest.raises(KeyboardInterrupt):
        run_tournament(NAMES[:5], **SMALL, out="out", workers=1, progress=stop_halfway)
    played, run_job = [], workers.run_job
    monkeypatch.setattr(
        workers, "run_job", lambda job, meter: played.extend(job.seeds) or run_job(job, meter)
    )
    monkeypatch.setattr("dilemmas.experiments.sweeps.on_disk.checks.SECONDS", 0)
    run_tournament(NAMES[:5], **SMALL, out="out", figures=False)
    assert 15 < len(played) <= 60 - 3 * 8  # one trial of each stored pair is played as a check
    options = {"methods": ",".join(NAMES[::-1]), "cycles": "5,20", "repetitions": 6, "noise": 0.1}

    def command(**changes):
        return cli(
            "tournament", "--out=out", *(f"--{k}={v}" for k, v in (options | changes).items())
        )

    status, output, _ = command()
    assert status == 0 and "Matches of 5 cycles" in output and "does not count" in output
    fresh = run_tournament(**options)
    for name in ("ranking", "pairs", "replicator", "matches"):
        pd.testing.assert_frame_equal(pd.read_csv(f"out/{name}.csv"), getattr(fresh, name))
    assert np.allclose(pd.read_csv("out/matrix-5.csv", index_col=0), fresh.matrix(5))
    assert len([*Path("out").glob("*.png")]) == 6
    recorded = json.loads(Path("out/settings.json").read_text())["tournament"]
    assert Tournament.of(recorded) == fresh.tournament
    before = files_in("out")
    for changes, cause in [
        ({"methods": ",".join(NAMES[1:])}, "it has the method always-C"),
        ({"cycles": "3,5"}, "it has matches of 20 cycles"),
        ({"repetitions": 5}, "it has 6 repetitions"),
        ({"noise": 0}, "its noise is 0.1"),
        ({"game": "chicken"}, "its game is two-by-two"),
        ({"set": "memory=2"}, "its memory is 1"),
        ({"seed": 2}, "its seed is 1"),
    ]:
        status, _, errors = command(**changes)
        assert status == 2 and cause in errors and files_in("out") == before
    match = fresh.matches.query("cycles == 20 and first != second").iloc[0]
    assert rerun("out/tournament-trials/20", match.seed).summary(20)["reward_always-C"] == (
        match.first_score
    )


def test_a_cluster_gives_the_same_matches():
    with LocalCluster(
        n_workers=1, processes=False, host="127.0.0.1", protocol="tcp", dashboard_address=None
    ) as cluster:
        remote = run_tournament(NAMES, **SMALL, scheduler=cluster.scheduler_address)
    pd.testing.assert_frame_equal(remote.matches, run_tournament(NAMES, **SMALL).matches)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--methods AR", "2 to 100 methods, not 1"),
        ("--methods AR,ar", "AR is entered twice"),
        ("--methods AR,grimm", "grim"),
        ("--methods AR=0.5,NM=0.5", "Parameters follow a colon"),
        ("--methods AR,ewa:speed=1", "speed"),
        ("--methods AR,grim --game rock-paper-scissors", "grim cannot take part"),
        ("--cycles 10,000", "For one, write 10000"),
        ("--cycles 1,500", "For one, write 1500"),
        ("--methods AR:alpha=2", "In 'AR:alpha=2': alpha should be"),
        ("--cycles 5,5", "given twice"),
        ("--noise 2", "noise should be"),
        ("--repetitions 1e8", "matches would need"),
        ("--set size=4", "setting of a tournament"),
        ("--set alpha=0.1,0.5", "one value for both"),
        ("--noise 0.1 --set noise=0.2", "given twice"),
        ("--workers 0", "workers should be"),
    ],
)
def test_bad_input_is_refused_by_cause(options, cause, cli):
    status, _, errors = cli("tournament", "--out", "out", *options.split())
    assert status == 2 and cause in errors and not Path("out").exists()
