import networkx as nx
import numpy as np
import pytest
from helpers import agent_rows, by_cycle, memory_of, model_rows, ran, stepped
from matplotlib.figure import Figure

from dilemmas.model import DilemmaModel, InputError, Lattice, Network, TablesReset


def partners_of(model):
    return [[other.index for other in agent.partners] for agent in model.players]


@pytest.mark.parametrize("torus", [True, False])
@pytest.mark.parametrize("radius", [1, 2])
@pytest.mark.parametrize("neighborhood", ["von-neumann", "moore", "hexagonal"])
def test_lattice_partners_are_mesas_neighbours(neighborhood, radius, torus):
    model = DilemmaModel(space=Lattice(6, 8, neighborhood, radius, torus))
    for agent in model.players:
        assert agent.cell.coordinate == divmod(agent.index, 8)
        assert set(agent.partners) == set(agent.cell.get_neighborhood(radius).agents)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("space", ["lattice:4x4", "lattice:4x4,neighborhood=hex", "ring:16"])
def test_mesa_can_draw_the_model(space):
    from mesa.visualization.components import AgentPortrayalStyle
    from mesa.visualization.mpl_space_drawing import draw_space

    axes = Figure().subplots()
    draw_space(ran(DilemmaModel(space=space), 3).grid, lambda _: AgentPortrayalStyle(), ax=axes)
    assert 16 in [len(drawn.get_offsets()) for drawn in axes.collections]


def test_a_complete_graph_is_the_group():
    graph, group = DilemmaModel(space=nx.complete_graph("1234"), rng=5), DilemmaModel(rng=5)
    assert memory_of(ran(graph, 300)) == memory_of(ran(group, 300))
    assert model_rows(graph).equals(model_rows(group))


def test_generated_networks_are_those_of_networkx():
    for space, graph in {
        "ring:12,degree=4": nx.circulant_graph(12, [1, 2]),
        "small-world:30,rewire=0.3": nx.watts_strogatz_graph(30, 4, 0.3, 7),
        "scale-free:30": nx.barabasi_albert_graph(30, 2, 7),
    }.items():
        assert partners_of(DilemmaModel(space=space, rng=7)) == [sorted(graph[n]) for n in graph]
    assert all(partners_of(DilemmaModel(space="random:200,degree=1")))
    assert {*map(len, partners_of(DilemmaModel(space="random-regular:10,degree=8")))} == {8}


def test_a_hub_does_not_inflate_the_others():
    model = DilemmaModel(space=nx.star_graph(1000))
    assert model.settings.observe == "count"
    assert (len(model.players[0].q_act), len(model.players[1].q_act)) == (2002, 4)
    assert sum(agent.q_act.size for agent in model.players) == 2 * (2002 + 1000 * 4)
    assert DilemmaModel(space="lattice:3x3").settings.observe == "joint"


def test_loops_and_repeats_do_not_count():
    graph = nx.MultiGraph([("a", "b"), ("b", "a"), ("a", "a"), ("b", "c")])
    model = ran(DilemmaModel(space=graph), 1)
    assert partners_of(model) == [[1], [0, 2], [1]]
    assert list(agent_rows(model)["name"]) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("space", "message"),
    [
        (nx.empty_graph(3), "Nobody has a partner"),
        ("lattice:4x9,radius=2", "narrower"),
        ("lattice:4x5,neighborhood=hexagonal", "even"),
        ("lattice:100000x100000", "2,000,000 agents"),
        ("group:1000000", "would need"),
        ("latice:5x5", "Did you mean 'lattice'"),
        ("network.csv", "given as a Path"),
    ],
)
def test_bad_spaces(space, message):
    with pytest.raises(InputError, match=message):
        DilemmaModel(space=space)


@pytest.mark.parametrize(
    ("neighbors", "steps"),
    [("none", []), (2, [-2, -1, 1, 2]), ("ring:9,degree=6", [-3, -2, -1, 1, 2, 3])],
)
def test_nr_adds_the_weighted_rewards_of_its_own_neighbours(neighbors, steps):
    model = DilemmaModel(space="ring:9", neighbors=neighbors, method="NR", weight=0.5, rng=1)
    rewards = by_cycle(ran(model, 30, 1), "reward")
    expected = 0.5 * sum(np.roll(rewards, step, axis=1) for step in steps)
    assert np.allclose(by_cycle(model, "lambda"), expected)


def test_a_second_graph_is_matched_by_name():
    model = DilemmaModel(space=nx.path_graph("abc"), neighbors=nx.Graph([("c", "a")]))
    assert [[other.name for other in a.neighbors] for a in model.players] == [["c"], [], ["a"]]


def test_spatial_measures_equal_networkx_and_numpy():
    graph = nx.barabasi_albert_graph(60, 2, 1)
    model = ran(DilemmaModel(space=graph, method={"AR": 0.5, "RR": 0.5}, rng=1), 30, every=1)
    last = model_rows(model).iloc[-1]
    for agent in model.players:
        graph.nodes[agent.index].update(action=int(agent.action), mode=agent.mode)
    clustering = nx.attribute_assortativity_coefficient
    assert last.cooperation_clustering == pytest.approx(clustering(graph, "action"))
    assert last.mode_clustering == pytest.approx(clustering(graph, "mode"))
    assert last.reward_sd == pytest.approx(np.std([agent.reward for agent in model.players]))
    assert last.reward_RR == pytest.approx(
        np.mean([a.reward for a in model.players if a.method == "RR"])
    )
    assert "nash" not in last


