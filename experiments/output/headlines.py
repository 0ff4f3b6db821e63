"""The few columns that a figure or a printed table shows."""

from collections.abc import Collection, Iterable

from ...model.interface import trait_measures
from ...model.measures import built_in as measures
from ...model.measures.base import Measure
from ...model.measures.columns import PLAYED, SHARE, action_shares, column, method_shares
from ...model.measures.groups import MEAN, leading_columns
from ...model.measures.turns import REJECTED, TurnOutcomes
from ...model.settings import DilemmaSettings, Settings
from ...model.settings.known_traits import traits_of
from ..stopping import STOP_TITLES, TOOK_OVER, stop_title

OF_THE_PAPER = ["cooperation", "reward", "nr_share"]
MAX_METHODS = 8  # whose shares each get a panel, or a printed column
_BY_ROLE = ("row_reward", "column_reward")
_BREAKDOWNS = (PLAYED, SHARE, REJECTED, "row_", "column_", "cooperation_", "reward_")
_COMMON = {"cycle", "span", *(n for each in measures.BUILT_IN for n in each.titles)}
_COMMON |= TurnOutcomes.titles.keys()


def _own_measures(all_settings: Iterable[Settings]) -> list[type[Measure]]:
    return [each for settings in all_settings for each in getattr(settings, "measures", ())]


def _state_measures(all_settings: Iterable[Settings]) -> list[type[Measure]]:
    games = (each.game for each in all_settings if isinstance(each, DilemmaSettings))
    stages = {type(game.stage): game.stage for game in games}
    return [each for stage in stages.values() for each in measures.of_state(stage)]


def _trait_measures(all_settings: Iterable[Settings]) -> list[type[Measure]]:
    return list(dict.fromkeys(each for one in all_settings for each in trait_measures(one)))


def _of_traits(all_settings: Collection[Settings]) -> list[str]:
    """Return the main columns of the traits, and the means of the parameters that drift."""
    dilemmas = (each for each in all_settings if isinstance(each, DilemmaSettings))
    leading = [name for each in dilemmas for name in leading_columns(traits_of(each).values())]
    means = [each.name for each in _trait_measures(all_settings) if each.name.startswith(MEAN)]
    return list(dict.fromkeys([*leading, *means]))[:MAX_METHODS]


def own_titles(all_settings: Iterable[Settings]) -> dict[str, str]:
    """Return the titles of the columns that the user's measures give, by column."""
    return {n: title for each in _own_measures(all_settings) for n, title in each.titles.items()}


def state_titles(all_settings: Iterable[Settings]) -> dict[str, str]:
    """Return the titles of the columns that the games' memories give, by column."""
    return {each.name: each.title for each in _state_measures(all_settings)}


def title_of(name: str, all_settings: Collection[Settings]) -> str:
    further = (
        *_state_measures(all_settings),
        *_trait_measures(all_settings),
        *_own_measures(all_settings),
    )
    if name not in own_titles(all_settings) | state_titles(all_settings) and (
        title := stop_title(name)
    ):
        return title
    return column(name, further).full_title


def of_the_game(available: Collection[str], all_settings: Collection[Settings]) -> list[str]:
    """Return the columns of the game's state, and of the results that it adds, such as `price`."""
    states, others = state_titles(all_settings), _COMMON | own_titles(all_settings).keys()
    others |= {name for each in _trait_measures(all_settings) for name in each.titles}
    others |= set(filter(stop_title, available)) - states.keys()
    return [n for n in available if n in states or not (n in others or n.startswith(_BREAKDOWNS))]


def main_measures(available: Collection[str], all_settings: Collection[Settings]) -> list[str]:
    """Return the main columns, without shares of actions or methods, or the user's measures."""
    if "reward1" in available and "reward" not in available:
        return ["s", "x"] if "s" in available else ["reward1", "reward2"]
    names = ["cooperation", *of_the_game(available, all_settings), "reward", *_BY_ROLE, "nr_share"]
    names += _of_traits(all_settings)
    return [name for name in names if name in available]


def sweep_measures(available: Collection[str], all_settings: Collection[Settings]) -> list[str]:
    """Return the columns that a sweep shows. Under selection, the methods' shares come first.

    Shares of actions are among them if they are few, and the game has no summary of its own.
    """
    shares = action_shares(available)
    if len(shares) > 4 or of_the_game(available, all_settings):
        shares = []
    further = (name for name in (*STOP_TITLES, *own_titles(all_settings)) if name in available)
    methods = method_shares(available)[:MAX_METHODS]
    if chances := [name for name in available if name.startswith(TOOK_OVER)]:
        return [*chances[:MAX_METHODS], *further]  # What follows a takeover says little.
    return [*methods, *shares, *main_measures(available, all_settings), *further]
