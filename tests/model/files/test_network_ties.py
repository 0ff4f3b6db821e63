"""What ties mean, in graphs and files alike: their direction, weights and missing answers."""

import base64
import io
import warnings

import networkx as nx
import numpy as np
import pytest

from dilemmas import DilemmaModel, DilemmaSettings, InputError, Network, Notice, Sweep, load
from dilemmas.model.files.networks.links import WEIGHTS_NOTE
from dilemmas.server.forms.links import fragment_of, settings_in
from dilemmas.server.sessions.session import Session

pytestmark = pytest.mark.filterwarnings("ignore::dilemmas.model.notices.WeightsUnused")
CARES = nx.DiGraph([(0, 1), (1, 2), (2, 1)])
# Pupil 2 was away (9), and pupil 3 had left the school (10).
PUPILS = [
    [0, 1, 1, 10, 0],
    [1, 0, 0, 10, 1],
    [9, 9, 9, 10, 9],
    [10, 10, 10, 10, 10],
    [0, 0, 0, 10, 0],
]
FRIENDS = [[0, 1], [0, 2], [1, 4]]


def read(text, **options):
    return Network.from_bytes(text.encode(), "class.csv", **options)


def saved(write, graph):
    write(graph, file := io.BytesIO())
    return file.getvalue().decode()


def bare(matrix, separator=" "):
    return "\n".join(separator.join(map(str, row)) for row in matrix)


def labelled(matrix):
    return bare([["", *"vwxyz"], *([n, *row] for n, row in zip("vwxyz", matrix, strict=True))], ",")


def links_of(network):
    return network.links(0).edges().tolist()


def counted_in(model):
    return [[other.index for other in agent.neighbors] for agent in model.players]


def counted_with(neighbors):
    return counted_in(DilemmaModel(size=3, neighbors=neighbors))


@pytest.mark.parametrize(
    "text",
    [
        "from,to\n2,1\n0,1\n1,2",
        "0 1 0\n0 0 1\n0 1 0",
        "id,friend1,friend2\n0,1,\n1,2,\n2,1,",
        *(saved(write, CARES) for write in (nx.write_graphml, nx.write_gml, nx.write_edgelist)),
    ],
    ids=range(6),
)
def test_neighbours_keep_their_direction_from_graphs_and_files(text):
    assert counted_with(read(text)) == counted_with(CARES) == [[1], [2], [1]]
    assert read(text).as_neighbors().edges == Network.from_graph(CARES).as_neighbors().edges
    assert counted_with(read(text, mutual="either")) == [[1], [0, 2], [1]]


def test_a_list_that_returns_no_tie_must_say_whether_it_is_one_way():
    with pytest.raises(InputError, match='mutual="either".*mutual="one-way"'):
        counted_with(read("from,to\n0,1"))
    assert counted_with(read("from,to\n0,1", mutual="either")) == [[1], [0], []]
    assert counted_with(read("from,to\n0,1", mutual="one-way")) == [[1], [], []]
    for clear in (nx.DiGraph([(0, 1)]), read("from,to,type\n0,1,Directed"), read("% asym\n0 1")):
        assert counted_with(clear) == [[1], [], []]


def test_one_triangle_of_a_matrix_must_say_so_too():
    with pytest.raises(InputError, match='mutual="either"'):
        counted_with(read("0,1,1\n0,0,1\n0,0,0"))
    assert counted_with(read("0,1,0\n0,0,1\n1,0,0")) == [[1], [2], [0]]


def test_partners_cannot_be_one_way():
    with pytest.raises(InputError, match="a space cannot be one-way"):
        DilemmaModel(space=Network.from_graph(CARES, mutual="one-way"))
    assert DilemmaSettings(space=CARES) == DilemmaSettings(space=nx.path_graph(3))


def test_one_way_neighbours_last_through_saves_links_sweeps_and_explanations(tmp_path):
    model = DilemmaModel(size=3, method="NR", neighbors=nx.DiGraph([(0, 1)]), start="C", rng=1)
    model.step()
    first, second, _ = model.players
    assert first.explain().bonus == second.reward != 0 == second.explain().bonus
    model.save(tmp_path / "run.dilemmas")
    opened = load(tmp_path / "run.dilemmas")
    linked = settings_in(fragment_of(model.settings))
    sweep = Sweep(
        settings={"size": 3}, vary={"neighbors": [CARES, CARES.reverse(), nx.Graph(CARES)]}
    )
    for each in (opened, DilemmaModel(opened.settings), DilemmaModel(linked)):
        assert counted_in(each) == [[1], [], []]
    again = Sweep.of(sweep.to_data()).all_settings
    assert [counted_in(DilemmaModel(each))[:2] for each in again] == [
        [[1], [2]],
        [[], [0, 2]],
        [[1], [0, 2]],
    ]


def test_neighbours_that_were_saved_without_a_direction_stay_mutual():
    link = 'v=2&model=dilemma&size=3&neighbors={"name":"n","nodes":["0","1"],"edges":[[0,1]]}'
    settings = settings_in(link)
    assert counted_in(DilemmaModel(settings)) == [[1], [0], []]
    assert "directed" not in fragment_of(settings)


