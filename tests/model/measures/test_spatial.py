"""Means over recent cycles, Moran's I and clusters, against pandas, esda and NetworkX."""

import networkx as nx
import numpy as np
import pytest
from helpers import agent_rows, by_cycle, in_python, model_rows, ran
from matplotlib import pyplot as plt
from PIL import Image

from dilemmas import DilemmaModel, InputError, Network, Sweep, run_sweep
from dilemmas.model import load

SPATIAL = ["moran", "clusters"]


@pytest.mark.parametrize("compiled", [False, True])
def test_each_cycles_measures_are_esdas_and_networkxs(compiled):
    esda, libpysal = map(pytest.importorskip, ("esda", "libpysal"))
    graph = nx.karate_club_graph()
    theirs = libpysal.weights.W.from_networkx(graph)
    graph.add_node(34)  # who sits out
    space = Network.from_graph(graph, weights="weight")
    model = DilemmaModel(space=space, measures=SPATIAL, rng=2, compiled=compiled)
    model.run(12, every=1)
    facts = {
        "c": by_cycle(model, "action")[:, :34] == 0,
        "nr": by_cycle(model, "mode")[:, :34] == "NR",
        "reward": by_cycle(model, "reward")[:, :34],
    }
    for cycle, (_, row) in enumerate(model_rows(model).iterrows()):
        for name, column in (("c", "cooperation"), ("nr", "nr"), ("reward", "reward")):
            expected = esda.Moran(facts[name][cycle].astype(float), theirs, permutations=0).I
            assert row[f"moran_{column}"] == pytest.approx(expected)
        for name in ("c", "nr"):
            members = graph.subgraph(np.flatnonzero(facts[name][cycle]).tolist())
            sizes = [*map(len, nx.connected_components(members))]
            assert row[f"largest_{name}_cluster"] == max(sizes)
            assert row[f"mean_{name}_cluster"] == pytest.approx(np.mean(sizes))
    assert model.moran("reward") == pytest.approx(row["moran_reward"])
    assert model.moran("mode") == pytest.approx(row["moran_nr"])


def test_a_chessboard_has_an_i_of_minus_1_and_equal_values_have_none():
    colours = [["black", "white"][(x + y) % 2] for x in range(4) for y in range(4)]
    model = DilemmaModel(space="lattice:4x4", traits={"colour": colours})
    assert model.moran("colour") == pytest.approx(-1)
    assert model.moran(model.trait_table().colour[::-1]) == pytest.approx(-1)
    assert np.isnan(model.moran(np.full((4, 4), 0.1)))
    for given, cause in (
        (model.trait_table().reset_index().colour[::-1], "not in the order"),
        ("color", "Unknown"),
        ([1, 2], "each of the 16"),
        ("reward", "step or run"),
    ):
        with pytest.raises(InputError, match=cause):
            model.moran(given)


def test_the_measures_are_swept_and_saved_without_code(tmp_path):
    settings = {
        "space": "ring:6",
        "method": ["always-C"] * 3 + ["always-D"] * 3,
        "measures": SPATIAL,
    }
    summary = run_sweep(Sweep(trials=2, cycles=3, settings=settings)).summary.iloc[0]
    assert (summary.moran_cooperation, summary.largest_c_cluster) == pytest.approx((1 / 3, 3))
    in_python(2, **settings).save(tmp_path / "run.dilemmas")
    assert load(tmp_path / "run.dilemmas").summary()["mean_c_cluster"] == 3


@pytest.mark.parametrize("window", [1, 7, 500])
def test_agents_means_are_those_of_their_rows(window):
    model = in_python(15, space="matching:7", method="AR=0.7,grim=0.3")
    model.game = "coordination"
    model.run(3, every=1)
    rows = agent_rows(model)
    rows = rows[rows.cycle > 18 - window].assign(
        cooperation=lambda t: (t.action == 0).astype(float),
        nr_share=lambda t: (t["mode"] == "NR").where(t["mode"].notna()).astype(float),
    )
    names = ["cooperation", "reward", "nr_share"]
    expected = rows.groupby("AgentID")[names].mean().to_numpy(float)
    assert model.agent_means(window)[names].to_numpy() == pytest.approx(expected, nan_ok=True)


def test_means_in_a_crowd_on_several_threads():
    model = ran(DilemmaModel(space="lattice:70x70", rng=1), 30, every=10)
    assert model.agent_means(10).reward.mean() == pytest.approx(model.summary(10)["reward"])


def test_a_figure_and_a_film_of_recent_modes(tmp_path):
    model = ran(DilemmaModel(space="town", place={"side=east": "game:independent"}, rng=1), 1000)
    ax = model.plot("recent_mode", window=50)
    darkness = 1 - ax.collections[0].get_facecolors()[:, :3].mean(axis=1)
    assert ax.get_title() == "Mode in cycles 951 to 1,000"
    assert np.corrcoef(darkness, model.agent_means(50).nr_share)[0, 1] > 0.95
    plt.close("all")
    with Image.open(model.animate(tmp_path / "town.gif", cycles=3, by="recent_action")) as film:
        assert film.n_frames == 4
    with pytest.raises(InputError, match="window is for"):
        model.plot("mode", window=50)
