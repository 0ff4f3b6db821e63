"""The Bargaining page."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from ...agents.common.spec import number_text
from ...agents.methods.pqh import PQh
from ...agents.parts import Table
from ...model import BargainingModel, CycleModel
from ...model.games.bargain import CAVEAT
from ...model.interface import can_explain
from ..forms import game_form
from ..messages import Request, finite, packed
from .common import recent_cycles, tables
from .common.charts import chart_data
from .common.downloads import Downloads
from .common.seat import Seats

MOVES_SHOWN = 12  # of those that follow a deviation
_PAIRS = {  # the settings that each player has, with their titles
    "history": "Memory h",
    "temperature": "Temperature",
    **{name: parameter.title for name, parameter in PQh.own_parameters().items()},
}


class BargainingPage(Seats, Downloads):
    kind = "bargaining"
    _convention: dict[str, Any] = {}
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

    def scene(self) -> dict[str, Any]:
        game, settings = self.model.game, self.model.settings
        return {
            **super().scene(),
            "setup": {
                **{name: [*map(number_text, getattr(settings, name))] for name in _PAIRS},
                "titles": _PAIRS,
                "matrix": settings.text("matrix").split(","),
                "seed": str(settings.seed),
            },
            "caveat": CAVEAT,
            "absent": game.why_no_agreements,
            "perfect": game.perfect_s if game.agreements else None,
            "beyond": self._beyond_agreement(),
            "names": game.move_names,
            "points": game.points.tolist(),
            "hull": game.hull,
            "region": packed(game.mixing_region()),
            "disagreements": game.disagreement_points,
            "solutions": [asdict(solution) for solution in game.solutions],
        }

    def _beyond_agreement(self) -> dict[str, Any] | None:
        """Return a joint move with a higher s than A and B, as when both swerve in Chicken."""
        game = self.model.game
        if not game.agreements:
            return None
        s, move = game.best_s
        return None if move in game.agreements else {"s": s, "move": game.move_names[move]}

    def do_play(self, request: Request) -> None:
        self._playing = True
        super().do_play(request)

    def frame(self) -> dict[str, Any]:
        model = self.model
        first, past = recent_cycles.recent_past(self.run, (0, 1))
        return {
            **super().frame(),
            "charts": chart_data(model, ("s", "x", "reward1", "reward2")),
            "moves": _joint_moves(past[0], past[1]),
            "unknown": recent_cycles.why_unknown(self.run, first, past),
            "average": self._average() if model.cycle else None,
            "convention": self._convention_now() if model.cycle else None,
            "player": self._player(),
        }

    def _average(self) -> dict[str, Any]:
        summary = self.model.summary(max(50, self.model.cycle // 50))
        return {
            name: finite(summary.get(name, np.nan)) for name in ("span", "reward1", "reward2", "x")
        }

    def _convention_now(self) -> dict[str, Any]:
        """Return the pair's convention. It is slow to find, so in play it may be 0.5 s old."""
        playing, self._playing = self._playing, False
        if not playing or time.monotonic() > self._convention_at + 0.5:
            found = self.model.convention()
            deviations = [
                {**asdict(each), "moves": _abridged(each.moves)} for each in found.deviations[:2]
            ]
            self._convention = {
                "summary": found.summary(),
                "deviations": deviations if found.settled else [],
                "first": found.cycle[0],
            }
            self._convention_at = time.monotonic()
        return self._convention

    def _player(self) -> dict[str, Any]:
        player = self.model.players[self.selected]
        return {
            "why": player.explain().sentences() if can_explain(player) else None,
            "values": player.values(player.state),
            "expects": [player.prediction(player.state, own) for own in (0, 1)],
            "forced": player.forced,
            "grid": tables.grid(player, [PQh.declared(Table)["q"]], self.turned.get("q")),
        }


def _abridged(moves: Sequence[str]) -> str:
    text = " ".join(moves[:MOVES_SHOWN])
    return f"{text} …" if len(moves) > MOVES_SHOWN else text


def _joint_moves(one: np.ndarray, two: np.ndarray) -> list[int]:
    """Return the latest joint moves in both players' rows, as far back as no cycle is missing."""
    count = min(len(one), len(two))
    one, two = one[len(one) - count :], two[len(two) - count :]
    unbroken = one["cycle"] + np.arange(count)[::-1] == one["cycle"].max(initial=0)
    return (2 * one["action"] + two["action"])[unbroken].tolist()
