"""Class games, through the messages that phones and the Class page send."""

import base64
import json
import sqlite3
import time
from contextlib import closing

import pandas as pd
import pytest
from classes import Phone, Refused, Room, Server, eventually, play
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st
from sessions import ask, unpacked, upload
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from dilemmas import BargainingModel, DilemmaModel, InputError, fit, load
from dilemmas.server.rooms.addresses import Addresses, checked_url
from dilemmas.server.rooms.debrief import fits, simulated
from dilemmas.server.rooms.game import table
from dilemmas.server.rooms.game.plan import ARRANGEMENTS, PRESETS, GamePlan
from dilemmas.server.rooms.game.play import Play
from dilemmas.server.rooms.game.seating import seat
from dilemmas.server.rooms.state import hall, room
from dilemmas.server.rooms.state.store import FILE, Store
from dilemmas.server.sessions.session import Session

C, D = 0, 1


def test_a_game_from_joining_to_the_fit(new, tmp_path):
    ann, bob = phones = new.join("Ann", "=1+1")
    new.start(learners=2, method="tit-for-tat", rounds=12)
    play(phones, *[(C, D)] * 12)
    assert (ann.view["score"], bob.view["score"]) == (12 * 3, 5 + 11 * 1)

    secret = json.dumps([ann.heard, bob.heard, new.view()["players"]])
    assert "tit-for-tat" not in secret and "learner" not in secret
    ann.until(phase="guessing").send("guess", guesses=[True]).until(guesses=[True])
    new.do("reveal")
    assert "tit-for-tat" in ann.until(phase="revealed").view["suspects"][0]["truth"]
    while not bob.view.get("fit"):
        bob.hear()
    assert bob.view["fit"]["rules"][0]["name"] == "Always Defect"

    debrief = eventually(lambda: (found := new.view()["debrief"])["bands"] and found)
    assert debrief["class"]["cooperation"] == [0.5] * 12
    assert debrief["guesses"]["learners"] == [1, 1]
    bands = {each["method"]: each["cooperation"] for each in debrief["bands"]["found"]}
    assert bands["tit-for-tat"] == [[1.0] * 12] * 3
    assert bands["NM"][1][0] == 0.5  # the median of four coins
    assert "Ann" not in json.dumps(debrief) and "always-D" not in json.dumps(new.view("names"))
    assert new.view("names")["debrief"]["scores"][0] == {"name": "Ann", "mean": 3, "total": 36}

    (path := tmp_path / "class.csv").write_bytes(new.server.fetch(f"{new.path}/0.csv"))
    assert len(pd.read_csv(path)) == 4 * 12
    people = fit(path, "always-C,always-D").people
    assert dict(people[["person", "method"]].to_numpy()) == {"Ann": "always-C", "'=1+1": "always-D"}


def test_the_saved_run_is_the_game_with_its_learners_modes(new, tmp_path):
    phones = new.join("Ann", "Bob")
    new.start(game="prisoners-dilemma", arrangement="strangers", learners=4, rounds=5, trained=True)
    play(phones, *[(C, D), (D, D)] * 2, (C, C))
    (path := tmp_path / "game.dilemmas").write_bytes(new.server.fetch(f"{new.path}/0.dilemmas"))
    model, rows = load(path), new.rows()
    assert type(model) is DilemmaModel and model.cycle == 3005
    assert sum(each["what"] == "force" for each in model.interventions) == 10
    for row in rows.itertuples():
        told = model.players[row.seat - 1].explain(3000 + row.round)
        assert (told.action, told.reward) == (row.action, row.reward)
        assert told.mode == (row.mode if row.moved_by == "learner" else None)
    paid = {("C", "C"): 2, ("C", "D"): -4, ("D", "C"): 4, ("D", "D"): -2}
    assert rows["reward"].tolist() == [
        paid[each] for each in zip(rows["action"], rows["partner_action"], strict=True)
    ]
    upload(watch := Session(), "load", path.name, path.read_bytes())
    frame = ask(watch, "look")["frame"]
    assert unpacked(frame["charts"]["cycle"]).tolist() == [1, 2, 3, 4, 5]
    means = rows.groupby("round")["reward"].mean()
    assert unpacked(frame["charts"]["reward"]).tolist() == pytest.approx(means.tolist())
    assert "Without the training" in frame["charts_note"]
    assert "Training" in ask(watch, "go", value=2)["frame"]["charts_note"]
    assert not ask(watch, "intervene", "alpha", 0.1)["frame"]["charts_note"]  # the class is undone


