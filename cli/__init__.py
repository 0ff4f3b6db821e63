"""The `dilemmas` command. Each command imports what it needs, so that `--help` is quick."""

import sys

import typer

from . import classify, fit, games, methods, reproduce, runs, serve, society, sweeps, tournament
from .output import escape_unprintable, printing_notices
from .starting import with_library

app = typer.Typer(
    help="Watch agents learn in social dilemmas. With no command, opens the app.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_COMMANDS = (
    runs.run,
    methods.methods,
    games.games,
    society.society,
    classify.classify,
    fit.fit,
    sweeps.sweep,
    sweeps.rerun,
    tournament.tournament,
)
app.command()(serve.serve)
for _command in _COMMANDS:
    app.command()(with_library(_command))
app.command("class")(serve.serve_class)
app.add_typer(reproduce.app, name="reproduce")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("dilemmas"))
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _default(
    context: typer.Context,
    _: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version."),
) -> None:
    if context.invoked_subcommand is None:
        serve.serve()


def main() -> None:
    escape_unprintable()
    try:
        with printing_notices():
            app()
    except ValueError as error:
        from ..agents.common.errors import InputError

        if not isinstance(error, InputError):
            raise
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
