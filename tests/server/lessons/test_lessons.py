"""Lessons: what they claim, what is refused on loading, and how a student goes through one."""

import json
from functools import cache

import numpy as np
import pytest
from sessions import ask, model_in, upload

from dilemmas.experiments import Sweep, run_sweep
from dilemmas.model import DilemmaModel, InputError
from dilemmas.server.columns import column
from dilemmas.server.lessons import claims
from dilemmas.server.lessons.lesson import BUILT_IN, Case, Lesson, built_in_lessons, lessons_in
from dilemmas.server.sessions.session import Session

WORDS = 'title="<b>Mine</b>"\nquestion="q"\npredict="p"\nnotice="n"\nanswer="a"\n'
BACKWARDS = f"""{WORDS}trials = 10
[[cases]]
label = "Selfish"
settings = {{ method = "NM" }}
[[cases]]
label = "Caring"
settings = {{ method = "NR" }}
"""


@cache
def results_of(number):
    lesson = built_in_lessons()[number - 1]
    return [run_sweep(lesson.sweep(case)) for case in lesson.cases]


def trials_of(number, *quoted):
    """The trials of each case, of a lesson whose answer has these words."""
    assert all(words in built_in_lessons()[number - 1].answer for words in quoted)
    return [results.trials for results in results_of(number)]


@pytest.mark.parametrize("number", range(1, len(built_in_lessons()) + 1))
def test_each_lessons_order_holds(number):
    cases = built_in_lessons()[number - 1].cases
    assert len(cases) > 1
    assert claims.doubts(cases, list(map(claims.outcome, cases, results_of(number)))) == []


def test_the_numbers_that_the_lessons_quote():
    caring, selfish = trials_of(1, "near −1.5", "one move in eight", "nine moves in ten")
    assert selfish.reward.mean() == pytest.approx(-1.5, abs=0.05)
    assert selfish.cooperation.mean() == pytest.approx(1 / 8, abs=0.02)
    assert caring.cooperation.mean() == pytest.approx(0.9, abs=0.03)
    own, caring = trials_of(2, "about two runs in three")
    assert (own.cooperation < 0.05).all() and 0.55 < (caring.cooperation > 0.1).mean() < 0.78
    assert trials_of(3, "stays in DR")[1].nr_share.mean() < 0.02
    assert trials_of(4, "much of the time")[0].cooperation_AR.min() > 0.5
    first, second = trials_of(6, "nearly always in most", "many runs end in taking turns", "70%")
    assert (second.x < 0.1).mean() > 0.7 and first.x.between(0.4, 0.6).mean() > 0.25
    assert first.x.mean() == pytest.approx(0.7, abs=0.1)
    adaptive, paper = trials_of(7, "about −2", "near −4", "all cooperate")
    assert adaptive.reward_adaptive.between(-2.1, -1.9).all() and (paper.reward_AR < -3.8).all()
    assert run_sweep(Sweep(settings={"method": "adaptive"})).trials.cooperation.mean() > 0.9


def varied(number, **changes):
    """The trials of a lesson's own settings, with a change that it suggests."""
    sweep = built_in_lessons()[number - 1].sweep(None)
    return run_sweep(sweep.replace(settings=sweep.settings | changes)).trials


def test_what_the_lesson_on_the_commons_says():
    quota, caring, selfish = trials_of(8, "nine runs in ten", "an eighth", "about 1.5", "over 4")
    assert quota.reward.mean() == pytest.approx(8 * 0.625)  # where regrowth equals the catch
    assert (selfish.stock < 0.2).mean() > 0.8 and 4 < caring.reward.mean() < 4.8
    assert selfish.stock.median() == pytest.approx(1 / 8, abs=0.02)
    assert selfish.reward.median() == pytest.approx(1.5, abs=0.1)
    assert varied(8, gamma=0.95).reward.mean() > 3


