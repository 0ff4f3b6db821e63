"""Class games in which students see their partner's reputation or team."""

import pytest
from class_pages import joined, move, read_rules, shows
from classes import Room, Server

from dilemmas import fit
from dilemmas.server.rooms.debrief.by_partner import by_team
from dilemmas.server.rooms.game import export, table
from dilemmas.server.rooms.game.plan import GamePlan
from dilemmas.server.rooms.game.play import Play

WATCHED = {"game": "donation", "arrangement": "strangers", "reputation": "image-scoring"}


@pytest.mark.parametrize("trained", [False, True])
@pytest.mark.parametrize("arrangement", ["strangers", "lattice"])
def test_what_is_shown_beforehand_is_whom_each_then_meets(trained, arrangement):
    plan = {**WATCHED, "arrangement": arrangement, "teams": 2, "method": "NM", "trained": trained}
    play = Play(table.set_up(GamePlan(**plan), [*range(6)]))
    game = table.GameTable(play.setup)
    assert set(play.before(1)["traits"]["reputation"]) == {"good"}
    assert [play.before(1)["traits"]["team"][s] for s in play.seats.values()].count("red") == 3
    for number in range(1, 6):
        moves = {seat: (seat + number) % 2 for seat in play.seats.values()}
        play.add_round(played := game.play(play.players, moves))
        seen = play.before(number)
        for seat, agent in enumerate(game.model.players):
            assert seen["links"][seat] == [each.index for each in agent.partners]
            assert f"reputation was {seen['traits']['reputation'][seat]}" in agent.explain().saw
        verdicts = [("good", "bad")[action] for action in played["actions"]]
        assert play.before(number + 1)["traits"]["reputation"] == verdicts


def test_the_table_of_such_a_game_can_be_fitted_as_any_other():
    play = Play(table.set_up(GamePlan(**WATCHED, teams=2), [*range(4)]))
    game = table.GameTable(play.setup)
    for _ in range(4):
        play.add_round(game.play(play.players, dict.fromkeys(play.seats.values(), 1)))
    rows = export.table_of(play, str)
    assert (
        rows.query("moved_by == 'person'")["own_reputation"].tolist() == ["good"] * 4 + ["bad"] * 12
    )
    assert fit(rows, ["always-C", "always-D"], samples=0).people["moves"].tolist() == [4] * 4


def test_a_teams_points_are_those_of_its_students():
    plan = GamePlan(game="donation", teams=2, learners=2, method="always-D", arrangement="everyone")
    play = Play(table.set_up(plan, [*range(4)]))
    teams = play.before(1)["traits"]["team"]
    moves = {seat: int(teams[seat] == "blue") for seat in play.seats.values()}
    play.add_round(table.GameTable(play.setup).play(play.players, moves))
    # Two reds each pay 1, to give 1 to each of the five others.
    assert by_team(play) == pytest.approx({"blue": 2, "red": 0})


def test_phones_show_it_across_a_restart_and_count_it_afterwards(tmp_path, visit):
    with Server(tmp_path) as server:
        room = Room(server)
        ann, bo = (joined(visit, server.url, room.code, name) for name in ("Ann", "Bo"))
        room.start(**WATCHED, rounds=2)
        shows(ann, "helping is good and refusing is bad")
        read_rules(ann, bo)
        move([ann, bo], 1, "Cooperate", "Defect")
        shows(ann, "Your partner's reputation: bad")
        server.kill()
        server.start()
        bo.reload()
        shows(bo, "Your reputation: bad")
        shows(bo, "That partner was good, and your move was judged bad.")
        shows(bo, "Your partner's reputation: good")
        ann.reload()
        move([ann, bo], 2, "Defect", "Cooperate")
        shows(ann, "In round 2")
        room.do("reveal")
        shows(ann, "You picked Cooperate in 0 of 1 moves with a bad partner.")
        assert room.view()["debrief"]["by_partner"] == [
            "Cooperate in 0 of 1 moves with a bad partner",
            "Cooperate in 2 of 3 moves with a good partner",
        ]
