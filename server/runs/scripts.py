"""Python that writes the app's tables again. Values are written by `repr`, so text stays text."""

from collections.abc import Iterable, Mapping

from ...experiments import Sweep, Tournament
from ...model import CycleModel
from . import exports
from .run import as_plain_data, round_span

_OWN_CODE = """\
from dilemmas.cli.loading import load_files

# This uses your own code, by name. List the files that define it, as for --load-methods; or put
# your methods, games, measures and rules in place of their quoted names.
OWN_FILES = []
load_files(map(Path, OWN_FILES))
"""
_RUN = '''\
from pathlib import Path

from {module} import {kind}
from dilemmas.model.files import csv_bytes
{own_code}
SETTINGS = dict({settings})
# Your changes: after which cycle, what, its value, and the agent's index.
CHANGES = [{changes}]


def play(model, until, every=None):
    """Play up to a cycle, making your changes on the way, with a row `every` cycles."""
    for cycle, what, value, agent in CHANGES[len(model.interventions) :]:
        if cycle <= until:
            model.run(cycle - model.cycle, every)
            model.intervene(what, value, agent)
    model.run(until - model.cycle, every)


# Means over the agents
model = {kind}(**SETTINGS, watch=[])
play(model, {cycle}, every={every})
data = model.datacollector.get_model_vars_dataframe()

# Every agent, in the latest cycles
model = {kind}(**SETTINGS, watch=[])
play(model, {since})
model.watch("all")
play(model, {cycle}, every=1)
agents = model.datacollector.get_agent_vars_dataframe().reset_index().drop(columns="Step")

if __name__ == "__main__":
    Path({data_file!r}).write_bytes(csv_bytes(data))
    Path({agents_file!r}).write_bytes(csv_bytes(agents))
    print(data)
'''
_REPEATS = """\
from pathlib import Path

import pandas as pd

from dilemmas.experiments import Sweep, run_sweep
from dilemmas.model.files import csv_bytes
{own_code}
SWEEPS = {{{sweeps}}}

if __name__ == "__main__":
    tables = [run_sweep(sweep).trials.assign(side=side) for side, sweep in SWEEPS.items()]
    trials = pd.concat(tables, ignore_index=True)
    Path({file!r}).write_bytes(csv_bytes(trials))
    print(trials)
"""
_TOURNAMENT = """\
from pathlib import Path

from dilemmas.experiments import Tournament, run_tournament
{own_code}
TOURNAMENT = Tournament({fields})

if __name__ == "__main__":
    print(run_tournament(TOURNAMENT, out=Path("tournament")))
"""


def run_lines(model: CycleModel, prefix: str = "") -> str:
    """Repeats one run, and writes its two tables."""
    kind, stem = type(model), prefix + exports.stem_of(model)
    settings = model.settings.to_data(changed_only=True)
    settings["rng"] = settings.pop("seed")
    return _RUN.format(
        module="dilemmas.model" if kind.__module__.startswith("dilemmas.") else "your_module",
        kind=kind.__name__,
        own_code=_OWN_CODE if exports.uses_own_code(model) else "",
        settings=_listed(f"{name}={value!r}" for name, value in settings.items()),
        changes=_listed(repr(as_plain_data(change)) for change in model.interventions),
        cycle=model.cycle,
        every=round_span(model.cycle),
        since=model.cycle - exports.agent_cycles(model),
        data_file=f"{stem}.csv",
        agents_file=exports.agents_file_name(model, stem),
    )


def repeat_lines(sweeps: Mapping[str, Sweep], file_name: str) -> str:
    """Runs each side's trials, and writes them as one table."""
    return _REPEATS.format(
        own_code=_OWN_CODE if any(sweep.own_code for sweep in sweeps.values()) else "",
        sweeps=_listed(f"{side!r}: {_sweep_call(sweep)}" for side, sweep in sweeps.items()),
        file=file_name,
    )


def tournament_lines(tournament: Tournament) -> str:
    """Plays it, and writes its folder."""
    return _TOURNAMENT.format(
        own_code=_OWN_CODE if tournament.sweep(1).own_code else "",
        fields=_listed(f"{name}={value!r}" for name, value in tournament.to_data().items()),
    )


def _sweep_call(sweep: Sweep) -> str:
    data = sweep.to_data()
    names = ("trials", "cycles", "every", "seed", "settings")
    return f"Sweep({', '.join(f'{name}={data[name]!r}' for name in names)})"


def _listed(entries: Iterable[str]) -> str:
    """What stands between brackets, an entry to a line."""
    text = "".join(f"    {entry},\n" for entry in entries)
    return text and f"\n{text}"