def test_what_the_lesson_on_punishment_says():
    fines, careless, careless_fines, none = trials_of(9, "about 0.5", "twice as", "a third")
    assert fines.reward.mean() == pytest.approx(0.5, abs=0.05) and (none.reward < 0.1).all()
    assert 1.7 < fines.played_C.mean() / fines.played_P.mean() < 2.7
    later = run_sweep(built_in_lessons()[8].sweep(None).replace(cycles=30_000)).trials
    assert later.played_D.mean() == pytest.approx(1 / 3, abs=0.08)
    assert 1 - careless_fines.played_D.max() > careless.cooperation.max()
    assert careless_fines.reward.mean() < careless.reward.mean() - 0.05


def test_what_the_lesson_on_collusion_says():
    forgetful, patient, impatient = trials_of(10, "near 1.8", "about 0.85", "about 0.2")
    assert patient.price.mean() == pytest.approx(1.8, abs=0.05)
    assert patient.profit_gain.mean() == pytest.approx(0.85, abs=0.07)
    assert impatient.profit_gain.mean() == pytest.approx(0.2, abs=0.07)
    assert forgetful.profit_gain.mean() > 0.9


def replies_to_a_cut(case, seeds):
    """The two firms' prices, by seed and cycle, around the lesson's forced cut."""
    session, lesson, found = Session(), built_in_lessons()[9], []
    ask(session, "lesson", value=9)
    for seed in seeds:
        model = DilemmaModel(lesson.preset(lesson.cases[case]).replace(seed=seed), watch=[])
        model.run(lesson.cycles, lesson.cycles)
        session.open(model)
        reply = ask(session, "force")["scene"]["lesson"]["reply"]
        assert reply["rows"][reply["forced"]][:2] == [lesson.cycles + 4, "1.47"]
        found.append([row[1:] for row in reply["rows"]])
    return np.array(found, float)


def test_a_price_cut_is_answered_only_by_firms_that_remember():
    prices = replies_to_a_cut(1, range(30))
    assert (prices[:, 4, 1] < prices[:, :4, 1].mean(axis=1)).mean() >= 0.7
    assert prices[:, -3:].mean() == pytest.approx(prices[:, :3].mean(), abs=0.03)
    prices = replies_to_a_cut(0, range(10))
    assert (prices[:, 4, 1] == prices[:, 3, 1]).mean() >= 0.8


def test_what_the_lesson_on_the_kaleidoscope_says():
    quoted = ("About a third", "near 0.32", "block of nine", "nine in ten")
    mild, greater, one, scattered, mixed = trials_of(11, *quoted)
    assert greater.cooperation.mean() == pytest.approx(0.9, abs=0.03)
    assert np.allclose(mild.cooperation, 1 - 9 / 99**2) and (mixed.cooperation == 0).all()
    assert one.cooperation.nunique() == 1
    assert scattered.cooperation.mean() == pytest.approx(0.318, abs=0.015)  # as published
    model, pictures = DilemmaModel(built_in_lessons()[10].preset(), watch=[]), []
    for _ in range(20):
        model.run(25)
        pictures.append(np.reshape([agent.method for agent in model.players], (99, 99)))
    assert all((each == each.T).all() and (each == each[::-1]).all() for each in pictures)
    assert len({each.tobytes() for each in pictures}) == 20
    assert model.summary(400)["cooperation"] == pytest.approx(1 / 3, abs=0.04)


def test_what_the_lesson_on_the_length_of_a_match_says():
    quoted = ("0.7 a cycle, and ewa 3.4", "1.9 and ewa 1.2", "four matches in five")
    short, long, *_ = trials_of(14, *quoted, "more often than not")
    rewards = ["reward_adaptive", "reward_ewa"]
    assert [*short[rewards].mean(), *long[rewards].mean()] == pytest.approx(
        [0.7, 3.4, 1.9, 1.2], abs=0.1
    )
    assert short.cooperation_adaptive.mean() > 0.5 > long.cooperation_adaptive.mean()
    assert (long.reward_adaptive > long.reward_ewa).mean() == pytest.approx(0.8, abs=0.1)


