"""Whatever comes in gives a result or an InputError."""

import io
import json
import os
import socket
import zipfile
from contextlib import suppress

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, model_rows, ran, stepped
from hypothesis import given, settings
from hypothesis import strategies as st

from dilemmas.experiments import Sweep
from dilemmas.model import MODELS, DilemmaModel, Game, InputError, Network, limits
from dilemmas.model.saves import saving
from dilemmas.server.forms import links
from dilemmas.server.lessons.lesson import Lesson
from dilemmas.server.sessions.session import TAB_LIMITS, Session

fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 150)))
WORDS = [
    "AR",
    "nan",
    "1e999",
    "",
    "0:2",
    "lattice:3x3",
    "ring:5",
    "AR=0.5,NM=0.5",
    "C",
    "D",
    "kind",
]
anything = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 9)
    | st.integers()
    | st.floats()
    | st.sampled_from(WORDS)
    | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=3)
    ),
    max_leaves=6,
)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("game", "prisoner", "Did you mean 'prisoners-dilemma'"),
        ("method", "XY", "Unknown method 'XY'"),
        ("alpha", 0, "alpha should be greater than 0, not 0."),
        ("alpha", 1.5, "alpha should be less than or equal to 1, not 1.5."),
        ("alpha", float("nan"), "alpha should be a finite number, not nan."),
        ("gamma", 1, "gamma should be less than 1, not 1."),
        ("temperature", -1, "temperature should be greater than 0, not -1."),
        ("size", 1, "from 2 to"),
        ("seed", -1, "seed should be greater than or equal to 0"),
    ],
)
def test_one_message_in_python_the_command_line_and_the_app(name, value, message, cli):
    with pytest.raises(InputError, match=message) as raised:
        DilemmaModel(**{name: value})
    status, _, errors = cli("run", f"--{name}", value)
    assert (status, errors) == (2, f"Error: {raised.value}\n")
    error = Session().answer({"do": "set", "value": {name: str(value)}})["error"]
    assert error["field"] == name and message in error["text"]


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(InputError, match="Q-tables would need .*observe='count'"):
        DilemmaModel(size=40, observe="joint")
    with pytest.raises(InputError, match="Recording .* would need"):
        DilemmaModel().run(10**11, every=1)


@pytest.mark.parametrize("method", ["AR", "adaptive"])
def test_extremes_stay_finite(method):
    game = Game.from_table([1e100, -1e100], [-1e100, 1e100], interpolate=True)
    model = DilemmaModel(
        game=game, method=method, space="ring:5", temperature=1e-12, gamma=0.999999
    )
    stepped(ran(model, 2000), 20)
    assert np.isfinite([(agent.q_act, agent.q_recog) for agent in model.players]).all()
    assert np.isfinite(model_rows(model).reward_sd).all()


def test_commands(cli, tmp_path):
    assert "Class: selection" in cli("classify", "Coordination")[1]
    assert "Class: competition" in cli("classify", ROOT / "examples/game.csv")[1]
    assert cli("run", "--seed", 1, "--cycles", 200, "--save", "a")[0] == 0
    assert "already exists" in cli("run", "--save", "a")[2]
    assert cli("run", "--load", "a", "--cycles", 100, "--window", 50, "--out", "out")[0] == 0
    expected = ran(ran(DilemmaModel(rng=1), 250), 50).summary(50)["reward"]
    assert pd.read_csv("out/summary.csv").reward[0] == pytest.approx(expected)
    assert "other files" in cli("run", "--out", "out")[2]
    assert "Cannot read" in cli("run", "--load", "gone")[2]


