"""Students who are away, late or on another phone, and a class that is only rehearsed."""

import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from classes import Phone, Refused, Room, Server, eventually, play
from helpers import ROOT

from dilemmas import InputError
from dilemmas.server.rooms.game import export, table
from dilemmas.server.rooms.game.plan import PRESETS
from dilemmas.server.rooms.state import live, room
from dilemmas.server.rooms.state.store import FILE, Store
from dilemmas.server.rooms.teacher import projector

C, D = 0, 1


def player(opened, name):
    return next(each for each in opened.view()["players"] if each["name"] == name)


def test_a_learner_holds_the_seat_of_one_who_left_the_lobby_until_they_return(new):
    ann, bob = new.join("Ann", "Bob")
    bob.socket.close()
    eventually(lambda: not player(new, "Bob")["is_here"])
    new.start(method="always-D", rounds=3)
    play([ann], [C])
    assert player(new, "Bob")["is_held"] and ann.view["last"]["theirs"] == ["Defect"]
    assert bob.connect().until(round=2).view["last"]["moved_by"] == "stand-in"
    play([ann, bob], [C, C], [C, C])
    rows = new.rows().query("player == 'Bob'")
    assert rows["moved_by"].tolist() == ["stand-in", "person", "person"]
    assert rows["method"].fillna("").tolist() == ["always-D", "", ""] and bob.view["score"] == 6

    ann.until(phase="guessing").send("guess", guesses=[False]).until(guesses=[False])
    new.do("reveal")
    (shared,) = ann.until(phase="revealed").view["suspects"]
    assert shared["was_learner"] is None and "a person in 2 of the rounds" in shared["truth"]
    assert new.view()["debrief"]["guesses"] == {"learners": [0, 0], "people": [0, 0]}
    while not bob.view.get("fit"):
        bob.hear()
    assert bob.view["fit"]["moves"] == 2


def test_a_phone_that_slept_in_the_lobby_has_its_seat_when_it_wakes(new):
    _, bob = new.join("Ann", "Bob")
    bob.is_asleep = True
    eventually(lambda: not player(new, "Bob")["is_here"])
    new.start()
    assert bob.until(is_held=True)
    bob.is_asleep = False
    assert bob.until(is_held=False) and player(new, "Bob")["owes"]


def test_after_two_missed_rounds_a_learner_plays_until_the_next_move(new):
    ann, bob = new.join("Ann", "Bob")
    new.start(method="always-D", rounds=5)
    play([ann, bob], [C, C])
    for number in (2, 3):
        ann.until(round=number).send("move", choice=C).until(chosen=C)
        new.do("close_round", number=number)
    play([ann.until(round=4)], [C])
    bob.until(round=5, is_held=True).send("move", choice=C).until(chosen=C, is_held=False)
    play([ann], [C])
    rows = new.rows().query("player == 'Bob'")
    assert rows["moved_by"].tolist() == ["person", "absent", "absent", "stand-in", "person"]
    assert rows["action"].tolist() == [*"CCCDC"]


def test_a_new_phone_gets_the_seat_only_with_the_teachers_leave(new):
    ann, bob = new.join("Ann", "Bob")
    new.start(rounds=3)
    play([ann, bob], [D, C])
    new.do("lock")
    true, false = (Phone(new.server, new.code, "ann", is_claim=True) for _ in range(2))
    numbers = [int(re.search(r"\d+", each.refusal())[0]) for each in (true, false)]
    assert new.view()["claims"] == [[number, "Ann"] for number in sorted(numbers)]
    new.do("allow_phone", number=numbers[1], on=False)
    assert "said no" in false.connect().refusal() and "shows" in true.connect().refusal()
    new.do("allow_phone", number=numbers[0])
    with pytest.raises(Refused, match="no longer asking"):
        new.do("allow_phone", number=numbers[0])
    assert true.connect().until(name="Ann", round=2).view["score"] == 5
    assert "another phone" in ann.refusal() and "taken" in ann.connect().refusal()
    assert [each["name"] for each in new.view()["players"]] == ["Ann", "Bob"]


def test_latecomers_leave_one_learner_and_the_projector_names_those_without_a_seat(new):
    new.join("Ann")
    new.start(learners=3)
    assert [each.view["phase"] for each in new.join("Bob", "Cy", "Di")] == [
        *["playing"] * 2,
        "waiting",
    ]
    assert [each["name"] for each in new.view()["players"] if each["has_no_seat"]] == ["Di"]


@pytest.mark.parametrize("plan", PRESETS.values(), ids=PRESETS)
@pytest.mark.parametrize("people", [3, 4, 5])
def test_in_a_small_class_people_meet_and_there_is_a_learner(plan, people):
    setup = table.set_up(plan.replace(trained=False), [*range(people)], is_preview=True)
    is_person = [each is not None for each in setup["players"]]
    pairs = [(a, b) for a, others in enumerate(setup["links"]) for b in others]
    assert not all(is_person)
    assert plan.arrangement == "strangers" or any(is_person[a] and is_person[b] for a, b in pairs)


def test_the_projector_gives_away_neither_the_learners_nor_a_votes_answer(new):
    phones = new.join("Ann", "Bob", "Cy")
    new.start(arrangement="everyone", learners=1, method="grim", rounds=1)
    shown = [new.view()]
    play(phones, [C, C, C])
    shown.append(new.view())
    assert not re.search("grim|3 partners|×", str(shown)) and not any(
        each["tiles"] for each in shown
    )
    new.do("vote", number=0)
    told = [new.view(), phones[0].until(phase="voting").view, new.server.ask("choices")["lessons"]]
    assert "sink" not in str(told)