def test_what_the_lesson_on_partners_says():
    quick, slower, slow, never = trials_of(12, "one agent in twelve", "five runs in six")
    assert (quick.cooperation > 0.99).mean() > 0.95
    assert quick.sitting_out.mean() == pytest.approx(1 / 12, abs=0.015)
    assert 0.6 < quick["share_always-D"].mean() / quick.sitting_out.mean() < 0.9
    assert (slower.cooperation > 0.5).mean() == pytest.approx(5 / 6, abs=0.12)
    assert slower.cooperation.between(0.05, 0.95).mean() < 0.15
    assert (slow.cooperation < 0.5).mean() > 0.9 and never.cooperation.mean() < 0.01
    early = run_sweep(built_in_lessons()[11].sweep(None).replace(cycles=10, trials=30)).trials
    assert early.cooperation.mean() < 0.45  # from a half


def test_what_the_lesson_on_being_watched_says():
    excused, *others = trials_of(15, "nine times in ten", "help fades", "never find out")
    assert excused.cooperation.between(0.85, 0.95).all()
    assert (excused.good_cooperation_with_good > 0.9).all()
    assert excused.good_cooperation_with_bad.mean() < 0.3
    assert all(each.cooperation.mean() < 0.2 for each in others)


def test_what_the_lesson_on_tags_says():
    quoted = ("nearly every run", "half of the runs", "a little better off", "always loses")
    minority, halves, unseen = trials_of(16, *quoted)
    assert (halves.tag_reward_gap > 0.3).mean() > 0.9 and (unseen.tag_reward_gap < 0.1).all()
    assert 0.35 < (halves.tag_red_reward > halves.tag_blue_reward).mean() < 0.65
    assert halves.reward.mean() > unseen.reward.mean() + 0.03
    assert (minority.tag_red_reward < minority.tag_blue_reward).all()


def test_what_the_lesson_on_the_ultimatum_says():
    quoted = "between 2 and 3", "three times in ten", "gives away 7", "mostly offered 0 or 1"
    giver, both, selfish, taker = trials_of(17, *quoted)
    assert selfish.offer.mean() == pytest.approx(2.5, abs=0.2)
    assert selfish.offer.between(2, 3).mean() > 0.7
    assert selfish.rejected_1.mean() == pytest.approx(0.3, abs=0.05)
    assert both.played_reject.mean() < 0.01 and both.offer.std() > 2
    assert giver.offer.mean() == pytest.approx(7, abs=0.5)
    assert (taker.played_0 + taker.played_1).mean() > 0.7


def test_what_the_lesson_on_conventions_says():
    quoted = ("a hundred cycles", "a third of the runs", "one meeting in seven")
    strangers, pairs, ring, careless = trials_of(13, *quoted)
    words = ["played_A", "played_B", "played_C"]
    early = run_sweep(built_in_lessons()[12].sweep(None).replace(cycles=100)).trials
    assert (early[words].max(axis=1) > 0.95).mean() > 0.9
    assert (strangers[words] > 0.95).mean().between(0.18, 0.48).all()  # three standard errors
    assert pairs.reward.min() > 0.95 and pairs[words].max(axis=1).mean() < 0.5
    assert ring[words].max(axis=1).mean() < 0.6
    assert 1 - ring.reward.mean() == pytest.approx(1 / 7, abs=0.03)
    assert careless.reward.mean() == pytest.approx(1 / 3, abs=0.02)


def test_a_lesson_may_use_a_matrix_and_its_columns():
    text = f"""{WORDS}trials = 5
    force = {{ label = "Be odd", action = "Left", agent = 1 }}
    [settings]
    method = "NM"
    [settings.game]
    matrix = [[4, 4], [0, 0], [0, 0]]
    columns = [[0, 4], [0, 4], [0, 4]]
    actions = ["Up", "Middle", "Down"]
    column_actions = ["Left", "Right"]
    [[cases]]
    label = "Dominant"
    measure = "played_Right"
    [[cases]]
    label = "Dominated"
    measure = "played_Down"
    """
    session = Session()
    upload(session, "lesson_file", "mine.toml", text.encode())
    assert ask(session, "force")["scene"]["lesson"]["reply"]["rows"][3][:2] == [4, "Left"]
    checked = ask(session, "check")["scene"]["lesson"]["checked"]
    assert checked["doubts"] == [] and checked["rows"][0]["measure"] == "Playing Right"
    for good, bad, complaint in [
        ("played_Down", "cooperation", "case 'Dominated'.*cooperation"),
        ("agent = 1", "agent = 0", "force.*Up, Middle, Down"),
        ("agent = 1", "agent = 9", "force.*no agent 9"),
        ("[[4, 4]", "[[4]", "ragged"),
        ('"Middle"', '"Up_low"', "case 'Dominant'.*interval of played_Up"),
    ]:
        with pytest.raises(InputError, match=complaint):
            Lesson.from_bytes(text.replace(good, bad).encode(), "mine.toml")


