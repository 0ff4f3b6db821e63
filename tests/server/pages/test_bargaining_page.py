"""The Bargaining page."""

from helpers import ran

from dilemmas.model import BargainingModel

CHICKEN = [6, 6, 2, 7, 7, 2, 0, 0]


def test_bargaining(tab):
    tab.click("Bargaining")
    assert "reconstructed" in tab.text(".caveat") and "Nash solution: x = 0.50" in tab.text(".key")
    tab.click("+10 million")
    model = ran(BargainingModel(rng=1), 10**7)
    assert tab.cycle == 10**7 and tab.text(".convention") == model.convention().summary()
    tab.click("Take this seat")
    tab.click("Against the learners")
    tab.click("Action 2")
    model.players[0].force(1)
    assert tab.texts(".moves li")[-1] == ("21", "B")[ran(model, 1).players[1].action]
    tab.fill("Player 1's payoff at 21", "9")
    assert "s and x are absent" in tab.text(".absent") and tab.cycle == 0


def test_a_convention_is_claimed_only_once_it_is_kept():
    for seed in range(10):
        assert not ran(BargainingModel(rng=seed), 3).convention().settled
        assert ran(BargainingModel(rng=seed), 10**6).convention().settled
    assert not ran(BargainingModel(exploration=1, rng=1), 10**5).convention().settled


def test_bargaining_says_only_what_holds(open_tab):
    tab = open_tab(f"#model=bargaining&seed=1&matrix={','.join(map(str, CHICKEN))}")
    assert "A or B gives 9; move 11 gives 12" in tab.text(".charts")
    assert "Nash solution: payoffs (6, 6)" in tab.text(".key")
    tab.click("Step")
    assert "no convention" in tab.text(".convention")
    tab.page.get_by_label("Cycle to go to").fill("1e11")
    tab.page.keyboard.press("Enter")
    tab.page.wait_for_function("() => document.querySelector('.cycle').innerText.length > 7")
    tab.click("Stop")
    assert len(tab.texts(".moves li")) == 30
    tab.fill("Player 1's payoff at 11", "9")
    assert "which player 1 prefers" not in tab.text(".intro")