def test_a_second_tap_and_a_late_one_are_not_counted(new):
    ann, bob = new.join("Ann", "Bob")
    new.start(rounds=3)
    ann.until(round=1).send("move", choice=D).send("move", choice=C).until(chosen=D)
    assert "no such action" in bob.until(round=1).send("move", choice=2).refusal()
    assert all(each.get("view", {}).get("chosen") is None for each in bob.heard)
    new.do("close_round", number=1)
    new.do("close_round", number=1)
    assert "already closed" in bob.send("move", choice=C).refusal()
    assert bob.until(round=2).view["chosen"] is None and bob.view["last"]["moved_by"] == "absent"
    assert "earlier game" in bob.send("move", step=0, choice=C).refusal()
    new.do("close_round", number=2)
    new.do("end")
    rows = new.rows().set_index(["player", "round"])
    assert rows.loc["Ann", ["action", "moved_by"]].to_numpy().tolist() == [
        ["D", "person"],
        ["D", "absent"],
    ]
    assert rows.loc["Bob", "action"].nunique() == 1


def test_the_clock_closes_a_round_unless_it_is_not_started_or_paused_or_nobody_is_there(new):
    (ann,) = new.join("Ann")
    new.start(seconds=1, rounds=9)
    time.sleep(1.3)
    assert new.view()["round"] == 1 and new.view()["awaits_start"]
    new.do("pause")
    new.do("start_clock")
    assert "paused" in ann.until(is_paused=True).send("move", choice=C).refusal()
    paused_in = ann.view["round"]
    time.sleep(1.3)
    assert new.view()["round"] == paused_in
    new.do("pause", on=False)
    assert ann.until(round=paused_in + 1).view["last"]["moved_by"] == "absent"
    ann.socket.close()
    waiting = eventually(lambda: not (view := new.view())["clock"]["runs"] and view)
    time.sleep(1.3)
    assert new.view()["round"] == waiting["round"] == ann.connect().until(round=...).view["round"]


def test_latecomers_take_learners_seats_and_the_removed_give_theirs_back(new):
    (ann,) = new.join("Ann")
    new.start(method="always-D", rounds=4)
    play([ann], [C])
    bob, cy = new.join("Bob", "Cy")
    assert (bob.view["round"], bob.view["last"], cy.view["phase"]) == (2, None, "waiting")
    play([ann, bob], [C, C])
    new.do("remove", number=1)
    assert "removed" in bob.refusal() and "removed" in bob.connect().refusal()
    play([ann, cy], [C, C])
    new.do("remove", number=2)
    play([ann], [C])
    rows = new.rows().query("player != 'Ann'")
    assert rows["player"].str[:3].tolist() == ["lea", "Bob", "Cy", "lea"]
    assert rows["action"].tolist() == [*"DCCD"]
    assert fit(new.rows(), "always-C").people["moves"].tolist() == [4, 1, 1]


def test_one_who_leaves_before_playing_frees_the_nickname(new):
    (ann,) = new.join("Ann")
    assert "left" in ann.send("leave").refusal()
    new.join("Ann")
    assert [each["number"] for each in new.view()["players"]] == [1]


def test_a_vote_hides_its_counts_and_its_answer_until_their_time(new):
    ann, bob = new.join("Ann", "Bob")
    new.do("vote", number=0)
    ann.until(phase="voting").send("vote", choice=1).send("vote", choice=0).until(chosen=1)
    assert new.view()["counts"] is None and "counts" not in bob.until(phase="voting").view
    new.do("end")
    assert bob.until(counts=...).view["counts"] == [0, 1, 0] and "answer" not in new.view()
    new.do("reveal")
    assert bob.until(answer=...).view["answer"].startswith("Selfish learners sink")


def test_only_the_key_creates_steers_or_downloads(new):
    (ann,) = new.join("Ann")
    new.start(rounds=1)
    requests = [("rooms", {}), ("rooms",), ("choices",), ("file", {}), (new.path, None, "DELETE")]
    requests += [(new.path + end,) for end in ("", "/doors", "/0.csv", "/0.dilemmas")]
    for details in [*requests, (new.path, {"do": "end", "step": 1}), (f"{new.path}/preview", {})]:
        for key in ("", "wrong", ann.hello["token"]):
            with pytest.raises(Refused, match="403"):
                new.server.fetch(*details, key=key)
    with pytest.raises(Refused, match="game that is over"):
        new.server.fetch(f"{new.path}/0.csv")
    assert "Unknown setting 'seat'" in ann.until(round=1).send("move", seat=1).refusal()
    assert new.server.key not in json.dumps([new.view(), new.server.ask(f"{new.path}/doors")])


