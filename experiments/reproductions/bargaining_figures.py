"""The figures of the bargaining reproduction."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ...model import BargainingGame, BargainingSettings
from ...model.plots.bargain import draw_outcomes
from ..output.figures import COLORS, MARKERS, band, panels
from ..output.folders import Folder
from ..sweeps.results import Results
from .bargaining_cases import HISTORIES, PAYOFFS_AT_21, PUBLISHED

_COLUMNS = ["x", "x_sd", "x_low", "x_high", "s"]


def write_figures(parts: dict[str, Results], folder: Folder, label: str) -> None:
    equal = parts["equal-histories"]
    figures = {
        "figure1": payoff_plane(BargainingGame(BargainingSettings().matrix)),
        "figure2": _one_round(equal),
        "figure3": _each_round(equal),
    }
    if "unequal-histories" in parts:
        table = _pairings(equal, parts["unequal-histories"])
        folder.write_csv(table, "figure4.csv")
        figures["figure4"] = _by_pairing(table)
    if "payoffs" in parts:
        table = pd.DataFrame(PAYOFFS_AT_21, columns=["payoff1", "payoff2"])
        table = table.join(parts["payoffs"].summary[_COLUMNS])
        folder.write_csv(table, "payoff_21.csv")
        figures["payoff_21"] = _by_payoff(table)
    for name, figure in figures.items():
        if name != "figure1":
            figure.suptitle(label, fontsize=8)
        folder.write_figure(figure, f"{name}.png")


def payoff_plane(game: BargainingGame) -> Figure:
    figure, (axes,) = panels(1, width=7.5)
    draw_outcomes(axes, game)
    for number, segment in enumerate(game.mixing_region(300)):
        axes.plot(*segment.T, color=COLORS[5], label=None if number else "by independent mixing")
    for number, (name, point) in enumerate(game.disagreement_points.items()):
        nash = next(each for each in game.solutions if each.disagreement == name)
        ends = zip(point, nash.payoffs, strict=True)
        style: Any = {"color": COLORS[2 + number], "marker": MARKERS[1 + number], "ls": ":"}
        axes.plot(*ends, label=f"{name} point to Nash's solution", **style)
    axes.set_title("Figure 1: what the pair can reach")
    figure.legend(loc="outside right center", fontsize=8)
    return figure


def _one_round(results: Results) -> Figure:
    figure, axes = panels(2)
    first = results.series[results.series["trial"] == 1]
    for name, each in zip("sx", axes, strict=True):
        for number, history in enumerate((1, 3, 6)):
            rows = first[first["history"] == history]
            style = {"color": COLORS[number], "ls": ("-", "--", ":")[number]}
            each.plot(rows["cycle"], rows[name], label=f"h = {history}", **style)
        each.set(xlabel="cycle", ylabel=name, title=f"Figure 2: {name} in the first round")
    axes[0].legend()
    return figure


def _each_round(results: Results) -> Figure:
    figure, (axes,) = panels(1, width=6)
    rounds, means = results.trials, results.summary
    spread = (rounds["trial"] / (results.sweep.trials + 1) - 0.5) * 0.4
    axes.plot(rounds["history"] + spread, rounds["x"], ".", color=COLORS[0], label="one round")
    axes.plot(means["history"], means["x"], "-", color=COLORS[0], label="our mean")
    axes.plot(HISTORIES, PUBLISHED["x"], "s--", color=COLORS[1], label="published mean")
    axes.set(xlabel="history h", ylabel="x", ylim=(-0.03, 1.03), title="Figure 3: x of each round")
    axes.legend(fontsize=8)
    return figure


def _pairings(equal: Results, unequal: Results) -> pd.DataFrame:
    both = {(h, h): row for h, (_, row) in zip(HISTORIES, equal.summary.iterrows(), strict=True)}
    for cell, (_, row) in zip(unequal.sweep.cells, unequal.summary.iterrows(), strict=True):
        both[dict(cell.settings)["history"]] = row
    rows = [
        {"pairing": name, "h": h, **both[pair][_COLUMNS]}
        for h in HISTORIES
        for name, pair in (("PQh-PQh", (h, h)), ("PQ6-PQh", (6, h)), ("PQh-PQ6", (h, 6)))
    ]
    return pd.DataFrame(rows).sort_values(["pairing", "h"])


def _by_pairing(table: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(1, width=6)
    for number, (name, rows) in enumerate(table.groupby("pairing")):
        band(axes, rows["h"], rows, "x", number, marker=MARKERS[number], label=name)
    axes.set(xlabel="history h", ylabel="x (1 favours player 1)", ylim=(-0.03, 1.03))
    axes.set_title("Figure 4: mean x, with 95% intervals")
    axes.legend(fontsize=8)
    return figure


def _by_payoff(table: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(1, width=6)
    for number, (payoff, rows) in enumerate(table.groupby("payoff1")):
        label = f"player 1 gets {payoff} there"
        band(axes, rows["payoff2"], rows, "x", number, marker=MARKERS[number], label=label)
    axes.set(xlabel="player 2's payoff at (action 2, action 1)", ylabel="x", ylim=(-0.03, 1.03))
    axes.set_title("Mean x at h = 3, with 95% intervals")
    axes.legend(fontsize=8)
    return figure
