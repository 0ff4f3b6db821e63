"""Societies on the Watch page, checked against models played here."""

import networkx as nx
import numpy as np
import pytest
from helpers import in_python
from sessions import ask, model_in, reopened, restarted, unpacked, upload

from dilemmas.agents import Method, Parameter
from dilemmas.model import DilemmaModel, load
from dilemmas.model.loaded import LOADED
from dilemmas.model.plots import positions
from dilemmas.model.society.movement import STAY, Movement
from dilemmas.server.sessions.session import Session

RIVALS = {"always-C": 0.5, "always-D": 0.5}
MOVING = {
    "space": "lattice:8x8,density=0.4",
    "method": RIVALS,
    "selection": "fermi:mutation=0.2,every=2",
    "movement": "walk-away",
}
REWIRING = {"space": "ring:20", "method": RIVALS, "rewiring": "drop-defectors:rate=0.5"}
MATCHING = {"space": "matching:15", "method": RIVALS}
LINK = (
    "#v=2&model=dilemma&seed=1&space=lattice:8x8,density=0.4&method=always-C=0.5,always-D=0.5"
    "&selection=fermi:mutation=0.2,every=2&movement=walk-away"
)
PIXEL = """([x, y]) => {
    const canvas = document.querySelector('.stage canvas'), box = canvas.getBoundingClientRect();
    return [...canvas.getContext('2d').getImageData(x - box.x, y - box.y, 1, 1).data].slice(0, 3);
}"""
NOTE_GLIDES = """() => new MutationObserver(() => { window.glided = true; })
    .observe(document.querySelector('.stage'), {attributeFilter: ['data-gliding']})"""


@pytest.fixture
def app(uncompiled):
    return Session()


def legend_entries(picture):
    """Each agent's."""
    rows = unpacked(picture["rows"], f"<u{picture['row_bytes']}")
    return [picture["legend"][code] for code in unpacked(picture["table"]["codes"], "<u2")[rows]]


def test_every_rule_can_be_picked_after_any_other(app):
    ask(app, "set", value={"observe": "joint", "neighbors": "2"})
    form = ask(app, "look")["scene"]["setup"]["society"]
    picks = [(part["setting"], name) for part in form for name, _ in part["choices"] if name]
    assert len(picks) == 12
    for setting, name in [*picks, *picks[::-1]]:
        ask(app, "set", value={f"{setting}.pick": name})
        assert model_in(app).world.society.rules[setting].name == name
        assert ask(app, "step")["frame"]["cycle"] == 1


def test_a_notice_says_what_changed_to_suit_a_rule_or_a_space(app):
    def notice(**changes):
        return ask(app, "set", value=changes).get("notice")

    assert notice(**{"selection.pick": "best"}) == (
        "The methods are now 50% AR and 50% always-D, which always defects."
    )
    notice(space="lattice:6x6,neighborhood=moore")
    assert "a lattice of 6 × 6, 60% full" in notice(**{"movement.pick": "walk-away"})
    assert notice(**{"movement.radius": "2"}) is None
    notice(**{"selection.every": "1,000"})
    assert model_in(app).settings.selection.every == 1000
    assert notice(space="ring:20") == "To suit this space: no movement."
    assert model_in(app).settings.rules().keys() == {"selection"}


def test_a_rule_that_would_cost_a_loaded_network_is_refused(app):
    upload(app, "network", "four.csv", b"a,b\nb,c\nc,d\nd,a\n")
    ask(app, "go", value=3)
    answer = app.answer({"do": "set", "value": {"movement.pick": "walk-away"}})
    assert "use rewiring" in answer["error"]["text"] and answer["frame"]["cycle"] == 3


def test_a_loaded_rule_is_offered_with_its_parameters(app, monkeypatch):
    class Homebody(Movement):
        """Stays."""

        roots = Parameter(3, "Depth of its roots")

        def move(self, now):
            return STAY

    monkeypatch.setitem(LOADED, "Homebody", Homebody)
    ask(app, "set", value={"movement.pick": "Homebody"})
    form = ask(app, "set", value={"movement.roots": "5"})["scene"]["setup"]
    fields = {each["title"]: each["value"] for each in form["society"][2]["fields"]}
    assert fields["Depth of its roots"] == "5"
    assert "Homebody" not in [name for name, *_ in form["methods"]]


def test_plain_learners_show_their_moves_and_no_chart_of_modes(app):
    answer = ask(app, "set", value={"method": "NM"})
    assert answer["frame"]["stage"]["colouring"] == "action"
    assert "nr_share" not in [chart["name"] for chart in answer["scene"]["charted"]]


