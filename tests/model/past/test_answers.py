"""An agent that asks a paid service is asked once for each cycle, whatever is looked up later."""

import io
import random
import threading
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from helpers import by_cycle, stepped
from sessions import ask

from dilemmas import Bargainer, BargainingModel, DilemmaModel, InputError, Learner, NoPast
from dilemmas.model.past import answers, checkpoints
from dilemmas.model.saves import saving
from dilemmas.server.sessions.session import Session

BILL = []


def service():
    """It never answers the same twice."""
    BILL.append(1)
    return random.random()


class Asking(Learner):
    def choose(self):
        return int(service() < 0.5)


class Judging(Learner):
    def pick_mode(self):
        return "NR" if service() < 0.5 else "DR"

    def evaluate(self):
        return super().evaluate() + service()


class Connected(Asking):
    def __init__(self, *args):
        super().__init__(*args)
        self.connection = threading.Lock()  # which cannot be copied


class Haggling(Bargainer):
    def choose(self):
        return int(service() < 0.5)


class Market(BargainingModel):
    player_types = (Haggling, Bargainer)


def among_learners(kind):
    return DilemmaModel(method=[kind, "AR", "AR"], rng=1, compiled=False)


@pytest.mark.parametrize("play_a_checkpoint", [0, 10**9])
@pytest.mark.parametrize("kind", [Asking, Judging, Connected, Haggling])
def test_looking_back_asks_nothing(kind, play_a_checkpoint, monkeypatch):
    monkeypatch.setattr(checkpoints, "PLAY_A_CHECKPOINT", play_a_checkpoint)
    model = Market(rng=1, compiled=False) if kind is Haggling else among_learners(kind)
    seen = [[agent.explain() for agent in stepped(model, 1).players] for _ in range(30)]
    BILL.clear()
    for agent in model.players:
        assert agent.history()["reward"].tolist() == [each[agent.index].reward for each in seen]
        assert [agent.explain(n) for n in (1, 17)] == [seen[n - 1][agent.index] for n in (1, 17)]
    assert model.players[-1].policy().table["visits"].sum() == 30
    assert not BILL


def test_a_history_from_answers_has_the_modes_and_evaluations_that_were_seen():
    model = stepped(among_learners(Judging), 20)
    history = model.players[0].history()
    for column in ("mode", "lambda", "evaluation"):
        assert history[column].tolist() == by_cycle(model, column)[:, 0].tolist()


class Flaky(Learner):
    def choose(self):
        if (self.model.cycle, self.index) == (5, 0):
            raise TimeoutError
        return int(service() < 0.5)

    def evaluate(self):
        if self.model.cycle == 8:
            raise TimeoutError
        return service()


@pytest.mark.parametrize("play", [DilemmaModel.step, lambda model: model.run(1)])
def test_a_service_that_fails_costs_only_that_cycle(play):
    model, seen = among_learners(Flaky), {}
    for cycle in range(1, 13):
        with suppress(TimeoutError):
            play(model)
            seen[cycle] = model.players[1].explain()
    BILL.clear()
    history = model.players[1].history().set_index("cycle")
    assert history["played"].to_dict() == {cycle: why.action for cycle, why in seen.items()}
    assert len(seen) == 10 and all(model.players[1].explain(n) == seen[n] for n in seen)
    assert not BILL


@pytest.mark.parametrize("look", [lambda m: m.at(20), lambda m: m.what_if(20, "alpha", 0.1)])
def test_asking_again_stops_at_the_first_new_answer(look, monkeypatch):
    monkeypatch.setattr(checkpoints, "PLAY_A_CHECKPOINT", 10**9)
    model = stepped(among_learners(Judging), 30)
    BILL.clear()
    with pytest.raises(NoPast, match="agent 1 gives another answer in cycle 1"):
        look(model)
    assert len(BILL) <= 2  # The mode may be the same by luck, but the evaluation never is.


class Meddling(Learner):
    """Neither deed leaves a mark on any move, or on the end of the run."""

    def choose(self):
        if self.model.cycle == 5:
            self.model.players[1].force("D")
        return 1


class Scribbling(Learner):
    method, alpha = "NM", 1.0

    def choose(self):
        if self.model.cycle == 5:
            self.q_recog[self.state, 1] += 100
        return 1


class Envying(Learner):
    method = "adaptive"

    def evaluate(self):
        return super().evaluate() - 1


@pytest.mark.parametrize("kind", [Meddling, Scribbling, Envying])
def test_a_hook_that_does_more_than_answer_is_called_again(kind):
    model = DilemmaModel(method=[kind, "always-D"], gamma=0, rng=1, compiled=False)
    seen = [[agent.explain() for agent in stepped(model, 1).players] for _ in range(12)]
    assert [[agent.explain(n) for agent in model.players] for n in range(1, 13)] == seen


def test_answers_are_saved():
    model = stepped(among_learners(Asking), 20)
    loaded = saving.read(io.BytesIO(saving.to_bytes(model)), [DilemmaModel], [Asking])
    BILL.clear()
    pd.testing.assert_frame_equal(loaded.players[0].history(), model.players[0].history())
    assert not BILL


@pytest.mark.parametrize("answer", [[1, 0, 0, 2], [1, 3, 0, 0], [1, 0, 2, -1], [1, 0, 4, np.nan]])
def test_a_saved_answer_that_cannot_be_is_refused(answer):
    saved, damaged = io.BytesIO(saving.to_bytes(stepped(among_learners(Asking), 2))), io.BytesIO()
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(damaged, "w") as new:
        for name in set(old.namelist()) - {"answers.npy"}:
            new.writestr(name, old.read(name))
        with new.open("answers.npy", "w") as member:
            np.save(member, np.array([answer]))
    with pytest.raises(InputError, match="answers"):
        saving.read(damaged, [DilemmaModel], [Asking])


def test_past_the_limit_the_code_is_asked_again(monkeypatch):
    class Steady(Learner):
        def choose(self):
            BILL.append(1)
            return self.model.cycle % 2

    monkeypatch.setattr(answers, "MOST", 10)
    model = stepped(among_learners(Steady), 20)
    BILL.clear()
    assert model.players[0].history()["action"].tolist() == [1, 0] * 10
    assert len(BILL) == 20


@pytest.mark.usefixtures("uncompiled")
def test_the_app_draws_a_life_and_writes_its_tables_without_asking():
    session = Session(among_learners(Asking))
    ask(session, "go", value=40)
    BILL.clear()
    ask(session, "life")
    assert session.page().life.whole.moves.sum() == 40
    assert "last-40-cycles" in ask(session, "download", "agents")["download"]["name"]
    assert not BILL
