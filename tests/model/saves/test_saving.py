import io
import json
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from cases import CASES
from helpers import ROOT, agent_rows, memory_of, model_rows, ran, stepped
from own_agents import Contrary, Envious, averaging

from dilemmas import Method
from dilemmas.agents import Learner
from dilemmas.model import Collector, DilemmaModel, InputError, load
from dilemmas.model.dilemma import CROWD
from dilemmas.model.saves import saving

OWN = [Envious, Contrary, averaging]
FIXTURES = ROOT / "tests/fixtures"


def assert_same(model, other):
    assert memory_of(model) == memory_of(other)
    assert model.interventions == other.interventions
    pd.testing.assert_frame_equal(model_rows(model), model_rows(other), check_exact=True)
    pd.testing.assert_frame_equal(agent_rows(model), agent_rows(other), check_exact=True)


def eventful():
    model = DilemmaModel(
        space=nx.cycle_graph("abcde"), game=lambda a, d, k: a - d / k, noise=0.1, rng=1
    )
    ran(model, 20).players[0].method = "adaptive"
    model.players[1].neighbors = [3]
    ran(model, 20).game = "snowdrift:cost=1"
    with pytest.warns(UserWarning, match="reset"):
        model.players[2].partners = [0, 1, 3]
    model.players[4].force("D")
    return model


@pytest.mark.parametrize("make", [eventful, *(CASES[n] for n in list(CASES)[-5:])])
@pytest.mark.parametrize("cycles", [0, 30])
def test_a_loaded_model_continues_bit_for_bit(make, cycles, tmp_path):
    model = ran(make(), cycles)
    model.random.random(), model.rng.random()
    model.save(tmp_path / "保存 1.dilemmas")
    loaded = load(tmp_path / "保存 1.dilemmas", methods=OWN)
    assert_same(ran(model, 50), ran(loaded, 50))
    assert (model.random.random(), model.rng.random()) == (
        loaded.random.random(),
        loaded.rng.random(),
    )


@pytest.mark.parametrize("name", ["dilemma", "bargaining"])
def test_version_1_files_still_open_and_continue(name):
    """Each is 100 cycles of a run that can also be replayed from its settings and its log."""
    loaded = load(FIXTURES / f"{name}-v1.dilemmas")
    fresh = type(loaded)(loaded.settings)
    for entry in loaded.interventions:
        ran(fresh, entry["cycle"] - fresh.cycle).intervene(
            entry["what"], entry["value"], entry["agent"]
        )
    assert loaded.cycle == 100 and loaded.interventions
    assert_same(ran(ran(fresh, 100 - fresh.cycle), 100), ran(loaded, 100))


def test_users_own_state_is_kept_or_saving_is_refused(tmp_path):
    class Counter(Learner):
        seen = 0

        def choose(self):
            self.seen += 1
            return self.seen % 3 == 0

    model, path = DilemmaModel(method=Counter, rng=1), tmp_path / "run"
    model.datacollector = Collector(model, {"seen": lambda m: m.players[0].seen}, {"n": "seen"})
    model.note = {"by": [1, 2]}
    ran(model, 10).save(path)
    loaded = load(path, [Counter])
    assert_same(model, loaded)
    assert (loaded.note, loaded.players[3].seen) == ({"by": [1, 2]}, 10)
    with pytest.raises(InputError, match="method of your own, 'Counter'"):
        load(path)
    before, model.players[0].friends = path.read_bytes(), {1, 2}
    with pytest.raises(InputError, match="Cannot save Counter.friends"):
        model.save(path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def altered(name, content):
    """A saved run with one member replaced."""
    source, result = (
        zipfile.ZipFile(io.BytesIO(saving.to_bytes(ran(DilemmaModel(), 5)))),
        io.BytesIO(),
    )
    with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as archive:
        for member in source.namelist():
            archive.writestr(
                member, content(source.read(name)) if member == name else source.read(member)
            )
    return result


Q_ACT = "table.q_act.state.action.0.npy"


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return lambda _: file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "header.json",
            lambda old: json.dumps({**json.loads(old), "version": 99}),
            "newer Dilemmas",
        ),
        ("header.json", lambda old: old[:50], "damaged"),
        (
            "header.json",
            lambda old: old.replace(b'"model": {}', b'"model": {"world": 1}'),
            "damaged",
        ),
        ("partners.npy", npy(np.full(12, 99, "u4")), r"damaged \(links"),
        ("state.npy", npy(np.full(4, 16, "u4")), r"damaged \(states"),
        ("state.npy", npy(np.array([print] * 4)), "damaged"),
        (Q_ACT, lambda old: old.replace(b"(64, 2)", b"(9999999999,)"), "damaged"),
        (Q_ACT, lambda _: bytes(3_000_000), "would need"),
    ],
)
def test_bad_files_are_refused(name, content, message, monkeypatch):
    monkeypatch.setenv("DILEMMAS_MEMORY_GB", "0.002")
    with pytest.raises(InputError, match=message):
        saving.read(altered(name, content), [DilemmaModel])


def test_a_crowd_is_saved_and_opened_without_making_its_mesa_agents(tmp_path):
    model = DilemmaModel(space=f"ring:{CROWD}", rng=1)
    model.save(tmp_path / "run")
    opened = load(tmp_path / "run")
    assert "players" not in vars(model) | vars(opened)
    opened.favourite, opened.players[7].note = opened.players[5], "quiet"
    opened.save(tmp_path / "run")
    again = load(tmp_path / "run")
    assert again.favourite is again.players[5] and again.players[7].note == "quiet"


def test_a_users_method_is_never_swapped_for_a_newer_built_in_one_of_its_name(tmp_path):
    class Mine(Method):
        name = "tit-for-two-tats"

        def choose(self, now):
            return 1

    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    stepped(DilemmaModel(method=Mine), 1).save(theirs)
    stepped(DilemmaModel(method="tit-for-two-tats"), 1).save(ours)
    assert stepped(load(theirs, [Mine]), 1).summary()["cooperation"] == 0
    assert stepped(load(ours), 1).summary()["cooperation"] == 1
    with pytest.raises(InputError, match="a method of your own"):
        load(theirs)
    with pytest.raises(InputError, match="uses the built-in"):
        load(ours, [Mine])
