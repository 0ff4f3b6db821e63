import base64
import gc
import gzip
import io
import zipfile
from contextlib import suppress

import networkx as nx
import pandas as pd
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

from dilemmas.experiments import Sweep
from dilemmas.model import InputError, Network, limits
from dilemmas.model.files.networks.links import WEIGHTS_NOTE
from dilemmas.model.settings.from_files import with_files
from dilemmas.server.sessions.session import TAB_LIMITS, Session

pytestmark = pytest.mark.filterwarnings("ignore::dilemmas.model.notices.WeightsUnused")
KARATE = nx.karate_club_graph()


def read(content, name="net", **options):
    data = content.encode() if isinstance(content, str) else content
    return Network.from_bytes(data, name, **options)


def links_of(network):
    """Such as 'a-b b-c'."""
    names = [sorted(network.nodes[end] for end in edge) for edge in network.links(0).edges()]
    assert {*network.nodes} == {name for pair in names for name in pair}
    return " ".join(sorted(map("-".join, names)))


def written(write, *what, **options):
    write(*what, file := io.BytesIO(), **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "a,b\nb,東",
        "Friends;\n\nSOURCE;Target\r\na;b\n;\nb; 東\n",
        "weight,to,from\n1,b,a\n2,東,b",
        "# edges\na b\nb 東",
    ],
)
def test_edge_lists_as_people_save_them(content):
    network = Network.from_bytes(content.encode("utf-8-sig"), "edges.csv")
    assert (network.nodes, network.edges) == (("a", "b", "東"), ((0, 1), (1, 2)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"who,whom\na,b", "Row 1 could be a header"),
        (b"a,b\nb,\n", "Row 2 needs"),
        (b"a,b\nb,A", "letter case"),
        (b"a,Bob\nBob.,a", "'Bob' and 'Bob.' differ only"),
        (b"a,Bob\nBob\0,a", "differ only"),
        (b"a;Bob,\nBob;a", "'Bob,' and 'Bob' differ only"),
        ("a,O'Neil\nO’Neil,a".encode(), "differ only"),
        ("a,Bob\n\ufeffBob,a".encode(), r"'Bob' and '\\ufeffBob' differ only"),
        (b"from,to\n1,2.0\n2,3.0", "'2.0' and '2' differ only"),
    ],
)
def test_bad_edge_lists(content, message):
    with pytest.raises(InputError, match=message):
        Network.from_bytes(content, "edges.csv")


def test_garbage_is_collected_again_after_a_file_is_read_or_refused():
    assert read("a,b").agent_count == 2 and gc.isenabled()
    with pytest.raises(InputError):
        read("a,b\nb,")
    assert gc.isenabled()


def test_graphml_keeps_names():
    file = io.BytesIO()
    nx.write_graphml(nx.path_graph(["=a", "<b>"]), file)
    assert Network.from_bytes(file.getvalue(), "x.GraphML").nodes == ("=a", "<b>")