def test_lessons_come_in_the_order_of_their_numbers(tmp_path):
    for name in ("10-a", "9-b", "1-c"):
        (tmp_path / f"{name}.toml").write_text(WORDS.replace("<b>Mine</b>", name))
    assert [lesson.title for lesson in lessons_in(tmp_path)] == ["1-c", "9-b", "10-a"]


@pytest.mark.parametrize(
    ("case", "complaint"),
    [
        ('measure = "cooperaton"', "case 'Big'.*cooperation"),
        ('measure = "reward_NM"', "case 'Big'.*reward_NM"),
        ("settings = { alpha = 7 }", "case 'Big'.*alpha"),
        ('settings = { place = { 9 = "NM" } }', "case 'Big'.*9"),
        ('settings = { space = "lattice:200x200" }', "case 'Big'.*22,500"),
        ('settings = { size = 3000, observe = "count" }', "limit|allows"),
    ],
)
def test_a_faulty_case_is_refused_on_loading(tmp_path, case, complaint):
    (tmp_path / "mine.toml").write_text(f'{WORDS}[[cases]]\nlabel = "Big"\n{case}')
    with pytest.raises(InputError, match=f"^mine.toml: .*({complaint})"):
        lessons_in(tmp_path)


def test_a_check_fits_in_the_apps_time():
    cases = '[settings]\nspace = "lattice:70x70"\n[[cases]]\nlabel = "One"'
    fitting = Lesson.from_bytes((WORDS + cases).encode(), "mine.toml").trials
    assert 2 <= fitting < 100
    with pytest.raises(InputError, match=f"mine.toml: .*trials = {fitting},"):
        Lesson.from_bytes(f"{WORDS}trials = 100\n{cases}".encode(), "mine.toml")


def test_measures_have_their_own_titles():
    assert column("cooperation_clustering").title == "Clustering of C"
    assert column("reward_sd").title == "Inequality"
    assert column("cooperation_always-D")[1:3] == ("Playing C, of always-D", True)


@pytest.mark.parametrize(
    ("second", "alike", "doubt"),
    [((1, 0, 2), False, "cannot tell"), ((5, 4, 6), True, "differ"), ((), False, "compared")],
)
def test_doubts_about_an_order(second, alike, doubt):
    cases = [Case(label="a"), Case(label="b", alike=alike)]
    (found,) = claims.doubts(cases, [claims.Outcome(2, 1, 3), claims.Outcome(*second)])
    assert doubt in found


def test_a_teachers_lessons_come_first_and_leave_our_numbers_alone():
    text = WORDS.replace('"q"', '"It pays 1.5. Is that much?"')
    session = Session(lessons=[Lesson.from_bytes(text.encode(), "mine.toml")])
    theirs, *ours = ask(session, "page", "lessons")["scene"]["units"]
    (card,) = theirs["cards"]
    assert theirs["title"] == "From your teacher" and card["summary"] == "It pays 1.5."
    assert ask(session, "lesson", value=card["place"])["scene"]["lesson"]["title"] == "<b>Mine</b>"
    titles = {card["label"]: card["title"] for unit in ours for card in unit["cards"]}
    assert titles["Lesson 1"] == "Why selfish learners sink" and len(titles) == len(
        built_in_lessons()
    )
    assert titles["Lesson 8"] == "The tragedy of the commons"


def test_a_group_after_lesson_7_has_its_learners():
    session = Session()
    ask(session, "lesson", value=6)
    assert [agent.method for agent in model_in(session).players] == ["adaptive", *["always-D"] * 3]
    ask(session, "page", "games")
    ask(session, "use", "group")
    assert "adaptive" in {agent.method for agent in model_in(session).players}