def test_a_game_revealed_late_still_reaches_the_phones_with_all_its_scores(new):
    ann, _ = phones = new.join("Ann", "Bob")
    new.start(rounds=1)
    play(phones, [C, D])
    new.do("vote", number=0)
    new.do("remove", number=1)
    new.do("reveal", number=0)
    while not (ann.view.get("earlier") and ann.view["earlier"][0]["fit"]):
        ann.hear()
    assert ann.view["earlier"][0]["suspects"][0]["truth"] == "It was a person."
    scores = new.view("activity=0&names")["debrief"]["scores"]
    assert [(each["name"], each["total"]) for each in scores] == [(None, 5), ("Ann", 0)]


@pytest.mark.parametrize("game", ["commons", "two-by-two"])
def test_the_printed_fit_command_works_after_comings_and_goings(new, cli, game):
    ann, bob, cy = new.join("Ann", "Bob", "Cy")
    cy.socket.close()
    eventually(lambda: not player(new, "Cy")["is_here"])
    new.start(game=game, arrangement="everyone", learners=2, method="NM", rounds=4)
    play([ann, bob], [1, 0])
    (late,) = new.join("Di")
    play([ann, bob, late], [1, 0, 1])
    new.do("remove", number=1)
    play([ann, cy.connect(), late], [1, 1, 1], [0, 1, 1])
    new.do("reveal")
    Path("class.csv").write_bytes(new.server.fetch(f"{new.path}/0.csv"))
    options = shlex.split(new.view()["debrief"]["fit_options"])
    status, _, errors = cli("fit", "class.csv", *options, "--methods", "RD,always:plays=1")
    assert not status, errors


def test_no_fit_command_is_printed_if_only_a_latecomer_to_the_commons_moved(new):
    new.join("Ann")
    new.start(game="commons", group=3, method="NM", rounds=2)
    new.do("close_round", number=1)
    new.join("Bob")[0].send("move", choice=1).until(chosen=1)
    new.do("close_round", number=2)
    new.do("reveal")
    assert new.view()["debrief"]["fit_options"] is None


def test_a_rehearsal_plays_by_itself_and_is_marked_in_the_data(new):
    for _ in range(2):
        new.do("rehearse")
    assert len(new.view()["players"]) == 11
    new.start(game="bargaining", method="RD", rounds=1)
    eventually(
        lambda: (view := new.view())["is_over"] and not any(p["owes"] for p in view["players"])
    )
    assert set(new.rows()["moved_by"]) == {"simulated", "learner"}
    new.do("reveal")
    debrief = new.view()["debrief"]
    assert debrief["is_rehearsal"] and not debrief["fit_options"]
    assert sum(made for _, made in debrief["guesses"].values()) == 11
    new.join("Ann")
    new.do("rehearse", on=False)
    assert [each["name"] for each in new.view()["players"]] == ["Ann"]


def test_the_teacher_is_told_when_nothing_can_be_stored(tmp_path):
    with closing(Store(tmp_path)) as store:
        store.create("ROOM", "password")
        opened = live.Live(room.Room(store, "ROOM"))
        store._db.execute("PRAGMA query_only = ON")
        with pytest.raises(InputError):
            opened.room.join("token", "Ann")
        opened.tick(0.2)
        assert "readonly" in projector.view(opened, None, False)["trouble"]
        store._db.execute("PRAGMA query_only = OFF")
        opened.tick(0.2)
        assert not projector.view(opened, None, False)["trouble"]


@pytest.mark.skipif("os.name == 'nt'", reason="Windows has no SIGTERM")
def test_after_sigterm_the_rooms_are_in_one_file(tmp_path):
    with Server(tmp_path) as school:
        Room(school).join("Ann")
        school.process.terminate()
        assert school.process.wait(60) == 0
    assert b"Ann" in (tmp_path / FILE).read_bytes() and not [*tmp_path.glob("*-wal")]


def test_a_game_stored_in_format_1_goes_on_with_workings(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE)) as file:
        file.executescript((ROOT / "tests/fixtures/rooms-v1.sql").read_text("utf-8"))
    with Server(tmp_path) as school:
        opened = Room(school, school.ask("rooms")[0]["code"])
        opened.do("reopen")
        zoe = Phone(school, opened.code, "Zoë", is_claim=True)
        opened.do("allow_phone", number=int(re.search(r"\d+", zoe.refusal())[0]))
        assert zoe.connect().until(round=3).view["last"]["working"] is None
        opened.do("close_round", number=3)
        while zoe.view["last"]["round"] < 3:
            zoe.hear()
        assert zoe.view["last"]["working"]
        opened.do("end")
        opened.do("reveal", number=1)
        assert opened.view()["debrief"]["scores"] and set(opened.rows(1)["round"]) == {1, 2, 3}


def test_rooms_of_format_2_open(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE)) as file:
        file.executescript((ROOT / "tests/fixtures/rooms-v2.sql").read_text("utf-8"))
    with closing(Store(tmp_path)) as store:
        opened = room.Room(store, store.entries()[0].code)
    (game,) = opened.activities
    rows = export.table_of(game, lambda player: opened.players[player].name)
    assert rows.query("player == 'Bob'")["moved_by"].tolist() == ["stand-in", "person"]
    assert "simulated" in set(rows["moved_by"]) and opened.player_with("b" * 32).name == "Bob"
    assert table.replayed(game.setup, game.rounds).model.cycle == 2