WRITERS = {
    "graphml": lambda: written(nx.write_graphml, KARATE),
    "gml": lambda: written(nx.write_gml, KARATE),
    "gexf": lambda: written(nx.write_gexf, KARATE),
    "pajek": lambda: written(nx.write_pajek, KARATE),
    "edgelist": lambda: written(nx.write_edgelist, KARATE),
    "edgelist, commas": lambda: written(nx.write_edgelist, KARATE, delimiter=","),
    "edgelist, bare": lambda: written(nx.write_edgelist, KARATE, data=False),
    "edgelist, weighted": lambda: written(nx.write_weighted_edgelist, KARATE),
    "adjlist": lambda: written(nx.write_adjlist, KARATE),
    "gz": lambda: gzip.compress(written(nx.write_gml, KARATE)),
    "pandas edges": lambda: written(nx.to_pandas_edgelist(KARATE).to_csv),
    "pandas unnamed": lambda: written(pd.DataFrame(KARATE.edges).to_csv),
    "pandas unnamed, no index": lambda: written(pd.DataFrame(KARATE.edges).to_csv, index=False),
    "matrix": lambda: written(nx.to_pandas_adjacency(KARATE).to_csv),
    "matrix, no index": lambda: written(nx.to_pandas_adjacency(KARATE).to_csv, index=False),
    "matrix, bare": lambda: written(
        nx.to_pandas_adjacency(KARATE).to_csv, index=False, header=False, sep=" "
    ),
    "xlsx edges": lambda: written(nx.to_pandas_edgelist(KARATE).astype(float).to_excel),
    "xlsx matrix": lambda: written(nx.to_pandas_adjacency(KARATE).to_excel, startrow=2),
    "counts": lambda: b"34 78\n" + written(nx.write_edgelist, KARATE, data=False),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("writer", WRITERS)
def test_the_karate_club_however_it_is_saved(writer):
    network = read(WRITERS[writer]())
    assert network.nodes == tuple(map(str, range(34)))
    assert network.links(0).edges().tolist() == sorted(map(sorted, KARATE.edges))


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("symmetry", ["general", "symmetric"])
def test_matrix_market(dense, symmetry):
    matrix = nx.to_numpy_array(KARATE) if dense else nx.to_scipy_sparse_array(KARATE)
    scipy.io.mmwrite(file := io.BytesIO(), matrix, symmetry=symmetry)
    network = read(file.getvalue())
    assert network.nodes == tuple(map(str, range(1, 35)))
    assert network.links(0).edges().tolist() == sorted(map(sorted, KARATE.edges))


NAMED = [
    '"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n"3" "b" "d"',
    "from\tto\tweight\n4\ta\tb\t1\n7\tb\tc\t2\n2\tb\td\t1\n9\ta\td\t0",
    '"","V1","V2"\n"1","a","b"\n"2","b","c"\n"3","b","d"',
    '"V1" "V2"\n"1" "a" "b"\n"2" "b" "c"\n"3" "b" "d"',
    '"","Var1","Var2","Freq"\n"1","a","b",1\n"2","b","c",1\n"3","b","d",1\n"4","a","c",0',
    "from,to,weight\na,b,1\nb,c,2\na,c,0\nb,d,0.5\nd,e,0.0\nc,d,NA",
    "from,to\na,b,1\nb,c,2\na,c,0\nb,d,1",
    "a;b;1\nb;c;0,5\na;c;0\nb;d;1",
    "# to,note,from\nb,x,a\nc,y,b\nd,z,b",
    "a,b\nb,a,c,d",
    "a,b,NA,NA\nb,a,c,d\nc,b,NA,NA\ne,NA,NA,NA",
    "Class 3\nid,name,Friend 1,Friend 2,age\n1,a,b,,9\n2,b,c,d,9\n3,c,,b,8",
    "from,to\na,b\nb,c\nc,NA\nb,d\nNA,NA\ne,NA",
    "0,1\na,b\nb,c\nb,d",
    "#,from,to\n1,a,b\n2,b,c\n3,b,d",
    "% friends, 2020\n# from\tthe survey\na b\n% more, later\nb  c # close, too\nb d",
    "#friends, class 3, 2020\na b\nb c\nb d",
    "a b {}\nb c {'weight': np.float64(2.0), 'colour': '#fff'}\nb d {}\na c {'weight': 0}",
    "Source,Target,Type,Id,Label,Weight\na,b,Undirected,0,,1\nb,c,Directed,1,,1\nb,d,Directed,2,,1",
    ";a;b;c;d\na;0;1;0;0\nb;1;0;1;1\nc;0;1;0;0\nd;0;1;0;0",
    "Who likes whom\nID,d,c,b,a\na,,,1,-\nb,x,1,-,\nc,,-,,\nd,-,,,",
    '"a" "b" "c" "d"\n"a" NA 1 0 0\n"b" 0 NA 1 1\n"c" 0 0 NA 0\n"d" 0 0 0 NA',
    "a,b,c,d\n0,1,0,0\n1,0,1,1\n0,1,0,0\n0,1,0,0",
    '% a note\n*Vertices 4\n1 "a"\n2 "b"\n3 "c"\n4 "d"\n*Arcs :1 "likes"\n1 2\n*Edgeslist\n2 3 4',
    '*Vertices 4\n1 "a"\n2 "b"\n3 "c"\n4 "d"\n*Matrix\n0 1 0 0\n0 0 1.5 1\n0 0 0 0\n0 0 0 0',
    'Creator "igraph"\nVersion 1\ngraph\n[\n'
    + "".join(f'node [ id {at} name "{name}" ]\n' for at, name in enumerate("abcd"))
    + "".join(f"edge [ source 1 target {at} ]\n" for at in (0, 2, 3, 3))
    + "edge [ source 0 target 2 value 0 ] ]",
    '<gexf xmlns="http://gexf.net/1.3" version="1.3"><graph defaultedgetype="directed"><nodes>'
    + "".join(f'<node id="{at}" label="{name}"/>' for at, name in enumerate("abcd"))
    + "</nodes><edges>"
    + "".join(f'<edge id="{at}" source="1" target="{at}"/>' for at in (0, 2, 3))
    + "</edges></graph></gexf>",
]
NUMBERED = [
    '"from" "to"\n"1" 1 2\n"2" 2 3\n"3" 2 4',
    '"from" "to"\n"4" 1 2\n"2" 2 3\n"3" 2 4',
    "1,2\n2,1,3,4",
    "friend1,friend2,id\n2,,1\n3,4,2",
    "ID,V1,V2,V3,V4\n1,0,2,0,0\n2,2,0,1,1\n3,0,1,0,0\n4,0,1,0,0",
    "4 4 3\n1 2\n2 3\n2 4",
    "4 6\n1 2\n2 1\n2 3\n3 2\n2 4\n4 2",
    "% sym unweighted\n% 3 4 4\n1 2 \n2\t3\n2 4",
    "% asym posweighted\n1 2 3\t1200\n3 2 1\t1300\n4 2 1\t1400",
    "# Directed graph: x.txt\n# Nodes: 4, Edges: 3\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n2\t4",
    "%MatrixMarket matrix coordinate pattern symmetric \n% a note\n4 4 3\n2 1\n3 2\n4 2",
    "*Vertices 4\n*Arcs\n*Edges\n1 2\n2 3\n2 4 2.5\n1 4 0",
    '"","X1","X2","X3","X4"\n"1",0,1,0,0\n"2",1,0,1,1\n"3",0,1,0,0\n"4",0,1,0,0',
    "1 2 1\n2 3 1\n4 2 1",
]


@pytest.mark.parametrize("content", NAMED + NUMBERED)
def test_each_layout_gives_the_same_star(content):
    assert links_of(read(content)) == ("a-b b-c b-d" if content in NAMED else "1-2 2-3 2-4")


@pytest.mark.parametrize(
    ("content", "links"),
    [
        ("0 1\n1 2", "0-1 1-2"),
        ("0,1\n1,2\n2,0", "0-1 0-2 1-2"),
        ("node1,node2\nnode2,node3", "node1-node2 node2-node3"),
        ("#a,#b\n#b,c", "#a-#b #b-c"),
        ("C,C++\nC++,C#\nC,.\n.,...", ".-... .-C C#-C++ C-C++"),
        ("Na,Nan\nNan,None", "Na-Nan Nan-None"),
        ("a,b,c\nb,c,a\nc,a,b", "a-b a-c b-c"),
        ("id,person1,person2,from,to\n1,x,y,a,b", "a-b"),
    ],
)
def test_what_only_looks_special_is_data(content, links):
    assert links_of(read(content)) == links


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0,1\n1,2\n2,3\n3,1", "Row 1 could be pandas' header or an edge"),
        ("4 3\n1 2\n2 3\n1 4", "Row 1 could be an edge, or count the nodes"),
        ("1,2,3\n2,3,4\n3,4,1\n4,1,2", "Row 1: the cells after the second could be nodes"),
        ("a,b,friend\nb,c,friend", "Row 1: the cells after the second could be nodes"),
        ("id,person1,person2\n1,2,3\n2,3,1\n3,4,1\n4,4,2", "Row 1"),
        ("0,1,0\n1,0,1\n1,1,0\n0,0,1", "4 x 3"),
        ("0,a,b\n1,b,c", "Row 1: the cells after the second"),
        ("from,to\na,b\nb,a,c,d", "Row 3 has more cells than the header"),
        ('from,to\na,b\nb,c\nc,"a, b"', "'a, b' names several nodes"),
        (",x,y\na,1,0\nb,0,1", "same labels on its rows and its columns"),
        (",a,b\na,0,often\nb,1,0", "Row 2: 'often' is not a number"),
        ("% bip unweighted\n1 1\n1 2", "bipartite"),
        ("Ann Lee Bob {}\nBob Cy {}", "Row 1 needs the two nodes.*delimiter"),
        ("from,to,weight\na,b,0", "no edges"),
        ("*Vertices 2\n*Edges\n1 3", "'3', which is not among"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 3", "2 x 3"),
        ('{"nodes": [], "links": []}', "JSON"),
        ("DL n=2\nformat=edgelist1\ndata:\n1 2", "UCINET"),
        ("digraph G {}", "DOT"),
        ("nodedef>name VARCHAR\na", "GDF"),
        ("graph [ node [", "not readable GML"),
        (b"\x1f\x8b\x08", "not readable gzip"),
        (b"\xd0\xcf\x11\xe0", "Save it as plain .xlsx"),
    ],
)
def test_what_has_no_single_reading_is_refused(content, message):
    with pytest.raises(InputError, match=f"net: .*{message}"):
        read(content)


