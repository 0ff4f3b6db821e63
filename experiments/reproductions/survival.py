"""Does self-evaluation survive when agents copy the methods of those who earn more?"""

import os
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from ...agents.common.spec import Whole, checker
from ...model.plots.palette import COLORS
from ..output.folders import Folder
from ..statistics import Moments
from ..sweeps.plan import Sweep
from ..sweeps.results import Results
from ..sweeps.runner import Progress, run_sweeps

if TYPE_CHECKING:
    from matplotlib.axes import Axes

METHODS = ("NM", "NR", "AR", "adaptive", "always-D")
SELF_EVALUATING = ("NR", "AR", "adaptive")
LIVES = (10, 200)  # cycles between rounds of selection
RULES = ("fermi:temperature=0.1", "fermi:temperature=1", "best")
TRIALS, GENERATIONS, MUTATION = 10, 200, 0.01
_NETWORK = "random-regular:225,degree=4"
ARENAS = {  # in each, 225 agents begin with four partners
    "strangers": ("matching:225,group=5,every=1", None),
    "groups for life": ("matching:225,group=5,every={life}", None),
    "lattice": ("lattice:15x15,neighborhood=von-neumann", None),
    "random network": (_NETWORK, None),
    "choice of partners": (_NETWORK, "drop-defectors:rate=0.2"),
}
_SHARES = [f"share_{name}" for name in METHODS]
_check_generations = checker(Annotated[Whole, Field(ge=1, le=10**6)], "generations")
_COLORS = dict(zip(METHODS, (COLORS[n] for n in (1, 0, 5, 2, 7)), strict=True))


def sweep_for(
    life: int,
    trials: Any = TRIALS,
    generations: Any = GENERATIONS,
    seed: Any = 1,
    selection: Sequence[str] = RULES,
) -> Sweep:
    """Return the sweep of each arena under each rule. It measures the last quarter of a trial."""
    generations = _check_generations(generations)
    return Sweep(
        trials=trials,
        seed=seed,
        cycles=life * generations,
        window=life * max(1, generations // 4),
        every=life * max(1, generations // 20),
        settings={
            "method": dict.fromkeys(METHODS, 1 / len(METHODS)),
            "observe": "share",
            "selection.every": life,
            "selection.mutation": MUTATION,
        },
        points=[{"space": s.format(life=life), "rewiring": r} for s, r in ARENAS.values()],
        vary={"selection": selection},
    )


def reproduce(
    out: str | os.PathLike,
    trials: Any = TRIALS,
    generations: Any = GENERATIONS,
    seed: Any = 1,
    selection: Sequence[str] = RULES,
    progress: Progress | None = None,
    **running: Any,
) -> pd.DataFrame:
    """Write survival.csv, which it returns, and the figure. `running` goes to `run_sweep`."""
    sweeps = {
        f"life-{life}": sweep_for(life, trials, generations, seed, selection) for life in LIVES
    }
    with Folder(out, ours_if=sweeps) as folder:
        played = run_sweeps(sweeps, folder, progress, **running).values()
        table = pd.concat(map(_summarised, LIVES, played), ignore_index=True)
        folder.write_csv(table, "survival.csv")
        _draw(table, folder)
    return table


def _summarised(life: int, results: Results) -> pd.DataFrame:
    rows = results.trials.copy()
    rows["self_evaluating"] = rows[[f"share_{name}" for name in SELF_EVALUATING]].sum(axis=1)
    rows["sitting_out"] = rows["sitting_out"].fillna(0)  # blank where nobody can
    names, table = ["self_evaluating", *_SHARES, "cooperation", "sitting_out", "reward"], []
    cases = product(ARENAS, results.sweep.vary["selection"])
    cells = rows.groupby(["point", "selection"], sort=False)
    for (arena, rule), (_, some) in zip(cases, cells, strict=True):
        means = Moments().add(some[names].to_numpy(float)).named(names)
        shares = {name: np.clip(v, 0, 1) for name, v in means.items() if "reward" not in name}
        case = {"arena": arena, "life": life, "selection": rule, "trials": len(some)}
        table.append(case | means | shares)
    return pd.DataFrame(table)


def _draw(table: pd.DataFrame, folder: Folder) -> None:
    from ..output.figures import panels  # matplotlib is slow to import

    figure, axes = panels(len(LIVES), width=5, sharey=True)
    figure.set_figheight(5.5)
    for each, (life, rows) in zip(axes, table.groupby("life"), strict=True):
        places = np.arange(len(rows)) + pd.factorize(rows["arena"])[0] * 0.6
        _draw_bars(each, places, rows)
        labels = [f"{row.arena}, {row.selection}" for row in rows.itertuples()]
        each.set_yticks(places, labels, fontsize=8)
        each.set(title=f"Lives of {life} cycles", xlabel="share of agents", xlim=(0, 1))
    axes[0].invert_yaxis()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    figure.suptitle(f"Who survives in the prisoner's dilemma: means of {table['trials'][0]} trials")
    folder.write_figure(figure, "survival.png")


def _draw_bars(axes: "Axes", places: np.ndarray, rows: pd.DataFrame) -> None:
    """Stack the shares, the self-evaluating methods first, so that their sum can be read off."""
    left = np.zeros(len(rows))
    for name in dict.fromkeys((*SELF_EVALUATING, *METHODS)):
        shares = rows[f"share_{name}"].to_numpy()
        axes.barh(places, shares, left=left, color=_COLORS[name], label=name)
        left = left + shares
    mean, low, high = (rows[f"self_evaluating{end}"] for end in ("", "_low", "_high"))
    label, errors = "NR + AR + adaptive, 95% interval", [mean - low, high - mean]
    axes.errorbar(mean, places, xerr=errors, ls="", color="black", capsize=2, label=label)
    for place, share in zip(places, rows["sitting_out"], strict=True):
        if share > 0.1:
            axes.text(1.01, place, f"{share:.0%}\nsit out", va="center", fontsize=7)
