"""What a user takes away from a run: data, figures, the saved model and Python code."""

from typing import Any

from ..agents.errors import unknown
from ..model import Game, files, saving
from ..model.mixes import mix_data

KINDS = ("csv", "agents", "png", "svg", "run")


def export(model: Any, kind: str) -> tuple[str, bytes]:
    """A file's name and contents."""
    stem = f"{model.settings.kind}-seed-{model.settings.seed}-cycle-{model.cycle}"
    collector = model.datacollector
    if kind == "csv":
        return f"{stem}.csv", files.csv_text(collector.get_model_vars_dataframe()).encode()
    if kind == "agents":
        table = collector.get_agent_vars_dataframe().reset_index().drop(columns="Step")
        return f"{stem}-agents.csv", files.csv_text(table).encode()
    if kind in ("png", "svg"):
        from ..experiments.figures import figure_bytes, run_figure  # matplotlib is slow to import

        return f"{stem}.{kind}", figure_bytes(run_figure(model), kind)
    if kind == "run":
        return f"{stem}.dilemmas", saving.to_bytes(model)
    raise unknown("download", kind, KINDS)


def python_lines(model: Any) -> str:
    """Code that repeats the run. Every value is written by `repr`, so text stays text."""
    name, settings = type(model).__name__, model.settings.to_data(changed_only=True)
    settings["rng"] = settings.pop("seed")
    module = "dilemmas.model" if type(model).__module__.startswith("dilemmas.") else "your_module"
    lines = [f"from {module} import {name}", ""]
    if model.settings.own_code():
        lines.append("# Put your own classes and rules in place of their quoted names.")
    lines += [f"model = {name}(", *(f"    {k}={v!r}," for k, v in settings.items()), ")"]
    cycle = 0
    for entry in model.interventions:
        lines += [f"model.run({entry['cycle'] - cycle})"] * (entry["cycle"] > cycle)
        cycle, value = entry["cycle"], entry["value"]
        value = (
            value.to_data()
            if isinstance(value, Game)
            else mix_data(value)
            if callable(value)
            else value
        )
        lines.append(f"model.intervene({entry['what']!r}, {value!r}, agent={entry['agent']})")
    lines += [f"model.run({model.cycle - cycle})"] * (model.cycle > cycle)
    return "\n".join([*lines, "print(model.datacollector.get_model_vars_dataframe())", ""])
