"""Fitting simulated players, through Python and as a whole command."""

import os
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from commands import run_in
from timing import heading, row, seconds

from dilemmas import DilemmaModel, fit

GAME, ROUNDS = "3,0;5,1", 50
PLAYED = ["always-D", "tit-for-tat", "grim", "AR", "ewa", "bush-mosteller"]
STRATEGIES = "always-D,always-C,trigger,tit-for-tat,win-stay-lose-shift,punish-twice"


def choices(people):
    methods = np.random.default_rng(people).choice(PLAYED, people).tolist()
    pairs = nx.Graph((first, first + 1) for first in range(0, people, 2))
    model = DilemmaModel(game=GAME, method=methods, space=pairs, noise=0.05, rng=1, watch="all")
    model.run(ROUNDS, every=1)
    played = model.datacollector.get_agent_vars_dataframe().reset_index().query("cycle > 0")
    columns = {"id": played["AgentID"], "round": played["cycle"]}
    columns |= {"pair": (played["AgentID"] - 1) // 2, "action": np.array([*"CD"])[played["action"]]}
    return pd.DataFrame(columns)


def timings(table, folder):
    table.to_csv(Path(folder, "choices.csv"), index=False)
    for options, flags in (({"methods": STRATEGIES}, "--methods"), ({"game": GAME}, "--game")):
        line = f"fit choices.csv {flags} {[*options.values()][0]} --out out"
        fit(table.head(2000), samples=0, **options)  # compiles
        yield seconds(lambda options=options: fit(table, **options))
        yield seconds(lambda line=line: run_in(folder, line, ""))


def main():
    kinds = ("Six strategies", "All built-in methods")
    heading(
        f"People, {ROUNDS} rounds", *(f"{k}, {how}" for k in kinds for how in ("Python", "command"))
    )
    with tempfile.TemporaryDirectory() as folder:
        for people in (20, 2000, 200):
            row(f"{people:,}", *timings(choices(people), folder))
        cache, line = os.fspath(Path(folder, "cache")), f"fit choices.csv --game {GAME} --out out"
        cold = seconds(lambda: run_in(folder, line, "", NUMBA_CACHE_DIR=cache), 1)
        row("200, with an empty cache", "", "", "", cold)
