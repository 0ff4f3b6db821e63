"""Traits and reputations in the app."""

import networkx as nx
import pytest
from sessions import ask, model_in, reopened, restarted, unpacked, upload

from dilemmas.server.sessions.session import Session

TAGS = "tag:blue=0.5,red=0.5"


@pytest.fixture
def app(uncompiled):
    return Session()


def labels_in(picture):
    rows = unpacked(picture["rows"], f"<u{picture['row_bytes']}")
    return [picture["legend"][code][1] for code in unpacked(picture["table"]["codes"], "<u2")[rows]]


def test_tags_are_seen_coloured_changed_and_kept(app):
    ask(app, "set", value={"traits.pick": TAGS})
    ask(app, "set", value={"space": "matching:20", "size": "", "place": "", "observe": ""})
    ask(app, "go", value=5)
    other = {"red": "blue", "blue": "red"}[model_in(app).players[0].tag]
    ask(app, "intervene", "tag", other)
    frame, model = ask(app, "step")["frame"], model_in(app)
    assert model.observe == "tag" and model.players[0].tag == other
    assert labels_in(frame["stage"]) == model.trait_table()["tag"].tolist()
    assert frame["agent"]["why"]["saw"].startswith(f"Its tag was {other}, and its partner's")
    for again in (restarted(app), reopened(app)):
        assert model_in(again).trait_table().equals(model.trait_table())


def test_what_speaks_of_a_trait_goes_with_it(app):
    ask(app, "set", value={"traits.pick": TAGS})
    ask(app, "set", value={"place": "tag=red=ewa:phi=1"})
    ask(app, "set", value={"selection.pick": "fermi"})
    ask(app, "set", value={"traits.heritable": "true"})
    ask(app, "colour", name="tag")
    assert model_in(app).heritable == ("tag",) and "ewa" in model_in(app).method
    frame = ask(app, "set", value={"traits.pick": ""})["frame"]
    assert model_in(app).world.given.changed().keys() == {"selection", "seed"}
    assert frame["stage"]["colouring"] == "mode" and model_in(restarted(app)).traits == {}


def test_a_discriminator_brings_a_norm_and_goes_with_it(app):
    ask(app, "set", value={"method.main": "discriminator"})
    assert model_in(app).reputation.name == "stern-judging"
    ask(app, "set", value={"reputation.pick": ""})
    assert (model_in(app).method, model_in(app).reputation) == ("AR", None)
    ask(app, "set", value={"method.other": "discriminator"})
    ask(app, "set", value={"game.pick": "rock-paper-scissors"})
    assert (model_in(app).method, model_in(app).reputation) == ("AR", None)


def test_a_network_offers_its_attributes_and_takes_a_table(app):
    graph = nx.path_graph(["Ann", "Bo", "Cy"])
    nx.set_node_attributes(graph, {"Ann": "x", "Bo": "y", "Cy": "x"}, "side")
    form = upload(app, "network", "class.graphml", "".join(nx.generate_graphml(graph)).encode())
    assert "side" in dict(form["scene"]["setup"]["traits"]["choices"])
    ask(app, "set", value={"traits.pick": "side"})
    assert model_in(restarted(app)).observe == "side"
    upload(app, "traits", "ages.csv", b"Name;Age\nCy;9\nAnn;7\nBo;8,5")
    assert model_in(restarted(app)).trait_table()["age"].tolist() == [7, 8.5, 9]
    ask(app, "set", value={"space": "ring:5", "size": "", "place": "", "observe": ""})
    assert not model_in(app).traits


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"reputation.pick": "shunning"}, "Reputation: judging each move"),
        ({"traits.pick": "team:north=0.75,south=0.25"}, "What each one sees"),
    ],
)
def test_compare_sets_it_against_the_same_without(app, change, difference):
    ask(app, "set", value=change)
    scene = ask(app, "page", name="compare")["scene"]
    assert [each["label"] for each in scene["differences"]] == [difference]
    assert ask(app, "step")["frame"]["cycle"] == 1
    assert not ask(app, "same")["scene"]["differences"]


def test_a_seat_is_told_of_the_partner_that_it_is_about_to_meet(app):
    ask(app, "set", value={"space": "matching:10", "method": "RD", "reputation": "image-scoring"})
    frame, seen = ask(app, "seat", name="present")["frame"], set()
    for _ in range(12):
        (_, theirs), (_, own) = frame["moves"]["sights"]
        frame = ask(app, "move", value="C")["frame"]
        assert model_in(app).players[0].explain().state == f"{own} meets {theirs}"
        seen.add(theirs)
    assert seen == {"good", "bad"}


def test_in_a_browser_from_society_to_the_reason(tab):
    tab.click("Society")
    tab.choose("Reputation: judging each move", "image-scoring")
    tab.click("Other traits")
    tab.fill("Names, values and shares", "side:<b>x=0.5,y=0.5")
    tab.click("Step")
    assert "which image-scoring calls" in tab.text(".reason.story")
    assert tab.texts(".legend li")[:2] == ["b bad", "g good"]
    tab.choose("Colour by", "side")
    assert tab.texts(".legend li")[:2] == ["< <b>x", "y y"]