def test_populations_by_share_and_position():
    def defectors(**settings):
        model = DilemmaModel(space="lattice:10x5", **settings)
        return [agent.cell.coordinate for agent in model.players if agent.method == "always-D"]

    shares = {"AR": 0.9, "always-D": 0.1}
    assert len(defectors(method=shares, rng=1)) == 5
    assert defectors(method=shares, rng=1) != defectors(method=shares, rng=2)
    assert defectors(place={"8:,1": "always-D"}) == [(8, 1), (9, 1)]
    listed = DilemmaModel(alpha=[0.1, 0.2, 0.3, 0.4], place={3: {"alpha": 1}})
    assert [agent.alpha for agent in listed.players] == [0.1, 0.2, 0.3, 1]


def test_noise_and_cooling():
    noisy = ran(DilemmaModel(method="always-C", noise=0.1, rng=1), 10_000)
    assert noisy.summary()["cooperation"] == pytest.approx(0.9, abs=0.006)  # four standard errors
    cooled = DilemmaModel(temperature_decay=0.5, min_temperature=0.01)
    assert ran(cooled, 3).players[0].temperature == 0.125
    assert ran(cooled, 30).players[0].temperature == 0.01


def test_interventions_act_alike_in_both_schedulers():
    def story(play):
        model = play(DilemmaModel(space="ring:6", rng=1), 40)
        first, second, *_, last = model.players
        learnt = first.q_act.copy()
        model.game, second.method, last.alpha = "independent", "always-D", 0.1
        first.neighbors = [3, 4]
        assert np.array_equal(first.q_act, learnt)
        with pytest.warns(TablesReset, match="agents 3, 5\\."):
            last.partners = [first, model.players[2]]
        assert np.array_equal(first.q_act, learnt)
        assert last.q_act.any() and not model.players[2].q_act.any()
        assert [agent.index for agent in last.neighbors] == [0, 2]
        first.q_act[:] = [50, 0]
        play(model, 1)
        assert (first.reward, second.reward) == (-2, 2)
        return play(model, 40)

    assert memory_of(story(ran)) == memory_of(story(stepped))
    assert model_rows(story(ran))["cooperation_always-D"].iloc[-1] == 0


def test_a_refused_intervention_changes_nothing():
    model = ran(DilemmaModel(space=nx.path_graph(3), rng=1), 20)
    for what, value in [("partners", [1]), ("alpha", 2), ("q_act", np.nan), ("neighbors", [9])]:
        with pytest.raises(InputError):
            model.intervene(what, value, agent=1)
    assert memory_of(ran(model, 20)) == memory_of(ran(DilemmaModel(model.settings), 40))


def test_a_list_of_methods_that_is_refused_halfway_changes_nobody():
    model = stepped(DilemmaModel(rng=1), 2)
    with pytest.raises(InputError, match="one partner"):
        model.method = ["NM", "NR", "PQh", "AR"]
    assert model.method == "AR" and not model.interventions


@pytest.mark.parametrize(
    "given",
    [
        {"space": "lattice:5x5,width=7"},
        {"space": "ring:10,degree=2,Degree=4"},
        {"method": "ewa:phi=1,phi=0"},
        {"game": "commons:growth=0.1,growth=0.9"},
        {"selection": "fermi:every=2,every=3"},
    ],
    ids=str,
)
def test_a_value_that_is_given_twice_is_refused(given):
    with pytest.raises(InputError, match="given twice"):
        DilemmaModel(**given)


def test_an_array_sets_each_agents_value_as_it_does_in_the_constructor():
    model, rates = stepped(DilemmaModel(), 1), np.array([[0.1, 0.2], [0.3, 0.4]])
    model.alpha = rates
    assert model.alpha == DilemmaModel(alpha=rates).alpha == (0.1, 0.2, 0.3, 0.4)
    with pytest.raises(InputError, match="8 values for 4 agents"):
        model.alpha = np.full((4, 2), 0.5)


def test_neighbours_within_a_radius_equal_networkx():
    graph = nx.barabasi_albert_graph(60, 1, 1)
    for agent in DilemmaModel(space=graph, neighbors=3).players:
        near = nx.single_source_shortest_path_length(graph, agent.index, 3)
        assert {other.index for other in agent.neighbors} == set(near) - {agent.index}


def test_a_directed_graph_links_two_if_either_or_both_name_the_other():
    graph = nx.DiGraph(["ab", "ba", "bc", "cb", "ca"])
    assert partners_of(DilemmaModel(space=graph)) == [[1, 2], [0, 2], [0, 1]]
    both = Network.from_graph(graph, mutual="both")
    assert partners_of(DilemmaModel(space=both)) == [[1], [0, 2], [1]]


def test_numbered_nodes_are_the_agents_of_those_numbers():
    model = DilemmaModel(space=nx.Graph([(2, 0), (2, 1)]), method=["always-D", "AR", "NM"])
    assert [(a.name, a.method) for a in model.players][0] == ("0", "always-D")
    assert partners_of(model) == [[2], [2], [0, 1]]


def test_a_saved_network_keeps_its_order():
    data = {"name": "n", "nodes": ["2", "0", "1"], "edges": [[0, 1], [0, 2]]}
    assert DilemmaModel(space=data).settings.space.to_data() == data


def test_a_network_is_its_fields_whatever_was_read_or_built():
    read = Network.from_bytes(b"from,to,note\na,b,x\nb,c,y", "n.csv")
    plain = Network(**read.to_data())
    assert read.links(0) is read.links(1) and plain.mean_degree == 4 / 3
    assert (read, hash(read), str(read)) == (plain, hash(plain), str(plain))
    assert plain.describe() == "3 agents and 2 links."
    assert read != plain.replace(name="other")