def test_a_busy_port(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = cli("serve", "--no-open", "--port", taken.getsockname()[1])
    assert status == 2 and "Cannot listen on 127.0.0.1, port" in errors


@st.composite
def mutated(draw, sample):
    data = bytearray(sample)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        tokens = st.sampled_from([*(bytes([c]) for c in b',;\n"=[]{}-.0 %&'), b"9" * 30, b"nan"])
        data[at : at + draw(st.integers(0, 6))] = draw(tokens | st.binary(max_size=3))
    return bytes(data)


def _graphml():
    return "\n".join(nx.generate_graphml(nx.path_graph(3))).encode()


def _sweep(data, folder):
    (folder / "s.toml").write_bytes(data)
    return Sweep.from_file(folder / "s.toml").describe()


LINK = links.fragment_of(
    DilemmaModel(space="ring:5", method="AR=0.4,NM=0.6", place={1: "RD"}).settings
)
READERS = {
    "game": (
        (ROOT / "examples/game.csv").read_bytes(),
        lambda d, _: Game.from_bytes(d, "g.csv").analyze(),
    ),
    "game in rows": (b"x,0,1\nC,3,0\nD,5,1", lambda d, _: Game.from_bytes(d, "g.csv").analyze()),
    "toml game": (b"C = [3, 0]\nD = [5, 1]", lambda d, _: Game.from_bytes(d, "g.toml").analyze()),
    "edges": (b"a,b\nb,c\n", lambda d, _: DilemmaModel(space=Network.from_bytes(d, "n.csv"))),
    "graphml": (_graphml(), lambda d, _: DilemmaModel(space=Network.from_bytes(d, "n.graphml"))),
    "sweep": ((ROOT / "examples/sweep.toml").read_bytes(), _sweep),
    "lesson": (
        (ROOT / "server/lessons/built_in/6-memory.toml").read_bytes(),
        lambda d, _: Lesson.from_bytes(d, "l").preset(),
    ),
    "link": (LINK.encode(), lambda d, _: DilemmaModel(links.settings_in(d.decode("latin-1")))),
}


@pytest.mark.parametrize("reader", READERS)
@fuzz
@given(st.data())
def test_fuzzed_files(tmp_path_factory, reader, data):
    (sample, read), folder = READERS[reader], tmp_path_factory.getbasetemp()
    with limits.limited_to(TAB_LIMITS):
        assert read(sample, folder)
        with suppress(InputError):
            assert read(data.draw(mutated(sample)), folder)


@pytest.mark.parametrize("kind", MODELS)
@fuzz
@given(st.data())
def test_fuzzed_saved_runs_are_refused_or_playable(kind, data):
    """Members are changed inside a valid zip, since its checksums would catch anything else."""
    source, file = zipfile.ZipFile(ROOT / f"tests/fixtures/{kind}-v1.dilemmas"), io.BytesIO()
    members = {name: source.read(name) for name in source.namelist()}
    name = data.draw(st.sampled_from(sorted(members)))
    if name == "header.json":
        header = part = json.loads(members[name])
        key = data.draw(st.sampled_from(sorted(header)))
        if isinstance(header[key], dict) and header[key]:
            part, key = header[key], data.draw(st.sampled_from(sorted(header[key])))
        part[key] = data.draw(anything)
        members[name] = json.dumps(header)
    else:
        at, noise = (
            data.draw(st.integers(0, len(members[name]) - 2)),
            data.draw(st.binary(min_size=2, max_size=2)),
        )
        members[name] = members[name][:at] + noise + members[name][at + 2 :]
    with zipfile.ZipFile(file, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    with limits.limited_to(TAB_LIMITS), suppress(InputError):
        session = Session(saving.read(file, list(MODELS.values())))
        for request in ({"do": "look"}, {"do": "step"}, {"do": "download", "name": "python"}):
            assert_clear(session.answer(request))


def assert_clear(answer):
    json.dumps(answer, allow_nan=False)
    assert "Error:" not in answer.get("error", {}).get("text", "")


@pytest.mark.parametrize("kind", MODELS)
@fuzz
@given(st.data())
def test_fuzzed_settings(kind, data):
    names = st.sampled_from(list(MODELS[kind]._settings_type.model_fields))
    with limits.limited_to(TAB_LIMITS), suppress(InputError):
        assert (
            ran(MODELS[kind](**data.draw(st.dictionaries(names, anything, max_size=2))), 3).cycle
            == 3
        )


COMMANDS = """set reset play step go select rows colour intervene seat move page link load
    lesson case edit players use pick network copy"""
NAMES = """force method q_act q game partners neighbors alpha back fresh dilemma bargaining
    compare tournament games lessons B"""
requests = st.fixed_dictionaries(
    {
        "do": st.sampled_from(COMMANDS.split()),
        "name": st.sampled_from(NAMES.split()),
        "value": anything,
    }
)


@fuzz
@given(
    st.sampled_from(["dilemma", "bargaining", "compare", "games"]), st.lists(requests, max_size=6)
)
def test_fuzzed_requests_from_a_browser(page, sequence):
    session = Session()
    for request in [{"do": "page", "name": page}, *sequence]:
        assert_clear(session.answer(request))
