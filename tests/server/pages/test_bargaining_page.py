"""The Bargaining page."""

import numpy as np
import pytest
from helpers import ran
from screens import press, shown, sit
from sessions import ask

from dilemmas.model import BargainingModel
from dilemmas.model.games.bargain import BargainingGame
from dilemmas.server.pages.bargaining import wording
from dilemmas.server.sessions.session import Session

PAPERS = [8, 4, 2, 3, 6, 2, 4, 6]
CHICKEN = [6, 6, 2, 7, 7, 2, 0, 0]
PENNIES = [1, -1, -1, 1, -1, 1, 1, -1]


def link_to(matrix):
    return f"#model=bargaining&seed=1&matrix={','.join(map(str, matrix))}"


def trained(seed):
    session = Session(BargainingModel(rng=seed))
    ask(session, "go", value=10**6)
    return session


def frame_of(session):
    return session.page().frame()


def test_the_page_leads_with_who_gets_what(tab):
    tab.click("Bargaining")
    tab.click("A note on the paper")
    assert "reconstructed" in tab.text(".caveat")
    tab.click("+10 million")
    model = ran(BargainingModel(rng=1), 10**7)
    pattern = model.convention().cycle
    rewards = np.mean([{"A": (8, 4), "B": (4, 6)}[name] for name in pattern], axis=0)
    assert tuple(tab.texts(".basis .tile")) == pattern
    assert tab.texts(".takings b") == [*map(shown, rewards)]

    tab.page.set_viewport_size({"width": 390, "height": 720})
    sit(tab)
    press(tab, "2")  # Player 1 gives way.
    model.players[0].force(1)
    mark, rewards = [("○", ["6", "2"]), ("B", ["4", "6"])][ran(model, 1).players[1].action]
    assert tab.texts(".last-outcomes .tile")[-1] == mark and tab.texts(".takings b") == rewards
    assert tab.text(".deal h2") == "You are player 1." and not tab.texts(".basis .tile")
    for part in (".seated", ".last-outcomes"):
        box = tab.page.locator(part).bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= 720


def test_the_page_says_only_what_holds_for_other_payoffs(open_tab):
    tab = open_tab(link_to(CHICKEN))
    assert "Agreeing gives 9; “Both give way” gives 12" in tab.text(".charts")
    tab.click("Theory")
    assert "(Nash solution): 6 and 6 ◇" in tab.text(".key")
    tab.click("Step")
    assert "No convention" in tab.text(".deal h2")
    tab.page.get_by_label("Cycle to go to").fill("1e11")
    tab.page.keyboard.press("Enter")
    tab.page.wait_for_function("() => document.querySelector('.cycle').innerText.length > 7")
    tab.click("Stop")
    assert len(tab.texts(".last-outcomes .tile")) == 30
    tab.fill("Player 1's payoff, top left", "9")
    assert "no two rival agreements" in tab.text(".absent")
    assert "way" not in tab.text(".deal") and "Up and left pays 9 and 6" in tab.text(".deal")


def test_rounding_does_not_hide_that_two_solutions_differ(open_tab):
    matrix = [payoff + 1000 for payoff in PAPERS]
    tab = open_tab(link_to(matrix))
    tab.click("Theory")
    tab.choose("With no deal", "maximin")
    written = [text.split(": ")[1].split()[0] for text in tab.texts(".key li")[:2]]
    solutions = [
        each for each in BargainingGame(matrix).solutions if each.disagreement == "maximin"
    ]
    assert [*map(float, written)] == pytest.approx([s.payoffs[0] for s in solutions], abs=0.05)
    assert written[0] != written[1]


@pytest.mark.parametrize("matrix", [PAPERS, CHICKEN])
@pytest.mark.parametrize("rows", [1, -1])
@pytest.mark.parametrize("columns", [1, -1])
def test_names_follow_the_payoffs_wherever_they_stand(matrix, rows, columns):
    game = BargainingGame(np.reshape(matrix, (2, 2, 2))[::rows, ::columns])
    first, second = wording.moves(game)
    named = {
        outcome.name: (first[i // 2], second[i % 2], *game.points[i])
        for i, outcome in enumerate(wording.outcomes(game))
    }
    is_papers = matrix == PAPERS
    assert named == {
        "Player 1's way": ("Insist", "Give way", *((8, 4) if is_papers else (7, 2))),
        "Player 2's way": ("Give way", "Insist", *((4, 6) if is_papers else (2, 7))),
        "Both insist": ("Insist", "Insist", *((2, 3) if is_papers else (0, 0))),
        "Both give way": ("Give way", "Give way", *((6, 2) if is_papers else (6, 6))),
    }


@pytest.mark.parametrize(
    ("matrix", "pattern", "words"),
    [
        (PAPERS, [0], "Player 1 gets its way, again"),
        (PAPERS, [3], "Player 2 gets its way, again"),
        (PAPERS, [0, 3], "half of the time"),
        (PAPERS, [0, 3, 3], "player 2 gets its way in 2 cycles out of 3"),
        (PAPERS, [0, 1, 3], "3 cycles, and agree in 2"),
        (PAPERS, [1, 2], "agree in none"),
        (CHICKEN, [0], "Both give way, again"),
        (PENNIES, [2], "Down and left, again"),
        (PENNIES, [0, 3], "a pattern of 2 cycles."),
    ],
)
def test_a_convention_in_words(matrix, pattern, words):
    assert words in wording.convention(BargainingGame(matrix), pattern)


def test_a_convention_is_claimed_only_once_it_is_kept():
    for seed in range(10):
        assert not ran(BargainingModel(rng=seed), 3).convention().settled
        assert ran(BargainingModel(rng=seed), 10**6).convention().settled
    assert not ran(BargainingModel(exploration=1, rng=1), 10**5).convention().settled


def test_no_convention_is_claimed_beside_a_persons_moves_or_forced_ones():
    session = trained(seed=1)
    assert "pattern" in frame_of(session)["deal"]
    ask(session, "seat", "present")
    for _ in range(5):
        ask(session, "move", value=0)
        assert "pattern" not in frame_of(session)["deal"]
    ask(session, "seat", "leave")
    ask(session, "step", value=29)
    assert "forced" in frame_of(session)["deal"]["headline"]
    ask(session, "step", value=1000)
    assert "pattern" in frame_of(session)["deal"]


def test_no_convention_is_claimed_that_the_latest_cycles_do_not_show():
    session = trained(seed=1)
    before = frame_of(session)
    for player in session.page().model.players:  # Both now want, and expect, to give way.
        own = 1 - player.index
        player.q[:], player.p[:] = 0, 1e-3
        player.q[:, own], player.p[:, own, 1 - own] = 100, 1
    assert session.page().model.convention().summary() == "The pair repeats 21."
    assert before["latest"].count(2) < 15 and "pattern" not in frame_of(session)["deal"]
    ask(session, "step", value=30)
    assert frame_of(session)["deal"]["headline"] == "Both give way, again and again."
