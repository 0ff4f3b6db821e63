"""Rewrite the tables of reference.md from the declarations: uv run python docs/tables.py"""

import re
from inspect import getdoc
from pathlib import Path

from typer.main import get_command

from dilemmas.agents import METHODS
from dilemmas.agents.methods.base import SHARED
from dilemmas.cli import app
from dilemmas.cli.games import _listed
from dilemmas.cli.methods import _summary, described
from dilemmas.model import Game
from dilemmas.model.games import catalogue
from dilemmas.model.measures import built_in as measures
from dilemmas.model.society.catalogue import RULES

PAGE = Path(__file__).with_name("reference.md")


def table(header, rows):
    lines = [f"| {' | '.join(map(str, row))} |\n" for row in (header, *rows)]
    return lines[0] + "|---" * len(header) + "|\n" + "".join(lines[1:])


def code(*names):
    return ", ".join(f"`{name}`" for name in names)


def first_line(thing):
    return getdoc(thing).partition("\n")[0]


def cells(parameter):
    name, default, bounds, title = described(parameter)
    default = code(str(default).lower()) if isinstance(default, str | bool) else f"{default:g}"
    bounds = re.sub(r"at least (\S+), at most", r"\1 to", bounds).replace("1e+06", "10⁶")
    return code(name), default, bounds, title


def parameters(kind, declared):
    """A parameter that several declare alike has one row."""
    owners = {}
    for owner, own in declared.items():
        for parameter in own.values():
            owners.setdefault(cells(parameter), []).append(owner)
    rows = ((code(*names), *row) for row, names in owners.items())
    return table([kind, "Parameter", "Default", "Range", "Meaning"], rows)


def shared():
    return table(["Setting", "Default", "Range", "Meaning"], map(cells, SHARED.values()))


def methods():
    rows = ((code(name), _summary(method)) for name, method in METHODS.items())
    declared = {name: method.own_parameters() for name, method in METHODS.items()}
    return table(["Method", "Each agent"], rows) + "\n" + parameters("Method", declared)


def games():
    rows = []
    for name, source in catalogue.GAMES.items():
        game = Game.named(name)
        actions = " against ".join(map(_listed, game.action_names()))
        rows.append((code(name), game.players, actions, first_line(source)))
    declared = {name: catalogue.parameters_of(name, {}) for name in catalogue.GAMES}
    return table(["Game", "Players", "Actions", "Idea"], rows) + "\n" + parameters("Game", declared)


def rules():
    rows = ((code(rule.setting), code(rule.name), rule.summary) for rule in RULES)
    declared = {rule.name: rule.settable() for rule in RULES}
    return table(["Setting", "Rule", "Meaning"], rows) + "\n" + parameters("Rule", declared)


def columns():
    rows = ((code(*each.titles), "; ".join(each.titles.values())) for each in measures.BUILT_IN)
    return table(["Columns of a measure", "Titles in charts"], rows)


def commands_of(group, words=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_of(command, (*words, name))
        else:
            given = [p.name.upper() for p in command.params if p.param_type_name == "argument"]
            yield code(" ".join([*words, name, *given])), command.help.partition("\n")[0]


def commands():
    return table(["Command", "What it is for"], commands_of(get_command(app)))


def refreshed(text):
    """Each table stands between its function's name and `end`, which are both comments."""
    for make in (shared, methods, games, rules, columns, commands):
        before, opening, rest = text.partition(f"<!-- tables.py: {make.__name__} -->\n")
        text = before + opening + f"\n{make()}\n" + rest[rest.index("<!-- end -->") :]
    return text


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text("utf-8")), "utf-8")
