"""Progress bars and tables in the terminal."""

import math
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import typer

RESUMES = "Finished trials are kept: the same command continues from them."


def escape_unprintable() -> None:
    """Escape the letters that the output's encoding lacks, as Windows' cp1252 lacks most."""
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]


@contextmanager
def printing_notices() -> Iterator[None]:
    """Print the library's notices as plain lines, whatever the filters for warnings say."""
    show = warnings.showwarning

    def show_plainly(message: Any, category: Any, file_name: str, *rest: Any) -> None:
        if file_name == "dilemmas":
            print(f"Note: {message}", file=sys.stderr)
        else:
            show(message, category, file_name, *rest)

    with warnings.catch_warnings():
        warnings.filterwarnings("always", module=r"dilemmas\Z")
        warnings.showwarning = show_plainly  # type: ignore[assignment]
        yield


@contextmanager
def progress_bar(title: str, on_stop: str = "") -> Iterator[Callable[[float, float], None]]:
    """Yield a function of (done, total). Away from a terminal, it prints a line now and then."""
    from rich import progress
    from rich.console import Console

    columns: tuple[progress.ProgressColumn | str, ...] = (
        *progress.Progress.get_default_columns(),
        "left",
    )
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True)
    task, printed_at = bar.add_task(title, total=None), 0.0

    def update(done: float, total: float) -> None:
        nonlocal printed_at
        state = bar.tasks[0]
        if state.total is None:
            bar.reset(task, total=total, completed=int(done))
        bar.update(task, completed=done, total=total)
        if not bar.console.is_terminal and (state.elapsed or 0) > printed_at + 5:
            printed_at = state.elapsed or 0
            left = f", {state.time_remaining:.0f} s left" if state.time_remaining else ""
            print(f"{title}: {done / total:.0%}{left}", file=sys.stderr)

    try:
        if bar.console.is_terminal:
            bar.start()
        yield update
    except KeyboardInterrupt:
        print(f"Stopped. {on_stop}", file=sys.stderr)
        raise typer.Exit(130) from None
    finally:
        if bar.console.is_terminal:
            bar.stop()


def shown(value: object) -> str:
    """Return a value as a table's cell shows it, on one line."""
    if isinstance(value, float):
        return "-" if math.isnan(value) else f"{value:.4g}"
    return "".join(letter if letter.isprintable() else " " for letter in str(value))


def interval(low: float, high: float, form: str) -> str:
    """Return '[low, high]', or nothing if there is no interval, as with a single trial."""
    return "" if math.isnan(low) else f"[{low:{form}}, {high:{form}}]"


def with_interval(row: Mapping[str, float], name: str, form: str) -> str:
    """Return a mean and its interval, from columns named as in a sweep's summary."""
    return f"{row[name]:{form}} {interval(row[f'{name}_low'], row[f'{name}_high'], form)}".strip()


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(*map(shown, header), box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*map(shown, row))
    Console(markup=False, highlight=False, emoji=False, width=200).print(table)
