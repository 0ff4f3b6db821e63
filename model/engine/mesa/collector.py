"""The models' DataCollector."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import mesa
import numpy as np
import pandas as pd

from ....agents.common.errors import InputError, quoted
from ....agents.player import Player
from ...measures.adding import CYCLE
from ..state.recording import Recording
from .reporters import Columns, Reports, agent_reports, check_reporters, model_report

if TYPE_CHECKING:
    from ...base import CycleModel

# Before 3.4.1, batch_run takes a row's position for its step.
_BATCH_RUN_KNOWS_STEPS = hasattr(mesa.DataCollector(), "_collection_steps")


class Collector(mesa.DataCollector):
    """A DataCollector whose built-in columns come from the model's recording.

    Reporters of your own are given as in Mesa, and add their columns from then on.
    """

    is_collecting = False

    def __init__(
        self,
        model: "CycleModel",
        model_reporters: Any = None,
        agent_reporters: Any = None,
        tables: Any = None,
        agenttype_reporters: Any = None,
    ) -> None:
        if not hasattr(model, "_our_timeline"):
            raise InputError("Give the model first: Collector(model, model_reporters=...).")
        super().__init__(tables=tables)
        self.model = model
        self.model_reporters = check_reporters(model_reporters)
        self.agent_reporters = check_reporters(agent_reporters)
        for kind, reporters in (agenttype_reporters or {}).items():
            if not (isinstance(kind, type) and issubclass(kind, mesa.Agent)):
                raise InputError(f"agenttype_reporters go by agents' class, not {quoted(kind)}.")
            self.agenttype_reporters[kind] = check_reporters(reporters)
        self._own = {"model": Reports(), "agents": Reports()}  # and one for each class of agent
        self._lists: Columns = {}  # of model_vars, as far as it has been asked for
        self._listed: Any = None  # the recording that they are from
        if isinstance(earlier := getattr(model, "datacollector", None), Collector):
            self.keep_columns(earlier.own_columns())

    @property
    def _recording(self) -> Recording:
        return self.model._our_timeline.recording

    @property
    def reads_the_model(self) -> bool:
        return bool(self.model_reporters or self.agent_reporters or self.agenttype_reporters)

    def collect(self, model: "CycleModel") -> None:
        """Call your reporters. If one fails, no part of the row is kept."""
        if not self.reads_the_model:
            return
        self.is_collecting = True
        try:
            for level, rows in dict(self._reported()).items():
                self._own.setdefault(level, Reports()).put(self.model.cycle, rows)
        finally:
            self.is_collecting = False

    def _reported(self) -> Iterator[tuple[str, Columns]]:
        model = self.model
        if reporters := self.model_reporters:
            yield "model", {name: [model_report(each, model)] for name, each in reporters.items()}
        watched = [model.players[index] for index in model.world.watched.tolist()]
        if self.agent_reporters:
            yield "agents", self._rows_of(watched, self.agent_reporters)
        for kind, reporters in self.agenttype_reporters.items():
            added = (v for k, v in model.agents_by_type.items() if not issubclass(k, Player))
            everyone = [*watched, *(agent for agents in added for agent in agents)]
            of_kind = [agent for agent in everyone if isinstance(agent, kind)]
            yield _level_of(kind), self._rows_of(of_kind, reporters)

    def _rows_of(self, agents: list[Any], reporters: dict[str, Any]) -> Columns:
        values = {name: agent_reports(r, agents, self.model) for name, r in reporters.items()}
        return {"AgentID": [agent.unique_id for agent in agents], **values}

    # Tables

    def get_model_vars_dataframe(self) -> pd.DataFrame:
        """One row for each Mesa step: means over the `span` cycles up to `cycle`."""
        return pd.DataFrame(self._model_columns(0))

    def get_agent_vars_dataframe(self) -> pd.DataFrame:
        """The watched agents' values in each row's last cycle, indexed by Step and AgentID."""
        rows = self._recording.agent_rows
        keys = {"AgentID": rows["agent"].astype(int) + 1, "cycle": rows["cycle"]}
        table = pd.DataFrame({**keys, **self.model.world.agent_columns(rows)})
        if len(own := pd.DataFrame(self._own["agents"].columns)):
            ends = np.append(0, self._recording.rows[:, CYCLE])
            own = own[own["cycle"].isin(ends)]
            table = table.merge(own, "outer", ["cycle", "AgentID"], suffixes=("_built_in", ""))
        return self._by_step(table)

    def get_agenttype_vars_dataframe(self, agent_type: type) -> pd.DataFrame:
        """What `agenttype_reporters` said of this class, indexed by Step and AgentID."""
        if (level := _level_of(agent_type)) not in self._own:
            if agent_type not in self.agenttype_reporters:
                raise InputError(f"There are no agenttype_reporters for {agent_type.__name__}.")
            names = ["AgentID", *self.agenttype_reporters[agent_type]]
            self._own[level] = Reports(dict.fromkeys(names, ()))
        return self._by_step(pd.DataFrame(self._own[level].columns))

    def _by_step(self, table: pd.DataFrame) -> pd.DataFrame:
        ends = np.append(0, self._recording.rows[:, CYCLE])
        return table.assign(Step=ends.searchsorted(table["cycle"])).set_index(["Step", "AgentID"])

    @property
    def _first_step(self) -> int:
        """0 if your reporters were collected before the first cycle, as Mesa's examples do."""
        return int(not any(each.columns["cycle"][:1] == [0] for each in self._own.values()))

    def _model_columns(self, start: int) -> dict[str, Any]:
        """The rows from this position on."""
        rows, own = self._recording.rows, self._own["model"]
        if self._first_step == 0 == start:
            rows = np.concatenate([np.zeros((1, rows.shape[1])), rows])
        else:
            rows = rows[start - (self._first_step == 0) :]
        ours = self.model.world.columns(rows)
        names = [name for name in own.columns if name != "cycle"]
        spans = [own.span(cycle) for cycle in ours["cycle"].tolist()] if names else []
        return {
            **{f"{name}_built_in" if name in names else name: v for name, v in ours.items()},
            **{name: [(own.columns[name][at] or [np.nan])[0] for at in spans] for name in names},
        }

    # What `mesa.batch_run` reads, again for each step

    @property
    def model_vars(self) -> Columns:
        """The model's rows as lists. Only those since the last call are worked out."""
        same = self._listed is self._recording
        start = max(len(self._lists["cycle"]) - 1, 0) if same else 0  # the last may have grown
        latest = self._model_columns(start)
        if not start or latest.keys() - self._lists.keys():
            start, latest = 0, self._model_columns(0)
            self._lists, self._listed = {name: [] for name in latest}, self._recording
        for name, values in self._lists.items():
            new = latest.get(name, [np.nan] * len(latest["cycle"]))
            values[start:] = new.tolist() if isinstance(new, np.ndarray) else new
        return dict(self._lists)

    @property
    def _collection_steps(self) -> range:
        return range(self._first_step, len(self._recording.rows) + 1)

    @property
    def _agent_records(self) -> Mapping[int, Any]:
        return _ByStep(self, lambda cycle: self._records("agents", self.agent_reporters, cycle))

    @property
    def _agenttype_records(self) -> Mapping[int, Any]:
        kinds = self.agenttype_reporters.items()
        return _ByStep(
            self, lambda cycle: {k: self._records(_level_of(k), r, cycle) for k, r in kinds}
        )

    def _records(self, level: str, names: Any, cycle: int) -> list[tuple]:
        own = self._own.get(level, Reports())
        span = own.span(cycle)
        return list(
            zip(*(own.columns.get(n, [])[span] for n in ("cycle", "AgentID", *names)), strict=False)
        )

    def __setattr__(self, name: str, value: Any) -> None:
        """Mesa's constructor starts the records that are properties here."""
        if not isinstance(getattr(Collector, name, None), property):
            super().__setattr__(name, value)

    def until(self, model: "CycleModel") -> "Collector":
        """For this model as it once was: the same reporters, and what they had said by then."""
        tables = {name: list(columns) for name, columns in self.tables.items()}
        other = Collector(
            model, self.model_reporters, self.agent_reporters, tables, self.agenttype_reporters
        )
        for level, own in self._own.items():
            stop = own.span(model.cycle).stop
            other._own[level] = Reports({name: v[:stop] for name, v in own.columns.items()})
        return other

    # Saving

    def own_columns(self) -> dict[str, Any]:
        """What your own reporters and tables have collected."""
        return {**{level: own.columns for level, own in self._own.items()}, "tables": self.tables}

    def keep_columns(self, columns: dict[str, Any]) -> None:
        """Take over what was collected earlier."""
        self._own |= {level: Reports(each) for level, each in columns.items() if level != "tables"}
        for name, table in columns.get("tables", {}).items():
            blank = [None] * max(map(len, table.values()), default=0)
            self.tables[name] = {
                column: blank.copy() for column in self.tables.get(name, ())
            } | table
        self._listed = None


def _level_of(kind: type) -> str:
    return f"class {kind.__name__}"


class _ByStep(Mapping):
    """Records, looked up when they are asked for."""

    def __init__(self, collector: Collector, at_cycle: Any) -> None:
        steps = collector._collection_steps
        self._steps = steps if _BATCH_RUN_KNOWS_STEPS else range(len(steps))
        self._shift = steps.start - self._steps.start
        self._ends, self._at_cycle = collector._recording.rows[:, CYCLE], at_cycle

    def __getitem__(self, step: int) -> Any:
        if step not in self._steps:
            raise KeyError(step)
        row = int(step) + self._shift
        return self._at_cycle(int(self._ends[row - 1]) if row else 0)

    def __iter__(self) -> Iterator[int]:
        return iter(self._steps)

    def __len__(self) -> int:
        return len(self._steps)
