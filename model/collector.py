"""The models' DataCollector."""

from copy import copy
from functools import partial
from typing import Any

import mesa
import numpy as np
import pandas as pd

from .recording import CYCLE


class Collector(mesa.DataCollector):
    """A DataCollector whose built-in columns come from the model's recording.

    Reporters of your own are given as in Mesa, and add their columns from then on.
    """

    def __init__(
        self,
        model: Any,
        model_reporters: Any = None,
        agent_reporters: Any = None,
        tables: Any = None,
    ) -> None:
        super().__init__(tables=tables)
        self.model = model
        self.model_reporters, self.agent_reporters = model_reporters or {}, agent_reporters or {}
        self.reads_the_model = bool(model_reporters or agent_reporters)
        copying = {name: partial(_report, each) for name, each in self.agent_reporters.items()}
        self._own = mesa.DataCollector(
            {"cycle": "cycle", **model_reporters} if model_reporters else None,
            {"cycle": _cycle_of, **copying} if agent_reporters else None,
        )
        self._earlier: dict[str, Any] = {}
        if isinstance(earlier := getattr(model, "datacollector", None), Collector):
            self.keep_columns(earlier.own_columns(), check=False)

    def collect(self, model: Any) -> None:
        if self.reads_the_model:
            rows = len(self._own.model_vars.get("cycle", ()))
            try:
                self._own.collect(model)
            except BaseException:  # leave no part of a row behind
                for values in self._own.model_vars.values():
                    del values[rows:]
                raise

    @property
    def model_vars(self) -> dict[str, list]:
        return self.get_model_vars_dataframe().to_dict("list")

    @model_vars.setter
    def model_vars(self, _: Any) -> None:
        """Mesa's constructor sets it."""

    def get_model_vars_dataframe(self) -> pd.DataFrame:
        """One row for each Mesa step: means over the `span` cycles up to `cycle`."""
        table = pd.DataFrame(self.model.world.columns(self.model.recording.rows))
        return self._with_own(table, "model", ["cycle"])

    def get_agent_vars_dataframe(self) -> pd.DataFrame:
        """The watched agents' values in each row's last cycle, indexed by Step and AgentID."""
        rows, agent_rows = self.model.recording.rows, self.model.recording.agent_rows
        table = pd.DataFrame(
            {
                "Step": np.searchsorted(rows[:, CYCLE], agent_rows["cycle"]) + 1,
                "AgentID": agent_rows["agent"].astype(int) + 1,
                "cycle": agent_rows["cycle"],
                **self.model.world.agent_columns(agent_rows),
            }
        )
        return self._with_own(table, "agents", ["cycle", "AgentID"]).set_index(["Step", "AgentID"])

    def _with_own(self, table: pd.DataFrame, level: str, keys: list[str]) -> pd.DataFrame:
        own = self._own_table(level)
        if own.empty:
            return table
        own = own.drop_duplicates(keys, keep="last")
        return table.merge(own, on=keys, how="left", suffixes=("_built_in", ""))

    def _own_table(self, level: str) -> pd.DataFrame:
        tables = [pd.DataFrame(self._earlier.get(level))]
        if level == "model" and self._own.model_reporters:
            tables.append(self._own.get_model_vars_dataframe())
        if level == "agents" and self._own.agent_reporters:
            tables.append(self._own.get_agent_vars_dataframe().reset_index().drop(columns="Step"))
        return pd.concat([table for table in tables if len(table)] or tables[:1])

    def own_columns(self) -> dict[str, Any]:
        """What your own reporters and tables have collected, as plain data."""
        columns = {level: self._own_table(level).to_dict("list") for level in ("model", "agents")}
        return {**columns, "tables": self.tables}

    def keep_columns(self, columns: dict[str, Any], check: bool = True) -> None:
        """Take over what was collected earlier."""
        self._earlier = {level: dict(columns[level].items()) for level in ("model", "agents")}
        self.tables.update(columns.get("tables", {}).items())
        if check and any(self._earlier.values()):  # fail now if they are damaged
            self.get_model_vars_dataframe()
            self.get_agent_vars_dataframe()


def _cycle_of(agent: Any) -> int:
    return agent.model.cycle


def _report(reporter: Any, agent: Any) -> Any:
    """A copy, since Mesa 3.3 would record a table that goes on changing."""
    if isinstance(reporter, str):
        return copy(getattr(agent, reporter, None))
    function, arguments = reporter if isinstance(reporter, list) else (reporter, ())
    return copy(function(agent, *arguments))