@pytest.mark.parametrize("nothing", [0, 0.0, np.float32(0), False, np.nan])
def test_a_graph_and_its_file_give_the_same_network_and_account(nothing):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("a", "b", 2), ("b", "c", 1), ("c", "d", nothing)])
    from_graph, from_file = (
        Network.from_graph(graph, "class"),
        read(saved(nx.write_gml, plain(graph))),
    )
    assert from_graph == from_file and from_graph.nodes == ("a", "b", "c")
    assert from_graph.describe() == from_file.describe().replace("GML", "a graph")


def test_an_edge_of_weight_0_is_no_link_in_mid_run_either():
    model = DilemmaModel(space="ring:4", observe="share")
    model.links = nx.Graph([(3, 1, {"weight": 2}), (1, 0, {"weight": 0}), (2, 1)])
    assert model.links.tolist() == [[1, 2], [1, 3]]


def plain(graph):
    """With weights that any format can hold."""
    return nx.DiGraph((a, b, {"weight": float(w)}) for a, b, w in graph.edges(data="weight"))


def test_weights_keep_the_links_and_the_text_that_seeds_sweeps():
    weighted = nx.karate_club_graph()
    unweighted = nx.empty_graph(weighted)
    unweighted.add_edges_from(weighted.edges)
    assert str(Network.from_graph(weighted)) == str(Network.from_graph(unweighted))


def test_each_interface_says_how_weights_count(cli, tmp_path):
    with pytest.warns(Notice, match="count only as link or no link"):
        DilemmaModel(space=nx.karate_club_graph())
    with warnings.catch_warnings(action="error", category=Notice):
        assert WEIGHTS_NOTE not in read("from,to,weight\na,b,1").describe()
    text = "from,to,weight\na,b,strong\nb,c,weak"
    (tmp_path / "ties.csv").write_text(text)
    _, output, errors = cli("sweep", "--set", "space=ties.csv", "--dry-run")
    assert (output + errors).count(WEIGHTS_NOTE) == 1
    assert WEIGHTS_NOTE in uploaded(text)["notice"]


def uploaded(text, **form):
    file = base64.b64encode(text.encode()).decode()
    return Session().answer({"do": "network", "name": "class.csv", "file": file, "value": form})


@pytest.mark.parametrize(
    "text",
    [
        bare(PUPILS),
        labelled(PUPILS),
        "v,w,x,y,z\n" + bare(PUPILS, ","),
        "V1 V2 V3 V4 V5\n" + bare(PUPILS),
        "*Vertices 5\n*Matrix\n" + bare(PUPILS),
    ],
    ids=range(5),
)
def test_stray_codes_in_a_matrix_are_refused_until_they_are_named(text):
    for missing in (None, 9):
        with pytest.raises(InputError, match='10 among its 0s and 1s.*missing="9,10"'):
            read(text, missing=missing)
    for missing in ([9, 10], "9, 10", np.array([9.0, 10.0])):
        network = read(text, missing=missing)
        assert (network.agent_count, links_of(network)) == (5, FRIENDS)
        assert network.describe().endswith("Not used: 13 answers marked as missing.")
    assert len(links_of(read(text, missing="none"))) == 9


def test_any_number_can_be_a_code_and_any_layout_can_have_one():
    assert (
        links_of(read(bare(PUPILS).replace("9", "7").replace("10", "8"), missing="7,8")) == FRIENDS
    )
    assert links_of(read("from,to,tie\na,b,1\nb,c,1\na,c,9", missing=9)) == [[0, 1], [1, 2]]
    with pytest.raises(InputError, match="9 and 10 all along a row"):
        read(bare([[0, 2, 1, 10, 0], *PUPILS[1:]]))


@pytest.mark.parametrize(
    "text",
    ["0 1 9\n4 0 10\n7 2 0", "0 10 0\n10 0 10\n0 10 0", "9 1 0\n1 9 1\n0 1 9", "a,b,1\nb,c,10"],
)
def test_real_weights_are_not_taken_for_codes(text):
    assert [1, 2] in links_of(read(text))


@pytest.mark.parametrize(
    ("text", "missing", "message"),
    [
        ("a,b\nb,c", 9, "have no values"),
        (bare(PUPILS), "nine", "not 'nine'"),
        ("a,b", True, "True"),
    ],
)
def test_codes_that_cannot_apply_are_refused(text, missing, message):
    with pytest.raises(InputError, match=message):
        read(text, missing=missing)


def test_codes_can_be_named_wherever_a_file_can(cli, tmp_path):
    (tmp_path / "class.dat").write_text(bare(PUPILS))
    (tmp_path / "points.csv").write_text("neighbors,size\nclass.dat:missing=9 10,5")
    sweeps = (
        '[settings]\nspace = { file = "class.dat", missing = [9, 10] }',
        '[vary]\nspace = ["class.dat:missing=9,10,mutual=either"]',
    )
    for text in sweeps:
        (tmp_path / "s.toml").write_text(text)
        assert links_of(Sweep.from_file("s.toml").all_settings[0].space) == FRIENDS
    assert "5 agents and 4 ties" in cli("sweep", "--points", "points.csv", "--dry-run")[1]
    run = ("run", "--cycles", 1, "--space", "class.dat")
    assert ":missing=9,10 after the file's name" in cli(*run)[2]
    assert "5 agents and 3 links" in cli(*run, "--missing", "9,10")[1]
    refusal = uploaded(bare(PUPILS))["error"]
    assert refusal["field"] == "missing" and "type the numbers in this box" in refusal["text"]
    assert "5 agents and 3 links" in uploaded(bare(PUPILS), missing="9, 10")["notice"]