def test_nodes_and_edges_keep_the_order_that_seeds_depend_on():
    pairs = ["db", "ca", "ad", "bd", "cc", "bc"]
    network = read("\n".join(map(",".join, pairs)), "network.csv")
    assert (network.nodes, network) == (tuple("dbca"), Network.from_graph(nx.Graph(pairs)))
    assert network.edges == ((0, 1), (0, 3), (1, 2), (2, 3), (2, 2))
    assert read("2,0\n2,1").nodes == ("0", "1", "2")
    assert read("3,1\n3,2").nodes == ("3", "1", "2")


SURVEY = "from,to,weight,when\na,b,2,x\nb,a,1,x\nb,c,1,x\nb,c,1,y\nc,c,1,x\nc,d,0,x\nd,NA,1,x"


def test_it_says_what_was_read():
    unused = (
        "Not used: 1 row with NA; 1 column ('when'); weights; 1 tie of weight 0; 1 self-loop; "
        "1 repeated tie; "
    )
    assert read(SURVEY).describe() == (
        "3 agents and 2 links, from an edge list, linking two where either names the other. "
        f"{unused}1 node left with no link ('d'). {WEIGHTS_NOTE}"
    )
    assert read(SURVEY, mutual="both").describe() == (
        "2 agents and 1 link, from an edge list, linking two where both name each other. "
        f"{unused}1 one-way tie; 2 nodes left with no link ('c', 'd'). {WEIGHTS_NOTE}"
    )