def test_who_is_kept_out(new):
    (ann,) = new.join("Ann")
    for name, words in (
        ("ANN ", "taken"),
        ("A\u200dnn\u3164\ufe0f", "taken"),
        ("Learner 1", "taken"),
        ("Simulated 1", "taken"),
        ("\u2800\u3164", "from 1 to 24"),
        ("\u202e ", "from 1 to 24"),
        ("x" * 25, "from 1 to 24"),
        ("x" * 1000, "1,000 characters"),
    ):
        assert words in Phone(new.server, new.code, name).refusal()
    with pytest.raises(ConnectionClosed):  # by its length alone, before it is read
        Phone(new.server, new.code, "x" * 20_000).hear()
    new.do("lock")
    assert "locked" in Phone(new.server, new.code, "Bob").refusal()
    assert Phone(new.server, new.code.lower(), token=ann.hello["token"]).until(name="Ann")
    new.do("close")
    assert "closed this room" in ann.refusal() and "closed this room" in ann.connect().refusal()
    with pytest.raises(Refused, match="Reopen"):
        new.start()
    new.do("reopen")
    assert ann.connect().until(name="Ann")


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ({"game": "3,0;5"}, "row"),
        ({"game": "rock-paper-scissors", "method": "grim"}, "needs the actions C and D"),
        ({"game": "bargaining", "group": 3}, "two roles"),
        ({"method": "PQh", "arrangement": "lattice"}, "for pairs"),
        ({"arrangement": "network"}, "Choose a file"),
        ({"method": "person"}, "people's seats"),
        ({"rounds": 501}, "rounds should be"),
    ],
)
def test_a_plan_that_cannot_be_played_changes_nothing(new, plan, words):
    new.join("Ann")
    with pytest.raises(Refused, match=words):
        new.start(**plan)
    assert new.view()["step"] == 0


def test_a_teachers_own_game_and_network(new):
    def upload(kind, data):
        return new.server.ask(
            "file", {"kind": kind, "name": "a.csv", "data": base64.b64encode(data).decode()}
        )

    game, network = (
        upload("game", b",x,y\nx,7,0\ny,0,1\n"),
        upload("network", b"from,to\na,b\nb,c\n"),
    )
    with pytest.raises(Refused, match="has 9 among .* In the file, change them to 0"):
        upload("network", b",a,b,c\na,0,1,9\nb,1,0,1\nc,0,1,0\n")
    phones = new.join("Ann", "Bob", "Cy")
    new.start(game=game, arrangement="network", network=network, rounds=1)
    told = sorted(each.until(round=1).view["rules"]["yours"] for each in phones)
    assert told == [[[7, 0], [0, 1]]] * 2 + [[[7, 0], [3.5, 0.5], [0, 1]]]  # one has two partners
    play(phones, [0, 0, 0])
    assert [each.view["score"] for each in phones] == [7, 7, 7]
    with pytest.raises(Refused, match="too large"):
        new.server.fetch("file", b" " * (2 * 2**20 + 1))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=5,
)


def test_no_message_breaks_a_room(new):
    ann, _ = new.join("Ann", "Bob")
    new.start(rounds=1)
    names = st.sampled_from(
        ["step", "round", "choice", "guesses", "number", "on", *GamePlan.model_fields]
    )

    @given(
        st.sampled_from(["move", "guess", "vote", "nonsense"]),
        st.dictionaries(names, JSON, max_size=3),
    )
    def send(command, details):
        ann.connect().until(round=1).socket.send(json.dumps({"do": command, **details}))
        assert ann.refusal()
        try:
            assert new.server.ask(f"{new.path}/preview", details)["seats"] >= 2
        except Refused as error:
            assert str(error).startswith("400") and "Error:" not in str(error)

    send()
    assert new.view()["round"] == 1