def test_the_lessons_page_is_rebuilt_from_its_recipe():
    session = Session()
    upload(session, "lesson_file", "mine.toml", BACKWARDS.encode())
    ask(session, "part", value={"part": 2, "guess": "Yes"})
    ask(session, "check")
    page, again = session.page("lessons"), Session().page("lessons")
    list(again.rebuild(json.loads(json.dumps(page.recipe()))))
    assert again.current_on("dilemma") == page.current_on("dilemma")
    assert again.scene() == page.scene() and again.current_on("dilemma")["checked"]["doubts"]
    with pytest.raises(InputError, match="part"):
        list(again.rebuild({"progress": {"part": 9}}))


def test_a_student_goes_through_a_lesson(tab):
    tab.click("Lessons")
    assert len(tab.texts(".lessons button")) == len(built_in_lessons())
    for name in ("Lesson 1", "Defecting", "Set-up"):
        tab.click(name)
    tab.fill("Seed", "77")
    tab.page.locator(".sidebar .tabs button").first.click()
    for name in ("Caring (NR)", "Run to cycle", "Next: the answer", "Check it"):
        tab.click(name)
    assert not tab.texts(".inspector .seat")
    tab.page.get_by_label("Show all controls").check()
    tab.page.wait_for_selector(".inspector .seat")
    assert tab.cycle == 3000 and tab.texts(".checked td b")[1].startswith("−1")
    assert "bear out" in tab.text(".verdicts")
    tab.click("Games")
    tab.click("Watch")
    assert "You predicted: Defecting" in tab.text(".lesson")
    tab.page.set_viewport_size({"width": 768, "height": 1024})
    assert tab.page.locator(".lesson").bounding_box()["y"] < 300  # beside the run, not below it
    tab.click("Set-up")
    assert tab.page.get_by_label("Seed").input_value() == "77"
    tab.choose("Game", "snowdrift")
    tab.page.locator(".sidebar .tabs button").first.click()
    assert "You predicted" not in tab.text(".lesson")
    for name in ("Back to the lesson", "Previous"):
        tab.click(name)
    assert tab.texts(".cases button") == ["Selfish (NM) shown", "Caring (NR)"]


def test_a_teacher_loads_a_lesson(tab):
    tab.click("Lessons")
    with tab.page.expect_download() as download:
        tab.click("Download a template")
    assert Lesson.from_bytes(download.value.path().read_bytes(), "it.toml").title == "Crowds"
    tab.upload("lesson_file", "typo.toml", f'{BACKWARDS}measure = "rewad"'.encode())
    assert "typo.toml: case 'Caring'" in tab.text(".toast")
    tab.upload("lesson_file", "mine.toml", f"{BACKWARDS}[settings]\nsize = 3".encode())
    assert tab.text(".lesson h2") == "<b>Mine</b>" and len(tab.texts(".agent")) == 3
    for name in ("Next: watch", "Next: the answer", "Check it"):
        tab.click(name)
    assert "contradict the lesson" in tab.text(".verdicts")


def test_a_student_forces_a_price_cut(tab):
    for name in ("Lessons", "Lesson 10", "Well above", "Run to cycle", "Force a price cut"):
        tab.click(name)
    assert tab.text(".reply .forced").startswith("2,000,004 1.47 (forced)")
    tab.click("Impatient")
    assert tab.cycle == 0 and not tab.texts(".reply")


def test_the_built_in_lessons_pass_the_checks_that_a_teachers_must():
    assert [*map(dict, lessons_in(BUILT_IN))] == [*map(dict, built_in_lessons())]


def test_what_the_lesson_on_the_town_says():
    quoted = "about half of the time", "almost never", "even more often than in the west"
    of_aa, of_ar = trials_of(18, *quoted)
    west, east = "nr_share_in_prisoners-dilemma", "nr_share_in_independent"
    assert of_ar[west].mean() == pytest.approx(0.5, abs=0.05) and of_ar[east].mean() < 0.03
    assert (of_aa[east] > of_aa[west]).all()


def test_what_the_lesson_on_empathy_says():
    found = trials_of(19, "the full 2", "about 1.1", "about −1.5")
    assert [each.reward.mean() for each in found] == pytest.approx([2, 1.1, -1.5], abs=0.06)
