"""Class games in which the roles take turns, or swap."""

import json
import sqlite3
from contextlib import closing

import pytest
from class_pages import joined, press, read_rules, shows
from classes import Refused, Room, Server, eventually
from helpers import ROOT

from dilemmas import InputError, Notice, fit
from dilemmas.server.rooms.debrief import turns
from dilemmas.server.rooms.debrief.fits import fitted
from dilemmas.server.rooms.game import export, table
from dilemmas.server.rooms.game.plan import GamePlan
from dilemmas.server.rooms.game.play import Play
from dilemmas.server.rooms.game.suspects import suspects_of
from dilemmas.server.rooms.state import room
from dilemmas.server.rooms.state.store import FILE, Store


def game_of(people, **plan):
    play = Play(table.set_up(GamePlan(**{"game": "ultimatum", "learners": 0, **plan}), people))
    return play, table.GameTable(play.setup)


def play_round(play, game, offer, answer, between=lambda: None):
    """`offer` is a function of the player, and `answer` one of the offer."""
    for player, seat in play.seats.items():
        if play.awaits(player):
            play.moves[seat] = offer(player)
    play.add_first_turn(first := game.play_first_turn(play.players, play.moves))
    between()
    for player, seat in play.seats.items():
        if play.awaits(player):
            play.moves[seat] = answer(first["actions"][first["links"][seat][0]])
    play.add_round(game.play(play.movers(), play.moves, play.first_turn))
    return first


def by_role(phones):
    return sorted(phones, key=lambda phone: not phone.until(turn=0).view["is_your_turn"])


@pytest.mark.parametrize("arrangement", ["strangers", "groups", "ring"])
def test_the_first_moves_that_are_shown_are_those_that_are_played(arrangement):
    plan = {"arrangement": arrangement, "learners": 4, "method": "NM:noise=0.3,ewa"}
    play, game = game_of([*range(4)], **plan)
    for _ in range(5):
        first = play_round(play, game, lambda player: player + 2, lambda offer: offer % 2)
        played = play.rounds[-1]
        assert first["actions"][::2] == played["actions"][::2]
        assert first["links"] == [play.partners(seat, played) for seat in range(8)]
    again = table.replayed(play.setup, play.rounds).model
    assert not [each for each in again.interventions if each["what"] == "force"][4 * 5 :]


def test_a_first_move_stays_its_makers_when_they_leave():
    play, game = game_of([0, 1])
    proposer = play.players[0]

    def change_places():
        play.leave(proposer)
        assert play.has_rows_of(proposer)  # So nobody else may take their nickname.
        play.sit(2, 0)

    play_round(play, game, lambda _: 4, lambda _: 0, change_places)
    rows = export.table_of(play, str)
    assert rows.loc[0, ["player", "moved_by", "reward"]].tolist() == [str(proposer), "person", 6]
    assert play.played[2] == play.missed[2] == 0


def test_who_returns_between_the_turns_is_not_held_again():
    play, game = game_of([0, 1])
    proposer = play.players[0]
    play.missed[proposer] = 2
    play.hold(proposer)
    play_round(play, game, lambda _: 4, lambda _: 0, lambda: play.sit(proposer, 0))
    assert play.moved_by(0, play.rounds[0]) == "stand-in" and play.overdue() == []


@pytest.mark.parametrize("arrangement", ["strangers", "groups"])
def test_roles_swap_and_the_table_can_be_fitted(arrangement, uncompiled):
    play, game = game_of([0, 1, 2], arrangement=arrangement, rounds=12, swap=3, method="RD,NM")
    for _ in range(12):
        play_round(play, game, lambda player: 2 + 3 * (play.round % 2), lambda offer: offer < 4)
    rows = export.table_of(play, str)
    for _, own in rows[rows["moved_by"] == "person"].groupby("player"):
        changes = own["role"] != own["role"].shift()
        assert own["round"][changes].tolist() == [1, 4, 7, 10]
    assert rows.query("moved_by == 'learner'")["method"].nunique() == 1
    if arrangement == "groups":
        truths = sorted(suspects_of(play, player)[0].was_learner for player in range(3))
        assert truths == [False, False, True]
    assert "As the proposer you picked" in fitted(play)[0]["why"]
    assert export.fit_options(play).endswith("--by role --missing skip")
    with pytest.warns(Notice, match="Rows left out: 0"):
        found = fit(rows, ["RD"], game="ultimatum", by="role", missing="skip", samples=0)
    assert found.people["moves"].tolist() == [6] * 6


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"game": "chicken"}, "no roles to swap"),
        ({"arrangement": "ring"}, "only in pairs"),
        ({"teams": 2}, "teams or reputations"),
        ({"rounds": 2}, "over before a swap"),
    ],
)
def test_a_swap_that_cannot_work_is_refused(plan, cause):
    with pytest.raises(InputError, match=cause):
        game_of([0, 1], swap=2, **plan)