def test_what_was_acknowledged_survives_a_kill(tmp_path):
    with Server(tmp_path) as school:
        played = Room(school)
        ann, bob = phones = played.join("Ann", "Bob")
        played.start(game="commons", group=4, method="NR", rounds=3, seconds=30)
        play(phones, (2, 1))
        ann.until(round=2).send("move", choice=2).until(chosen=2)
        before, link = ann.view, school.link
        school.kill()
        school.start()
        assert school.link == link and played.view()["clock"]["left"] == 30
        ignored = {"clock": 0, "rules": 0}
        assert ann.connect().until(round=2).view | ignored == before | ignored
        bob.connect().until(round=2).send("move", choice=0).until(round=3)
        play([ann.until(round=3), bob], (1, 1))
        rows = played.rows().query("player == 'Ann'")
        assert rows["action"].tolist() == [2, 2, 1]
        assert rows["reward"].tolist()[1:] == pytest.approx(
            8 * rows["stock_after"][:2].to_numpy() * [2, 1]
        )
        with pytest.raises(InputError, match="Another Dilemmas server"):
            Store(tmp_path)
        school.ask(played.path, method="DELETE")
        assert not any(b"Ann" in path.read_bytes() for path in tmp_path.iterdir())


def test_behind_a_proxy_with_a_prefix(tmp_path):
    with Server(tmp_path, "--public-url", "https://Example.org:443/games") as school:
        played = Room(school)
        assert school.link.startswith("https://example.org/games/class#key=")
        assert school.ask(f"{played.path}/doors")[0]["url"] == "https://example.org/games/join"
        for path in ("games/line", "line", "games/rooms/line", "rooms/line"):
            address = school.url.replace("http", "ws").replace("games/", path)
            with connect(address, origin="https://example.org") as socket:
                assert socket.ping().wait(30)
            for origin in ("https://example.org.invalid", "http://example.org", "null"):
                with pytest.raises(InvalidStatus, match="403"), connect(address, origin=origin):
                    pass


def test_addresses():
    assert Addresses("127.0.0.1", 80).for_phones() == []
    assert Addresses("192.168.1.5", 8765).for_phones() == ["http://192.168.1.5:8765/"]
    assert not any("127.0." in each for each in Addresses("0.0.0.0", 80).for_phones())
    for url in ("example.org", "ftp://example.org", "https://example.org/a?b", "https://a/../b"):
        with pytest.raises(InputError, match="--public-url"):
            checked_url(url)


# Without a server


@pytest.mark.parametrize("arrangement", sorted(ARRANGEMENTS.keys() - {"network"}))
@pytest.mark.parametrize("people", [1, 7, 30])
def test_everyone_gets_a_seat_with_a_partner(arrangement, people):
    setup = table.set_up(GamePlan(arrangement=arrangement, group=3, learners=2), [*range(people)])
    assert sorted(each for each in setup["players"] if each is not None) == [*range(people)]
    assert setup["players"].count(None) >= 2 and all(setup["links"])


def test_learners_are_spread_over_the_groups():
    players = table.set_up(GamePlan(group=3, learners=4), [*range(8)])["players"]
    assert [players[first : first + 3].count(None) for first in range(0, 12, 3)] == [1] * 4


def test_a_chance_of_going_on_gives_the_geometric_mean():
    lengths = [seat(GamePlan(rounds=3, going_on=0.8), 2, seed).rounds for seed in range(400)]
    assert min(lengths) == 3 and sum(lengths) / 400 == pytest.approx(7, abs=3 * 4.47 / 20)


def test_bargainers_in_a_room_are_those_of_the_bargaining_model():
    setup = table.set_up(PRESETS["Bargaining"].replace(learners=2), [])
    ours = DilemmaModel(**setup["settings"])
    papers = BargainingModel(rng=setup["settings"]["seed"])
    for _ in range(300):
        ours.step(), papers.step()
        assert [a.reward for a in ours.players] == [a.reward for a in papers.players]


def played_by(plan, move, rounds, late=None):
    """Person 0 plays `move(its partner's earlier moves)`. Person 1 comes after `late` rounds."""
    setup = table.set_up(plan, [0], is_preview=True)
    game, model = Play(setup), table.GameTable(setup)
    for number in range(rounds):
        if number == late:
            game.sit(1, game.free_seat())
        seen = [each["actions"][game.partners(game.seats[0], each)[0]] for each in game.rounds]
        game.add_round(model.play(game.players, dict.fromkeys(game.seats.values(), move(seen))))
    return game


def test_a_student_is_compared_with_the_rooms_method_as_it_was_typed():
    contrary = "memory-one:cc=0,cd=1,dc=0,dd=1,noise=0.4"  # it answers each move with the other
    plan = GamePlan(method=contrary, learners=1)
    game = played_by(plan, lambda seen: 1 - seen[-1] if seen else C, 30)
    found = fits.fitted(game)[0]
    assert found["is_clear"] and found["rules"][0]["name"].startswith("memory-one (")


