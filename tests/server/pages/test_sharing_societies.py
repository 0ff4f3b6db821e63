"""Societies on the Compare page, in links and downloads, and after a restart of the server."""

import io

import pandas as pd
import pytest
from helpers import memory_of
from sessions import (
    ask,
    downloaded,
    model_in,
    reopened,
    restarted,
)

from dilemmas.cli.loading import load_files
from dilemmas.model import DilemmaSettings, InputError
from dilemmas.model.loaded import LOADED
from dilemmas.server.forms import links
from dilemmas.server.sessions.session import Session

OWN = """
from dilemmas.model.society.rewiring import Rewiring
from dilemmas.agents import Method, Parameter

class Kind(Method):
    def choose(self, now):
        return 0

class Fickle(Rewiring):
    rate = Parameter(0.1)

    def drop(self, now):
        return now.partner(0) if now.partners and now.draw(0) < self.rate else -1
"""
BOTH = {"method": {"always-C": 0.5, "always-D": 0.5}, "seed": 5}
SOCIETIES = {
    "moving": {
        "space": "lattice:8x8,density=0.4",
        "movement": "walk-away:radius=2",
        "selection": "fermi:every=5,mutation=0.1",
    },
    "matched": {"space": "matching:21,every=2", "matching": "assortative"},
    "own": {"space": "ring:20", "rewiring": "Fickle:rate=0.3"},
}


@pytest.fixture(autouse=True)
def loaded(tmp_path, monkeypatch):
    """As with --load-methods own.py."""
    before = dict(LOADED)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.py").write_text(OWN)
    load_files([tmp_path / "own.py"])
    yield
    LOADED.clear()
    LOADED.update(before)


def opened(name):
    settings, session = DilemmaSettings.of(BOTH | SOCIETIES[name]), Session()
    ask(session, "link", value=links.fragment_of(settings))
    assert model_in(session).world.given == settings
    return session


@pytest.fixture(params=SOCIETIES)
def session(request, loaded, uncompiled):
    """A tab that was opened from a link, and changed on the way."""
    session = opened(request.param)
    ask(session, "go", value=15)
    ask(session, "intervene", "method", "always-D")
    if request.param == "own":
        session.page().run.intervene("links", [[i, i + 1] for i in range(15)], None)
    if request.param == "moving":
        ask(session, "paint", "always-C", list(range(12)))
    ask(session, "go", value=40)
    return session


def state_of(model):
    return memory_of(model), model.links.tolist(), [agent.method for agent in model.players]


def run_as_a_script(code):
    """In a Python that has not loaded the user's file."""
    del LOADED["Fickle"], LOADED["Kind"]
    names = {"__name__": "__main__"}
    exec(code.replace("OWN_FILES = []", "OWN_FILES = ['own.py']"), names)
    return names


def test_the_python_lines_write_the_downloaded_tables(session, tmp_path):
    files = [downloaded(session, kind) for kind in ("csv", "agents")]
    names = run_as_a_script(ask(session, "download", "python")["code"])
    assert state_of(names["model"]) == state_of(model_in(session))
    assert all((tmp_path / name).read_bytes() == data for name, data in files)


@pytest.mark.usefixtures("uncompiled")
def test_the_python_lines_know_of_a_users_method_that_was_only_painted():
    session = opened("moving")
    ask(session, "go", value=3)
    ask(session, "paint", "Kind", [1, 2])
    code = ask(session, "download", "python")["code"]
    assert state_of(run_as_a_script(code)["model"]) == state_of(model_in(session))


def test_those_who_sit_out_have_blank_cells(session):
    means, agents = (pd.read_csv(io.BytesIO(downloaded(session, k)[1])) for k in ("csv", "agents"))
    assert len(agents) == 40 * len(model_in(session).players) and means.sitting_out.max() > 0
    for name in ("action", "reward"):
        blank = agents[name].isna().groupby(agents.cycle).mean()
        assert blank.tolist() == pytest.approx(means.sitting_out.tolist())


def test_a_society_outlives_the_server(session):
    saved = reopened(session)
    for tab in (session, restarted(session), saved, restarted(saved)):
        ask(tab, "go", value=55)
        assert state_of(model_in(tab)) == state_of(model_in(session))


@pytest.mark.usefixtures("uncompiled")
def test_the_figure_has_the_methods_shares():
    session = opened("moving")
    ask(session, "go", value=20)
    assert "Share of each method" in downloaded(session, "svg")[1].decode()


@pytest.mark.usefixtures("uncompiled")
def test_a_link_names_the_rule_that_a_server_lacks():
    link = links.fragment_of(model_in(opened("own")).world.given)
    del LOADED["Fickle"]
    with pytest.raises(InputError, match=r"cannot be opened.*rewiring.*Fickle"):
        links.settings_in(link)


def compared(session):
    return [run.model for run in session.page("compare").runs.values()]


@pytest.mark.usefixtures("uncompiled")
def test_compare_sets_a_society_against_one_without_its_rule():
    session = opened("own")
    ask(session, "page", "compare")
    answer = ask(session, "go", value=30)
    rewired, fixed = compared(session)
    assert fixed.settings.rules() == {} and fixed.settings.observe == rewired.settings.observe
    assert rewired.links.tolist() != fixed.links.tolist()
    (difference,) = answer["scene"]["differences"]
    assert difference["values"] == ["Fickle (rate 0.3)", "Nobody changes partners"]
    assert answer["scene"]["charted"][2]["name"] == "sitting_out"
    assert [*map(state_of, compared(restarted(session)))] == [*map(state_of, (rewired, fixed))]


@pytest.mark.usefixtures("uncompiled")
def test_compare_leaves_the_colouring_by_mode_when_no_side_has_modes():
    session = Session()
    assert ask(session, "page", "compare")["frame"]["colour"] == "mode"
    assert ask(session, "set", "A", {"method": "NM"})["frame"]["colour"] == "action"
    ask(session, "colour", "mode")
    assert ask(session, "set", "A", {"method": "always-C"})["frame"]["colour"] == "action"


def test_compare_repeats_societies():
    session = opened("moving")
    ask(session, "page", "compare")
    ask(session, "same")
    ask(session, "set", "B", {"movement": "walk-away:radius=1"})
    ask(session, "chart", "share_always-C", 0)
    ask(session, "chart", "sitting_out", 1)
    sides = ask(session, "repeat")["scene"]["repeats"]["sides"]
    name, data = downloaded(session, "repeats")
    trials = pd.read_csv(io.BytesIO(data)).groupby("side")
    for column in ("share_always-C", "sitting_out"):
        shown = [side[column]["end"][0] for side in sides]
        assert shown == pytest.approx(trials[column].mean().tolist())