def test_the_picture_and_the_timeline_say_who_changed_and_who_sat_out(app):
    ask(app, "set", value=MOVING)
    model, past = in_python(0, **MOVING), []
    for _ in range(9):
        methods = [agent.method for agent in model.players]
        model.step()
        past.append((methods, [agent.sat_out for agent in model.players]))
    now = [agent.method for agent in model.players]
    changed, absent = [a != b for a, b in zip(past[7][0], now, strict=True)], past[-1][1]
    assert any(changed) and any(absent)
    ask(app, "go", value=9)
    entries = legend_entries(ask(app, "colour", "change")["frame"]["stage"])
    assert [(e[0], e[1] == "new") for e in entries] == list(zip(now, changed, strict=True))
    entries = legend_entries(ask(app, "colour", "action")["frame"]["stage"])
    assert [entry[0] == "out" for entry in entries] == absent
    entries = legend_entries(ask(app, "colour", "reward")["frame"]["stage"])
    assert [entry[2] == "#e8a0c8" for entry in entries] == absent  # pink, as no reward is
    for index, agent in enumerate(model.players):
        frame = ask(app, "select", value=index)["frame"]
        (line,) = frame["timeline"]["lines"]
        assert [[*RIVALS][label] for label in line["methods"][:9]] == [m[index] for m, _ in past]
        assert [code == -2 for code in line["codes"][:9]] == [out[index] for _, out in past]
        assert frame["agent"]["why"]["society"] == [*agent.explain().society]


@pytest.mark.parametrize("settings", [MOVING, REWIRING, MATCHING])
def test_going_back_rebuilding_and_opening_are_exact(app, settings):
    def seen(answer):
        return answer["frame"]["stage"], answer["frame"]["agent"], answer["frame"]["timeline"]

    ask(app, "set", value=settings)
    ask(app, "colour", "method")
    early = seen(ask(app, "go", value=4))
    ask(app, "go", value=6)
    ask(app, "paint", "grim", [1, 2, 3, 7])
    late = seen(ask(app, "go", value=12))
    model = in_python(6, **settings)
    for index in (1, 2, 3, 7):
        model.players[index].method = "grim"
    model.run(6)
    assert [str(a.explain()) for a in model_in(app).players] == [
        str(a.explain()) for a in model.players
    ]
    assert seen(ask(app, "go", value=4)) == early
    assert seen(ask(app, "go", value=12)) == late
    assert seen(ask(restarted(app), "look")) == late
    other = reopened(app)
    ask(other, "select", value=app.page().selected)
    ask(other, "colour", "method")
    assert seen(ask(other, "go", value=15))[:2] == seen(ask(app, "go", value=15))[:2]
    assert model_in(other).interventions == model_in(app).interventions


@pytest.mark.parametrize(
    ("method", "agents", "cause"),
    [("grimm", [1], "grim"), ("grim", [99], "no agent"), ("grim", "1", "a list of agents")],
)
def test_a_bad_stroke_changes_nothing(app, method, agents, cause):
    assert cause in app.answer({"do": "paint", "name": method, "value": agents})["error"]["text"]
    assert model_in(app).world.labels == ["AR"] and not app.page().run.changes


@pytest.mark.usefixtures("uncompiled")
def test_a_served_models_own_method_can_be_painted():
    class Stubborn(Method):
        plays = Parameter(0)

        def choose(self, now):
            return self.plays

    place = {"0,0": Stubborn(plays=1)}
    served = Session(DilemmaModel(space="lattice:4x4", method="always-C", place=place))
    ask(served, "paint", ask(served, "look")["scene"]["paints"][1][0], [5, 6])
    ask(served, "step")
    assert [agent.index for agent in model_in(served).players if agent.action] == [0, 5, 6]


@pytest.mark.parametrize("settings", [MOVING, MATCHING])
def test_a_seats_score_counts_only_the_games_played(app, settings):
    ask(app, "set", value=settings)
    ask(app, "seat", "present")
    model, you, games = in_python(0, **settings), app.page().seat["agent"], []
    agent = model.players[you]
    for _ in range(40):
        seat, before = ask(app, "move", value=1)["frame"]["seat"], list(agent.partners)
        agent.force("D")
        model.step()
        assert model_in(app).players[you].forced is None
        others = before if settings is MOVING else agent.partners
        games += [] if agent.sat_out else [np.mean([other.reward for other in others])]
    assert 0 < seat["moves"] == len(games) < 40
    assert seat["theirs"] == pytest.approx(sum(games))


def test_partners_are_drawn_side_by_side_and_loners_crush_nobody():
    model = in_python(3, **MATCHING)
    points = positions.points(model.world)
    gaps = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(15)
    assert all(gaps[a].argmin() == b for a, b in model.links)
    graph = nx.karate_club_graph()
    graph.add_nodes_from(range(34, 40))
    points = positions.points(DilemmaModel(space=graph).world)
    assert np.ptp(points[:34], axis=0).max() > 0.6


