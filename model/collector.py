"""The models' DataCollector."""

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
        self, model: Any, model_reporters: Any = None, agent_reporters: Any = None
    ) -> None:
        super().__init__()
        self.model = model
        self.reads_the_model = bool(model_reporters or agent_reporters)
        self._own = mesa.DataCollector(
            {"cycle": "cycle", **model_reporters} if model_reporters else None,
            {"cycle": _cycle_of, **agent_reporters} if agent_reporters else None,
        )
        earlier = getattr(model, "datacollector", None)
        self._earlier = earlier.own_columns() if isinstance(earlier, Collector) else {}

    def collect(self, model: Any) -> None:
        if self.reads_the_model:
            self._own.collect(model)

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

    def own_columns(self) -> dict[str, dict[str, list]]:
        """What your own reporters have collected, as plain data."""
        return {level: self._own_table(level).to_dict("list") for level in ("model", "agents")}

    def keep_columns(self, columns: dict[str, dict[str, list]]) -> None:
        """Take over what reporters collected before the model was saved."""
        self._earlier = {level: dict(columns[level].items()) for level in ("model", "agents")}
        if any(columns.values()):  # fail now if they are damaged
            self.get_model_vars_dataframe()
            self.get_agent_vars_dataframe()


def _cycle_of(agent: Any) -> int:
    return agent.model.cycle