@pytest.mark.parametrize(
    "content",
    [
        "a,b,c\nb,a,c\nc,b",
        ",a,b,c\na,0,1,1\nb,1,0,1\nc,0,1,0",
        "Source,Target,Type\na,b,Undirected\nb,c,Directed\nc,b,Directed\na,c,Directed",
        "*Vertices 3\n1 a\n2 b\n3 c\n*Edges\n1 2\n*Arcs\n2 3\n3 2\n1 3",
        "% sym unweighted\na b\nb c",
        written(nx.write_graphml, nx.DiGraph(["ab", "ba", "bc", "cb", "ac"])),
        written(nx.write_graphml, nx.path_graph("abc")),
    ],
)
def test_mutual_ties(content):
    assert links_of(read(content, mutual="both")) == "a-b b-c"


def test_mutual_in_a_sweep_file_and_in_the_app(tmp_path):
    (tmp_path / "ties").write_text(SURVEY)
    (tmp_path / "s.toml").write_text('[settings]\nspace = { file = "ties", mutual = "both" }')
    assert links_of(Sweep.from_file(tmp_path / "s.toml").settings["space"]) == "a-b"
    assert with_files({"neighbors": "ties"}, tmp_path) == {"neighbors": tmp_path / "ties"}
    upload = {"name": "ties.csv", "file": base64.b64encode(SURVEY.encode()).decode()}
    answer = Session().answer({"do": "network", "value": {"mutual": "both"}, **upload})
    assert answer["notice"] == f"ties.csv: {read(SURVEY, mutual='both').describe()}"


@pytest.mark.parametrize(
    ("setting", "option", "message"),
    [
        ("space", {"interpolate": True}, "interpolate applies to a game file"),
        ("game", {"mutual": "both"}, "mutual applies to a network file"),
        ("neighbors", {"mutual": "all"}, "Choose from: either, both"),
        ("space", {"mutual": "both"}, "No two nodes name each other"),
    ],
)
def test_options_that_cannot_apply(tmp_path, setting, option, message):
    (tmp_path / "ties").write_text("a,b\nb,c")
    with pytest.raises(InputError, match=message):
        with_files({setting: {"file": "ties", **option}}, tmp_path)