def centre_of(tab, cell, shift=0):
    """On the screen, of a cell of the 8 x 8 lattice."""
    box, (x, y) = tab.page.locator(".stage canvas").first.bounding_box(), divmod(int(cell), 8)
    side = min(box["width"], box["height"]) / 8
    return (
        box["x"] + box["width"] / 2 + (x - 3.5 + shift) * side,
        box["y"] + box["height"] / 2 + (3.5 - y + shift) * side,
    )


def saved_from(tab, folder):
    (path := folder / "run.dilemmas").write_bytes(tab.download("Save the whole"))
    return load(path)


def test_agents_glide_to_their_cells_and_are_found_there(open_tab):
    tab, model = open_tab(LINK), in_python(5, **MOVING)
    tab.settle()
    tab.page.emulate_media(reduced_motion="reduce")
    tab.page.evaluate(NOTE_GLIDES)
    tab.go(4)
    assert not tab.page.evaluate("window.glided")
    tab.page.emulate_media(reduced_motion="no-preference")
    tab.page.wait_for_timeout(100)
    tab.click("Step")
    tab.page.wait_for_function("window.glided && !document.querySelector('[data-gliding]')")
    colours = {
        "always-C": [0x33, 0x22, 0x88],
        "always-D": [0xDD, 0xCC, 0x77],
        None: [247, 248, 250],
    }
    method_at = {int(model.world.cells[agent.index]): agent.method for agent in model.players}
    drawn = [tab.page.evaluate(PIXEL, centre_of(tab, cell, 0.45)) for cell in range(64)]
    assert sum(drawn[cell] == colours[method_at.get(cell)] for cell in range(64)) >= 63  # a ring
    cells = model.world.cells.tolist()
    below = next(cell for cell in cells if cell + 1 in cells and cell % 8 < 7)
    tab.page.mouse.click(*centre_of(tab, below))
    tab.settle()
    agent = model.players[cells.index(below)]
    assert tab.text(".inspector h2") == f"Agent {agent.name} {agent.method}"
    assert tab.texts(".inspector .story") == list(agent.explain().society)
    tab.page.keyboard.press("ArrowUp")
    tab.settle()
    assert tab.text(".inspector h2").split()[1] == str(cells.index(below + 1) + 1)
    assert tab.texts("[aria-label='Shares of the methods'] .names-of-lines li") == [*RIVALS]


def test_a_stroke_paints_the_agents_under_it(open_tab, tmp_path):
    tab, cells = open_tab(LINK), in_python(0, **MOVING).world.cells
    tab.settle()
    tab.choose("Paint", "always-D")
    tab.page.mouse.move(*centre_of(tab, 3))
    tab.page.mouse.down()
    tab.page.mouse.move(*centre_of(tab, 59))
    tab.page.mouse.up()
    tab.settle()
    selected = int(tab.text(".inspector h2").split()[1]) - 1
    tab.page.locator(".stage canvas").first.press("Enter")
    tab.settle()
    touch = tab.page.context.new_cdp_session(tab.page)
    for start, end in (([16], [23]), ([27, 36], [18, 45])):  # a stroke, and then a pinch
        for kind, under in (("touchStart", start), ("touchMove", end), ("touchEnd", [])):
            points = [dict(zip("xy", centre_of(tab, cell), strict=True)) for cell in under]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        tab.settle()
    tab.click("Fit")  # which is disabled unless the pinch has zoomed
    tab.click("+")
    tab.page.keyboard.down("Shift")
    tab.page.mouse.move(*centre_of(tab, 27))
    tab.page.mouse.down()
    tab.page.mouse.move(*centre_of(tab, 45), steps=3)
    tab.page.mouse.up()
    tab.page.keyboard.up("Shift")
    tab.reload()
    strokes = [entry["value"]["agents"] for entry in saved_from(tab, tmp_path).interventions]
    row, column = (np.flatnonzero(each).tolist() for each in (cells % 8 == 3, cells // 8 == 2))
    assert strokes == [row, [selected], column]


def test_society_is_shut_at_first_and_a_choice_is_a_select(tab, tmp_path):
    assert not tab.page.get_by_label("Selection").is_visible()
    tab.choose("How they learn", "imitate")
    tab.choose("Whom it copies", "fermi")
    tab.click("Society")
    tab.choose("Selection", "fermi")
    tab.fill("Chance of a random method", "0,01")
    tab.click("Change")
    assert tab.text(".society summary") == "Society: selection"
    settings = saved_from(tab, tmp_path).settings
    assert settings.text("method") == "always-D=0.5,imitate:rule=fermi=0.5"
    assert settings.text("selection") == "fermi:mutation=0.01"
