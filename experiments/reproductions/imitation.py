"""Cooperation among imitators: Nowak and May (1992), and Santos and Pacheco (2005)."""

import os
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...model import DilemmaModel, Game
from ...model.interface import outline_of
from ...model.plots.palette import COLORS
from ..output.folders import Folder
from ..sweeps.plan import Sweep
from ..sweeps.results import Results
from ..sweeps.runner import Progress, run_sweeps

TRIALS, PUBLISHED = 20, 0.318
KALEIDOSCOPE_ROUNDS = (30, 217, 219, 221)
_COLUMNS = ["cooperation", "cooperation_sd", "cooperation_low", "cooperation_high"]


def dilemma(temptation: float, total: bool, self_play: bool = False) -> Game:
    """Return the weak prisoner's dilemma, in which neither C nor D earns anything against D."""
    return Game.from_matrix([[1, 0], [temptation, 0]], total=total, self_play=self_play)


def nowak_may(side: int) -> dict[str, Any]:
    """Return Nowak and May's settings, apart from who starts where."""
    game = dilemma(1.85, total=True, self_play=True)
    return {"game": game, "space": f"lattice:{side}x{side},neighborhood=moore", "selection": "best"}


def _defectors(share: float) -> dict[str, Any]:
    return {"method": {"always-C": 1 - share, "always-D": share}, "observe": "share", "memory": 0}


class ImitationStudy(NamedTuple):
    title: str
    cases: tuple[str, ...]  # a name for each of the sweep's combinations
    fields: dict[str, Any]  # of its sweep
    published: float = np.nan
    repeats: int = 1  # times the usual number of trials


STUDIES = {
    "lattice": ImitationStudy(
        "Nowak and May",
        ("200 x 200 lattice",),
        {"cycles": 400, "window": 200, "every": 1, "settings": nowak_may(200) | _defectors(0.1)},
        PUBLISHED,
    ),
    "networks": ImitationStudy(
        "Santos and Pacheco",
        ("scale-free, totals", "random regular, totals", "scale-free, means"),
        {
            "cycles": 2000,
            "window": 200,
            "every": 10,
            "settings": {"selection": "proportional", **_defectors(0.5)},
            "points": [
                {"space": f"{kind}:2000,degree=4", "game": dilemma(1.5, total=total)}
                for kind, total in (
                    ("scale-free", True),
                    ("random-regular", True),
                    ("scale-free", False),
                )
            ],
        },
    ),
    "rewiring": ImitationStudy(
        "Dropping defectors",
        ("rate 0", "rate 0.2"),
        {
            "cycles": 300,
            "window": 30,
            "every": 2,
            "settings": {
                "game": dilemma(1.6, total=True),
                "space": "random-regular:300,degree=8",
                "selection": "fermi:temperature=0.1,every=5",
                "rewiring": "drop-defectors",
                **_defectors(0.5),
            },
            "vary": {"rewiring.rate": [0, 0.2]},
        },
        repeats=10,  # a trial mostly ends with all C or all D, so the mean is noisy
    ),
}


def kaleidoscope(rounds: tuple[int, ...] = KALEIDOSCOPE_ROUNDS, side: int = 99) -> list[np.ndarray]:
    """Play from one defector in the middle, and return a picture for each of these rounds.

    A picture holds the moves, by [before or after that round, x, y].
    """
    place = {(side // 2, side // 2): "always-D"}
    start: dict[str, Any] = {"method": "always-C", "place": place, "observe": "share", "memory": 0}
    model, pictures = DilemmaModel(**nowak_may(side), **start, rng=1, watch=[]), []

    def moves_in(cycle: int) -> np.ndarray:
        if cycle > model.cycle:
            model.run(cycle - model.cycle)
        return outline_of(model).agent_values("action").reshape(side, side).copy()

    for number in rounds:
        pictures.append(np.stack([moves_in(number), moves_in(number + 1)]))
    return pictures


def reproduce(
    out: str | os.PathLike,
    trials: Any = TRIALS,
    seed: Any = 1,
    progress: Progress | None = None,
    **running: Any,
) -> pd.DataFrame:
    """Write imitation.csv, which it returns, and the figures. `running` goes to `run_sweep`."""
    trials = Sweep(trials=trials).trials
    sweeps = {
        name: Sweep(trials=trials * s.repeats, seed=seed, **s.fields) for name, s in STUDIES.items()
    }
    with Folder(out, ours_if=sweeps) as folder:
        played = run_sweeps(sweeps, folder, progress, **running)
        tables = (_summarised(STUDIES[name], results) for name, results in played.items())
        table = pd.concat(tables, ignore_index=True)
        folder.write_csv(table, "imitation.csv")
        _draw_series(played, folder)
        _draw_kaleidoscope(folder)
    return table


def _summarised(study: ImitationStudy, results: Results) -> pd.DataFrame:
    names = pd.DataFrame({"study": study.title, "case": study.cases, "published": study.published})
    return names.join(results.summary["trials"]).join(results.summary[_COLUMNS].clip(0, 1))


def _draw_series(played: dict[str, Results], folder: Folder) -> None:
    from ..output.figures import band, panels  # matplotlib is slow to import

    figure, axes = panels(len(played), sharey=True)
    for each, (name, results) in zip(axes, played.items(), strict=True):
        study = STUDIES[name]
        for number, (case, cell) in enumerate(zip(study.cases, results.sweep.cells, strict=True)):
            series = results.bands(cell)
            band(each, series["cycle"], series, "cooperation", number, label=case)
        if not np.isnan(study.published):
            each.axhline(study.published, color="grey", ls="--", label=f"paper: {study.published}")
        each.set(
            title=f"{study.title}, {results.sweep.trials} trials",
            xlabel="cycle",
            ylim=(-0.03, 1.03),
        )
        each.legend(frameon=False, fontsize=8)
    axes[0].set_ylabel("share playing C")
    figure.suptitle("Means over trials, with 95% intervals")
    folder.write_figure(figure, "cooperation.png")


def _draw_kaleidoscope(folder: Folder) -> None:
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    from ..output.figures import panels

    colors = {"stays C": COLORS[0], "C to D": "#F0E442", "D to C": COLORS[5], "stays D": COLORS[4]}
    figure, axes = panels(len(KALEIDOSCOPE_ROUNDS), width=2.9)
    for each, number, (before, after) in zip(
        axes, KALEIDOSCOPE_ROUNDS, kaleidoscope(), strict=True
    ):
        palette = ListedColormap(list(colors.values()))
        each.imshow((2 * before + after).T, palette, vmin=0, vmax=3, interpolation="nearest")
        each.set_title(f"round {number}")
        each.set_axis_off()
    keys = [Patch(color=color, label=name) for name, color in colors.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=4, frameon=False)
    folder.write_figure(figure, "kaleidoscope.png")