def test_the_sheet_with_the_ties_is_read():
    with pd.ExcelWriter(file := io.BytesIO(), "openpyxl") as book:
        pd.DataFrame({"Id": [1, 2], "Label": ["a", "b"]}).to_excel(book, sheet_name="nodes")
        pd.DataFrame({"from": [1.0], "to": [2]}).to_excel(book, sheet_name="ties", startrow=3)
    network = read(file.getvalue())
    assert links_of(network) == "1-2" and "1 other sheet ('nodes')" in network.describe()


def _large_workbook():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(10**7))
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gzip.compress(bytes(10**7)), "Unpacked, this is larger than the limit"),
        (lambda: gzip.compress(b"a,b\n" * 10**6), "Reading 1,000,000 rows would need"),
        (_large_workbook, "Unpacked, this is larger than the limit"),
        (lambda: "*Vertices 1000000000\n*Edges\n1 2", "22,500 agents"),
        (lambda: f"%%MatrixMarket matrix array real general\n{10**9} {10**9}\n1", "22,500 agents"),
        (lambda: f"%%MatrixMarket matrix coordinate real general\n9 9 {10**12}\n", "header claims"),
    ],
)
def test_size_is_checked_first(make, message):
    with limits.limited_to(TAB_LIMITS), pytest.raises(InputError, match=message):
        read(make())


@pytest.mark.parametrize("content", NAMED + NUMBERED, ids=range(len(NAMED + NUMBERED)))
@given(st.data())
def test_a_damaged_file_is_read_or_refused(content, data):
    at, cut = data.draw(st.integers(0, len(content))), data.draw(st.integers(0, 30))
    damaged = content[:at] + data.draw(st.text(',;\n"#%* 019.-', max_size=3)) + content[at + cut :]
    with suppress(InputError):
        network = read(damaged)
        assert network.describe().startswith(f"{len(network.nodes)} agent")


@pytest.mark.parametrize(
    ("content", "links"),
    [
        ('"V1" "V2" "V3"\n"1" 10 20 1\n"2" 20 30 1\n"3" 30 40 1', "10-20 20-30 30-40"),
        ('"","V1","V2","V3"\n"1",1,2,1\n"2",2,3,1\n"3",3,4,1', "1-2 2-3 3-4"),
        ('"V1" "V2"\n"1" 10 20\n"2" 20 30', "10-20 20-30"),
        ('"V1" "V2" "V3"\n"1" 0 2 0\n"2" 2 0 1\n"3" 0 1 0', "1-2 2-3"),
        ("Name,First choice,Second choice\nA,B,C\nB,C,\nC,A,B", "A-B A-C B-C"),
        ("Name,1st choice,2nd choice\nA,B,C\nB,C,", "A-B A-C B-C"),
        ("name,friend1\nAnn,Bob\nBob,Cy\nCy,", "Ann-Bob Bob-Cy"),
        ("id,friend1,friend2\n1,0,-99\n0,2,", "0-1 0-2"),
        ("from,to,tie\na,b,TRUE\nb,c,FALSE\nb,d,yes\na,d,no", "a-b b-d"),
    ],
)
def test_small_tables_from_r_and_from_surveys(content, links):
    assert links_of(read(content)) == links


@pytest.mark.parametrize("nobody", ["-", ".", "none", "None", "-99", "0"])
def test_placeholders_in_nomination_lists_are_reported_and_are_no_agents(nobody):
    network = read(f"name,friend1,friend2\nAnn,Bob,{nobody}\nBob,Cy,Ann")
    assert links_of(network) == "Ann-Bob Bob-Cy"
    assert f"1 placeholder for nobody ('{nobody}')" in network.describe()


@pytest.mark.parametrize(
    "content",
    ["from,to,friend\na,b,TRUE\nb,c,FALSE", '"from" "to" "friend"\n"1" a b yes\n"2" b c no'],
)
def test_a_lone_column_of_answers_is_refused(content):
    with pytest.raises(InputError, match=r"'friend' could say.*'tie'.*remove it"):
        read(content)