def test_the_debrief_counts_the_class_beside_learners_and_theory():
    play, game = game_of([0, 1], rounds=6)
    for offer in (1, 1, 2, 5, 5, 5):
        play_round(play, game, lambda _, offer=offer: offer, lambda made: int(made < 2))
    found = turns.of_class(play)
    assert found["made"][:6] == [0, 2, 1, 0, 0, 3] and found["mean"] == pytest.approx(19 / 6)
    assert found["outcomes"][:6] == [None, 1, 0, None, None, 0]
    compared = turns.compared(play.setup)
    assert compared["theory"] == {"moves": [0, 1], "outcomes": [[0, 1], *[[0, 0]] * 10]}
    selfish, caring, _ = compared["learners"]
    assert sum(selfish["made"]) == 1000 and 2.5 < selfish["mean"] < caring["mean"]
    rules = {fit["rules"][0]["name"] for fit in fitted(play).values()}
    assert "Accepts 2 or more" in rules


def test_each_turn_is_its_own_and_nobody_hears_of_anothers_offer(new):
    phones = new.join("Ann", "Bo", "Cy", "Di")
    new.start(game="ultimatum:pie=30", rounds=2, seconds=600)
    one, other, *responders = by_role(phones)
    with pytest.raises(Refused, match="not your turn"):
        responders[0].send("move", choice=0).until(chosen=0)
    one.send("move", choice=17).until(chosen=17)
    assert [each["owes"] for each in new.view()["players"]].count(True) == 1
    new.do("start_clock")
    eventually(lambda: new.view()["clock"]["left"] < 599.5)
    other.send("move", choice=23)
    offers = [each.until(turn=1).view["first_move"] for each in responders]
    assert sorted(offers) == ["17", "23"] and responders[0].view["clock"]["left"] > 599.5
    one.send("move", choice=3)  # Too late, and so it changes nothing.
    new.do("close_round", number=1, turn=0)  # A second click of the teacher's does not either.
    assert new.view()["turn"] == 1
    for phone in responders:
        phone.send("move", choice=0)
    for phone, own in zip([one, other, *responders], ["17", "23", *offers], strict=True):
        views = [each.get("view", {}) for each in phone.until(round=2).heard]
        said = json.dumps([view | {"rules": 0, "stakes": 0, "clock": 0} for view in views])
        assert own in said and {"17": "23", "23": "17"}[own] not in said
        if phone in responders:
            stakes = [view["stakes"]["ranges"][0] for view in views if "first_move" in view]
            assert stakes and all(each == [int(own)] * 2 for each in stakes)
    assert not any(new.view()["shares"]) and new.view()["rewards"] == []


def test_a_turn_that_runs_out_is_played_and_a_held_seat_can_be_taken_back(new):
    phones = new.join("Ann", "Bo")
    new.start(game="trust", rounds=5)
    sender, receiver = by_role(phones)
    for number in (1, 2):
        new.do("close_round", number=number, turn=0)
        made = sender.until(round=number, turn=1).view["made"]
        assert receiver.until(round=number, turn=1).view["first_move"] == str(2 * made)
        assert "not your turn" in sender.send("move", choice=0).refusal()
        receiver.send("move", choice=0)
    sender.until(round=3, turn=1, is_held=True).send("return").until(is_held=False)
    receiver.until(round=3, turn=1).send("move", choice=0)
    assert not sender.until(round=4, is_your_turn=True).view["is_held"]


def test_after_a_swap_the_stakes_do_not_go_by_the_other_roles_last_move(new):
    phones, rows = new.join("Ann", "Bo"), [[10 * own + n for n in range(5)] for own in range(5)]
    new.start(game={"matrix": rows, "columns": rows}, swap=1)
    for phone in phones:
        phone.until(round=1).send("move", choice=4)
    for phone in phones:
        assert "depending on the others" in phone.until(round=2).view["stakes"]["caption"]


def test_phones_keep_the_offer_across_a_restart_and_then_swap(tmp_path, visit):
    with Server(tmp_path) as server:
        opened = Room(server)
        phones = [joined(visit, server.url, opened.code, name) for name in ("Ann", "Bo")]
        opened.start(game="ultimatum", rounds=2, swap=1)
        read_rules(*phones)
        responder, proposer = sorted(phones, key=lambda page: page.locator(".moves").count())
        shows(responder, "what is the least offer that you would accept?")
        press(proposer, "Offer 3")
        shows(responder, "You are offered 3.")
        server.kill()
        server.start()
        responder.reload()
        read_rules(responder)
        shows(responder, "You are offered 3.")
        shows(proposer, "You picked Offer 3. Wait for the answer.")
        press(responder, "Accept")
        shows(proposer, "10 to divide, less 3 that you offered: 7 points")
        shows(responder, "You are now the proposer.")
        press(responder, "Offer 1")
        press(proposer, "Reject")
        shows(responder, "The offer was rejected: 0 points")
        opened.do("reveal", number=0)
        teacher = visit(server.link, 1366)
        teacher.get_by_text(opened.code).first.click()
        shows(
            teacher,
            "mean offer was 2, in 2 moves. Of the 2 offers that people answered, they rejected 1.",
        )
        shows(teacher, "would pick 0 or 1")


def test_rooms_of_format_3_open(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE)) as file:
        file.executescript((ROOT / "tests/fixtures/rooms-v3.sql").read_text("utf-8"))
    with closing(Store(tmp_path)) as store:
        (game,) = room.Room(store, store.entries()[0].code).activities
    assert (game.round, game.turn, game.is_swapped) == (2, 1, True)
    played = table.replayed(game.setup, game.rounds).play(game.movers(), {1: 0}, game.first_turn)
    assert played["rewards"] == [6, 4]