def test_a_student_who_follows_none_of_the_rules_is_told_so():
    game = played_by(GamePlan(method="AR", learners=1), lambda seen: int(len(seen) % 3 == 2), 30)
    found = fits.fitted(game)[0]
    assert not found["predicts"] and not found["is_clear"]


@pytest.mark.parametrize("method", ["PQh", "PQh:discount=0.5"])
def test_a_bargainer_is_fitted_with_the_memory_of_the_paper(method, monkeypatch):
    game, used = (
        played_by(GamePlan(game="bargaining", method=method, learners=1), lambda _: 0, 2),
        [],
    )
    monkeypatch.setattr(fits, "fit", lambda *a, **k: used.append(fit(*a, **k)) or used[0])
    assert fits.fitted(game)[0]["moves"] == 2 and method in used[0].options["methods"]
    assert int(used[0].options["memory"]) == BargainingModel().settings.history[0] > 1


def test_a_latecomer_to_the_commons_is_told_why_nothing_is_fitted():
    found = fits.fitted(
        played_by(GamePlan(game="commons", method="NM", group=4), lambda _: 2, 3, late=1)
    )
    assert found[0]["rules"][0]["name"] == "Always Effort 2"
    assert found[1]["rules"] == [] and "came late" in found[1]["why"]


def test_those_who_punish_cooperate_in_simulated_classes_too(monkeypatch):
    monkeypatch.setattr(simulated, "USUAL", ())
    setup = table.set_up(GamePlan(game="punishment", method="always:plays=2", rounds=2), [0])
    assert simulated.bands(setup)[0]["cooperation"] == [[1, 1]] * 3


def test_a_new_person_in_a_seat_does_not_inherit_the_last_ones_move():
    setup = table.set_up(GamePlan(learners=0), [*range(100)], is_preview=True)
    played = table.GameTable(setup)
    played.play([*range(100)], dict.fromkeys(range(100), D))
    actions = played.play([*range(50), *range(100, 150)], {})["actions"]
    assert actions[:50] == [D] * 50 and 10 < sum(actions[50:]) < 40


def test_a_replay_keeps_the_past_when_a_learners_code_has_changed():
    setup = table.set_up(GamePlan(method="always-C", learners=1), [0])
    first = table.GameTable(setup)
    rounds = [first.play(setup["players"], {setup["players"].index(0): D}) for _ in range(3)]
    setup["settings"]["method"] = "always-D"
    assert sorted(each.reward for each in table.replayed(setup, rounds).model.players) == [0, 5]


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(hall.asyncio, "create_task", lambda ticking: ticking.close())
    rooms = hall.Hall(tmp_path)
    code, *_ = [rooms.create() for _ in range(hall.MAX_OPEN)]
    with pytest.raises(InputError, match="20 rooms are open"):
        rooms.create()
    for number in range(room.MAX_PLAYERS):
        rooms.find(code, "", str(number), "school").room.join(str(number), str(number))
    with pytest.raises(InputError, match="full"):
        rooms.live(code).room.join("late", "late")
    for _ in range(hall.WRONG_CODES):
        with pytest.raises(InputError, match="No open room"):
            rooms.find("AAAAA", "", "new", "school")
    with pytest.raises(InputError, match="Too many wrong codes"):
        rooms.find(code, "", "new", "school")
    for way_in in (
        ("", "0", "school"),
        (rooms.entry(code).password, "new", "school"),
        ("", "new", "home"),
    ):
        assert rooms.find(code, *way_in).room.code == code
    rooms.store.close()


def test_rooms_of_format_1_open_and_newer_ones_are_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE)) as file:
        file.executescript((ROOT / "tests/fixtures/rooms-v1.sql").read_text("utf-8"))
    with closing(Store(tmp_path)) as store:
        opened = room.Room(store, store.entries()[0].code)
    vote, game = opened.activities
    assert [each.name for each in opened.members] == ["Zoë", "Bob"] and vote.counts() == [0, 1, 0]
    assert (game.round, len(game.moves)) == (3, 1)
    model = table.replayed(game.setup, game.rounds).model
    assert sum(each["what"] == "force" for each in model.interventions) == 4  # and no learner's
    with closing(sqlite3.connect(tmp_path / FILE)) as file:
        file.execute("PRAGMA user_version = 4")
    with pytest.raises(InputError, match="newer Dilemmas"):
        Store(tmp_path)
