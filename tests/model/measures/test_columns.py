"""What columns are called, and which of them a figure or a printed table shows."""

import pytest

from dilemmas.experiments import Sweep, run_sweep
from dilemmas.experiments.output.figures import run_figure
from dilemmas.experiments.output.headlines import sweep_measures, title_of
from dilemmas.model import BargainingModel, DilemmaModel, InputError
from dilemmas.model.measures.columns import column, method_shares
from dilemmas.server.sessions.session import Session


def test_a_societys_columns_have_titles():
    assert column("share_always-D")[1:3] == ("Share of always-D", True)
    assert column("sitting_out")[1:3] == ("Sitting out", True)
    assert title_of("sitting_out", []) == "Share sitting out"
    assert title_of("nr_share", []) == "Share in NR"


def test_the_methods_shares_are_headlines():
    model = DilemmaModel(method=["always-C", "always-D"] * 2, selection="best", rng=1)
    model.step()
    model.step()
    shown = sweep_measures(model.summary(), [model.settings])
    assert shown == ["share_always-C", "share_always-D", "cooperation", "reward", "nr_share"]
    first = run_figure(model).axes[0]
    assert first.get_title() == "Share of each method"
    assert [list(line.get_ydata()) for line in first.lines] == [[0.5, 0], [0.5, 1]]


def test_a_bargains_shares_are_not_of_methods():
    model = BargainingModel(rng=1)
    model.step()
    assert "share_11" in model.summary() and method_shares(model.summary()) == []


def game_of(*actions):
    return {"matrix": [[1, 0], [0, 1]], "actions": actions}


def care(now):
    return now.reward


def care_high(now):
    return now.neighbor_reward


@pytest.mark.parametrize(
    ("plan", "clash"),
    [
        ({"settings": {"game": game_of("a", "a_low"), "method": "NM"}}, "played_a_low"),
        ({"settings": {"game": game_of("a_sd", "a"), "method": "NM"}}, "played_a_sd"),
        ({"settings": {"method": [care, care_high]}}, "cooperation_care_high"),
        (
            {
                "settings": {"method": "NM"},
                "vary": {"game": [game_of(*"ab"), game_of("c", "a_low")]},
            },
            "played_a_low",
        ),
    ],
)
def test_a_name_that_a_summary_needs_is_refused_before_any_trial(plan, clash, tmp_path):
    with pytest.raises(InputError, match=f"{clash} is a column of its own.*Rename"):
        run_sweep(Sweep(**plan), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.usefixtures("uncompiled")
def test_compare_shows_no_interval_that_is_another_actions_mean():
    session = Session(DilemmaModel(game=game_of("a", "a_low"), method="NM", rng=1))
    session.answer({"do": "page", "name": "compare"})
    answer = session.answer({"do": "repeat"})
    while "busy" in answer:
        answer = session.answer({"do": "look"})
    assert "interval of played_a" in str(answer["error"])
