"""What a user takes away from a run: tables, figures and the saved model.

The app's own rows depend on how the run was played, paused and rewound. So unless there is one
for every cycle, a table comes from playing it again, in the same way as the Python lines do.
"""

from collections.abc import Generator
from typing import NamedTuple

import pandas as pd

from ...agents.common.errors import unknown
from ...model import CycleModel, DilemmaModel, files
from ...model.interface import dilemma_of
from ...model.past.means import USUAL_WINDOW, geojson_of
from ...model.past.timeline import is_bare, timeline_of
from ...model.saves import saving
from ..jobs import Status
from .replay import replayed
from .run import Run, round_span

KINDS = ("csv", "agents", "recorded", "png", "svg", "geojson", "run", "run_so_far")
AGENT_ROWS, AGENT_CYCLES = 100_000, 5000  # the most that the agents' table holds
_THINNED = "The app has merged older rows and dropped older agent data. The Python lines give all."
_UNREPEATABLE = (
    "This run does not follow from its seed and its logged changes, so the Python lines cannot "
    "repeat it. The file holds only the rows that were recorded."
)


class File(NamedTuple):
    name: str
    data: bytes
    notice: str | None = None


def csv_file(name: str, table: pd.DataFrame, notice: str | None = None) -> File:
    return File(name, files.csv_bytes(table), notice)


def stem_of(model: CycleModel) -> str:
    return f"{model.settings.kind}-seed-{model.settings.seed}-cycle-{model.cycle}"


def agent_cycles(model: CycleModel) -> int:
    """How many of the latest cycles the agents' table covers."""
    return min(model.cycle, AGENT_CYCLES, max(1, AGENT_ROWS // len(model.players)))


def agents_file_name(model: CycleModel, stem: str) -> str:
    return f"{stem}-agents-last-{agent_cycles(model)}-cycles.csv"


def as_it_is(run: Run, kind: str) -> File:
    """The files that need no replay."""
    model, stem = run.model, stem_of(run.model)
    if kind == "recorded":
        return csv_file(f"{stem}-recorded.csv", _model_table(model))
    if kind in ("png", "svg"):
        # matplotlib is slow to import.
        from ...experiments.output.figures import figure_bytes, run_figure

        return File(f"{stem}.{kind}", figure_bytes(run_figure(model), kind))
    if kind == "geojson" and isinstance(model, DilemmaModel):
        span = f"the last {min(USUAL_WINDOW, model.cycle)} cycles"
        return File(f"{stem}.geojson", geojson_of(model), f"Each agent's means are over {span}.")
    if kind == "run_so_far":
        return File(f"{stem}.dilemmas", saving.to_bytes(model), _THINNED if run.thinned else None)
    raise unknown("download", kind, KINDS)


def picture_file(model: CycleModel, by: str) -> File:
    from ...experiments.output.figures import figure_bytes, map_figure

    return File(f"{stem_of(model)}-agents.png", figure_bytes(map_figure(model, by), "png"))


def model_file(run: Run, stem: str) -> Generator[Status, None, File]:
    every = round_span(run.cycle)
    if every == 1 and not run.opened and _has_every_cycle(run.model):
        return csv_file(f"{stem}.csv", _model_table(run.model))
    if again := (yield from replayed(run.model, 0, every, [])):
        means = f"Each row is a mean of up to {every:,} cycles." if every > 1 else None
        return csv_file(f"{stem}.csv", _model_table(again), means)
    return csv_file(f"{stem}-recorded.csv", _model_table(run.model), _UNREPEATABLE)


def uses_own_code(model: CycleModel) -> bool:
    """From the start, or in a method that an agent was given on the way."""
    methods = dilemma_of(model).roster.labelled if model.settings.kind == "dilemma" else ()
    return bool(model.settings.own_code()) or not all(isinstance(each, str) for each in methods)


def _has_every_cycle(model: CycleModel) -> bool:
    """If so, playing it again would give the same rows. With users' code it may not."""
    is_ours = is_bare(model) and not uses_own_code(model)
    return is_ours and len(timeline_of(model).recording.rows) == model.cycle


def agents_file(run: Run, stem: str) -> Generator[Status, None, File]:
    name, now, cycles = agents_file_name(run.model, stem), run.cycle, agent_cycles(run.model)
    if again := (yield from replayed(run.model, now - cycles, 1, "all")):
        part = f"The file holds every agent, in cycles {now - cycles + 1:,} to {now:,}."
        return csv_file(name, _agent_table(again), part if cycles < now else None)
    return csv_file(f"{stem}-recorded-agents.csv", _agent_table(run.model), _UNREPEATABLE)


def _model_table(model: CycleModel) -> pd.DataFrame:
    return model.datacollector.get_model_vars_dataframe()


def _agent_table(model: CycleModel) -> pd.DataFrame:
    return model.datacollector.get_agent_vars_dataframe().reset_index().drop(columns="Step")
