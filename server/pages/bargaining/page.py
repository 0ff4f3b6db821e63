"""The Bargaining page."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from ....agents.bargainer import Bargainer
from ....agents.common.spec import number_text
from ....agents.methods.pqh import PQh
from ....agents.now import FORCED
from ....agents.parts import Table
from ....model import BargainingModel, CycleModel
from ....model.convention import Convention
from ....model.games.bargain import CAVEAT
from ....model.interface import can_explain
from ...forms import game_form
from ...messages import Request, finite, packed
from ..common import recent_cycles, tables
from ..common.charts import chart_data
from ..common.downloads import Downloads
from ..common.seat import Seats
from . import wording

CYCLES_SHOWN = 30
_STRETCH = 4  # cycles in a row that are compared with the convention
# The settings that each player has, with their titles and a second line.
_MEMORY = {"history": ("Memory", "in cycles, h")}
_LEARNING = {
    "learning_rate": ("Learning rate", "α"),
    "discount": ("Weight of the future", "below 1"),
    "temperature": ("Exploration", "T"),
    "exploration": ("Random moves", "their chance"),
    "prediction_rate": ("Prediction rate", "of the partner's moves"),
}


class BargainingPage(Seats, Downloads):
    kind = "bargaining"
    _convention: Convention | None = None
    _convention_at = 0.0  # seconds
    _playing = False

    @property
    def model(self) -> BargainingModel:
        model = self.run.model
        assert isinstance(model, BargainingModel)
        return model

    def trained_at(self) -> int:
        return game_form.TRAINING["bargaining"]

    def adopt(self, model: CycleModel) -> None:
        super().adopt(model)
        model.watch("all")
        self._convention = None

    def scene(self) -> dict[str, Any]:
        game, settings = self.model.game, self.model.settings
        return {
            **super().scene(),
            "setup": {
                "memory": self._fields(_MEMORY),
                "learning": self._fields(_LEARNING),
                "matrix": settings.text("matrix").split(","),
                "seed": str(settings.seed),
            },
            "caveat": CAVEAT,
            "move_names": wording.moves(game),
            "outcomes": [outcome._asdict() for outcome in wording.outcomes(game)],
            "agreement": self._agreement(),
            "points": game.points.tolist(),
            "hull": game.hull,
            "region": packed(game.mixing_region()),
            "disagreements": game.disagreement_points,
            "solutions": [asdict(solution) for solution in game.solutions],
        }

    def _fields(self, titles: dict[str, tuple[str, str]]) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "title": title,
                "hint": hint,
                "values": [*map(number_text, getattr(self.model.settings, name))],
            }
            for name, (title, hint) in titles.items()
        ]

    def _agreement(self) -> dict[str, Any] | None:
        """Return what s is read against. Its `best` may beat both agreements, as in Chicken."""
        game = self.model.game
        if not game.agreements:
            return None
        s, outcome = game.best_s
        best = None if outcome in game.agreements else {"s": s, "outcome": outcome}
        return {"weight": game.s_weight, "s": game.perfect_s, "best": best}

    def do_play(self, request: Request) -> None:
        self._playing = True
        super().do_play(request)

    def frame(self) -> dict[str, Any]:
        model = self.model
        first, past = recent_cycles.recent_past(self.run, (0, 1))
        latest, forced = _latest_cycles(past[0], past[1])
        return {
            **super().frame(),
            "charts": chart_data(model, ("s", "x", "reward1", "reward2")),
            "latest": latest,
            "unknown": recent_cycles.why_unknown(self.run, first, past),
            "average": self._average() if model.cycle else None,
            "deal": self._deal(latest, forced),
            "player": self._player(),
        }

    def _average(self) -> dict[str, Any]:
        summary = self.model.summary(max(50, self.model.cycle // 50))
        return {
            name: finite(summary.get(name, np.nan)) for name in ("span", "reward1", "reward2", "x")
        }

    def _deal(self, latest: list[int], forced: bool) -> dict[str, Any]:
        """Return the page's headline. It names a convention only if the latest cycles show it."""
        if self.seat:
            return {"headline": f"You are player {self.seat['agent'] + 1}."}
        if not self.model.cycle:
            return {"headline": "Two learners bargain. Who will get what?"}
        found = self._convention_now()
        if not found.settled:
            return {"headline": "No convention at present: they are unsure of each other's moves."}
        if forced:
            return {"headline": "A move was forced. Play on to see what they settle into."}
        pattern = self._numbered(found.cycle)
        if not _follows(latest, pattern):
            return {"headline": "The latest cycles keep to no one convention."}
        return {
            "headline": wording.convention(self.model.game, pattern),
            "pattern": pattern,
            "breaks": [
                {**asdict(each), "moves": self._numbered(each.moves)}
                for each in found.deviations[:2]  # each player's, at the pattern's first cycle
            ],
        }

    def _convention_now(self) -> Convention:
        """Return the pair's convention. It is slow to find, so in play it may be 0.5 s old."""
        playing, self._playing = self._playing, False
        if not (playing and self._convention) or time.monotonic() > self._convention_at + 0.5:
            self._convention, self._convention_at = self.model.convention(), time.monotonic()
        return self._convention

    def _numbered(self, names: Sequence[str]) -> list[int]:
        """Return the numbers of outcomes, from the names that the model gives them."""
        return [self.model.game.move_names.index(name) for name in names]

    def _remembered(self, state_name: str) -> list[int]:
        return [] if state_name == "nothing" else self._numbered(state_name.split())

    def _player(self) -> dict[str, Any]:
        player = self.model.players[self.selected]
        return {
            "last": self._last_cycle_of(player) if can_explain(player) else None,
            "remembers": self._remembered(player.state_name(player.state)),
            "values": player.values(player.state),
            "expects": [player.prediction(player.state, own) for own in (0, 1)],
            "forced": player.forced,
            "grid": self._table_of(player),
        }

    def _last_cycle_of(self, player: Bargainer) -> dict[str, Any]:
        why = player.explain()
        return {**asdict(why), "state": self._remembered(why.state)}

    def _table_of(self, player: Bargainer) -> dict[str, Any]:
        """Return a page of the player's Q table, with its rows named by the tiles' marks."""
        grid = tables.grid(player, [PQh.declared(Table)["q"]], self.turned.get("q"))
        outcomes = wording.outcomes(self.model.game)
        for row in grid["rows"]:
            marks = (outcomes[each].mark for each in self._remembered(row["name"]))
            row["name"] = " ".join(marks) or row["name"]
        return grid


def _latest_cycles(one: np.ndarray, two: np.ndarray) -> tuple[list[int], bool]:
    """Return the latest outcomes in both players' rows, and whether any of their moves was forced.

    They go back only as far as no cycle is missing.
    """
    count = min(len(one), len(two), CYCLES_SHOWN)
    one, two = one[len(one) - count :], two[len(two) - count :]
    unbroken = one["cycle"] + np.arange(count)[::-1] == one["cycle"].max(initial=0)
    one, two = one[unbroken], two[unbroken]
    forced = FORCED in one["cause"] or FORCED in two["cause"]
    return (2 * one["action"] + two["action"]).tolist(), forced


def _follows(latest: list[int], pattern: list[int]) -> bool:
    """Return whether most stretches of the latest outcomes occur in the repeated pattern.

    Not all need to, since the players make a random move now and then.
    """
    length = min(len(pattern), _STRETCH)
    expected = set(_stretches(pattern + pattern[: length - 1], length))
    fits = [stretch in expected for stretch in _stretches(latest, length)]
    return 2 * sum(fits) > len(fits)


def _stretches(outcomes: list[int], length: int) -> list[tuple[int, ...]]:
    return [tuple(outcomes[at : at + length]) for at in range(len(outcomes) - length + 1)]
