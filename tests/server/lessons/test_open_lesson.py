"""A lesson's card, and what an open lesson shows beside its own run and beside others."""

import re

import pytest
from sessions import ask, downloaded, model_in, restarted, upload

from dilemmas.experiments import run_sweep
from dilemmas.model import DilemmaSettings, InputError
from dilemmas.server.forms.links import fragment_of
from dilemmas.server.lessons import claims
from dilemmas.server.lessons.lesson import TEMPLATE, Lesson, built_in_lessons
from dilemmas.server.lessons.sketch import sketch
from dilemmas.server.sessions.session import Session

WORDS = 'title="t"\nquestion="q"\npredict="p"\nnotice="n"\nanswer="a"\n'


def opened(number):
    ask(session := Session(), "lesson", value=number - 1)
    return session


def shown(session):
    return ask(session, "look")["scene"]["lesson"]


def running(session):
    return [case["label"] for case in shown(session)["cases"] if case["running"]]


def by_games(session):
    ask(session, "page", "games")
    ask(session, "pick", "snowdrift")
    ask(session, "use")


OTHER_RUNS = {
    "a link": lambda s: ask(s, "link", value=fragment_of(DilemmaSettings(game="snowdrift"))),
    "a file": lambda s: upload(s, "load", *downloaded(Session(), "run")),
    "the Games page": by_games,
    "a setting": lambda s: ask(s, "set", value={"gamma": 0.9}),
    "a game changed on the way": lambda s: ask(s, "intervene", "game", "snowdrift"),
}


@pytest.mark.parametrize("way", OTHER_RUNS)
def test_a_lesson_pauses_beside_another_run_and_keeps_the_students_place(way):
    session = opened(1)
    ask(session, "part", value={"part": 2, "guess": "Half and half"})
    before = shown(session)
    OTHER_RUNS[way](session)
    assert shown(session)["paused"] and not running(session) and not shown(session)["hidden"]
    session = restarted(session)
    assert shown(session)["paused"]
    ask(session, "case")
    assert shown(session) == before and not before["paused"]
    assert model_in(session).settings.method == "NM"


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("number", range(1, len(built_in_lessons()) + 1))
def test_every_case_is_marked_as_running_with_any_seed(number):
    session = opened(number)
    for case in shown(session)["cases"]:
        ask(session, "case", value=case["place"])
        ask(session, "set", value={"seed": ""})
        assert case["label"] in running(session) and not shown(session)["paused"]
        assert len(running(session)) == 1 or not shown(session)["variants"]


def test_the_order_of_the_cases_does_not_depend_on_the_answer():
    cases = [f'[[cases]]\nlabel="Of {n}"\nsettings.size={n}\n' for n in (10, 2, 3)]
    cases.append('[[cases]]\nlabel="Usual"\n')
    for order in (cases, cases[::-1]):
        lesson = Lesson.from_bytes((WORDS + "".join(order)).encode(), "mine.toml")
        assert [c.label for c in lesson.cases_as_shown()] == ["Usual", "Of 2", "Of 3", "Of 10"]


def test_unused_controls_come_back_on_request_and_for_the_things_to_try():
    session = opened(1)
    assert "seat" in shown(session)["hidden"] and "tables" not in shown(session)["hidden"]
    for progress in ({"all_controls": True}, {"part": 3}):
        assert ask(session, "part", value=progress)["scene"]["lesson"]["hidden"] == []
    upload(session, "lesson_file", "mine.toml", WORDS.encode())
    assert shown(session)["hidden"] == []
    with pytest.raises(InputError, match="tables"):
        Lesson.from_bytes(f'{WORDS}controls = ["tabels"]'.encode(), "mine.toml")


def test_the_card_of_the_open_lesson_leads_back_to_its_place():
    session = opened(1)
    ask(session, "part", value={"part": 1})
    ask(session, "go", value=5)
    ask(session, "page", "lessons")
    for tab in (session.copy(), session):
        answer = ask(tab, "lesson", value=0)
        assert answer["scene"]["lesson"]["part"] == 1 and answer["frame"]["cycle"] == 5


@pytest.mark.parametrize("after_a_restart", [False, True])
@pytest.mark.parametrize("next_lesson", [1, None])
def test_leaving_a_lesson_can_be_undone(next_lesson, after_a_restart):
    session = opened(1)
    ask(session, "part", value={"part": 1, "guess": "Half and half"})
    before = shown(session)
    ask(session, "lesson", value=next_lesson)
    session = restarted(session) if after_a_restart else session
    ask(session, "undo")
    assert shown(session) == before


def test_the_template_is_a_lesson_whose_answer_holds():
    lesson = Lesson.from_bytes(TEMPLATE.read_bytes(), "my-lesson.toml")
    outcomes = [claims.outcome(case, run_sweep(lesson.sweep(case))) for case in lesson.cases]
    assert len(outcomes) == 2 and claims.doubts(lesson.cases, outcomes) == []


def points_in(path):
    return [(float(x), float(y)) for x, y in re.findall(r"[ML](\S+) ([\d.-]+)", path)]


def test_a_picture_shows_the_lessons_agents_and_payoffs():
    kaleidoscope = built_in_lessons()[10].card["sketch"]
    crowd, lone = (set(points_in(each["path"])) for each in kaleidoscope["agents"])
    assert lone == {(50, 50)} and len(crowd) == 15 * 15 - 1
    # C pays 3 and then 0, and D 5 and then 1. Heights run down from the best payoff.
    c, d = sketch(DilemmaSettings(game="3,0;5,1"))["moves"]
    assert points_in(c["path"]) == [(0, 40), (100, 100)]
    assert points_in(d["path"]) == [(0, 0), (100, 80)]


@pytest.mark.parametrize(
    "settings",
    [
        {"game": "matching-pennies", "space": "ring:1000"},
        {"game": "0,0;0,0", "space": "lattice:60x60,density=0.1"},
        {"game": "commons", "space": "scale-free:30"},
        {"game": "punishment", "space": "random:20,degree=1"},
    ],
)
def test_any_lesson_has_a_small_picture(settings):
    picture = sketch(DilemmaSettings(**settings))
    assert picture["moves"] and "nan" not in str(picture) and len(str(picture)) < 20_000
