"""dilemmas tournament"""

from pathlib import Path
from string import ascii_lowercase
from typing import TYPE_CHECKING, Annotated

import typer

from .options import (
    Interpolate,
    LoadMethods,
    Others,
    Scheduler,
    Workers,
    given,
    interpolated,
    load_methods,
    settings_in,
    text,
)
from .output import RESUMES, interval, print_table, progress_bar

if TYPE_CHECKING:
    from ..experiments import Standings

_MOST_COLUMNS = 16  # of a matrix that is printed


def tournament(
    methods: Annotated[
        str | None,
        text("Such as 'AR,grim,bush-mosteller:aspiration=1,rate=0.2'. By default up to 13."),
    ] = None,
    game: Annotated[
        str | None, text("A name, a matrix or a file. By default two-by-two, which is '3,0;5,1'.")
    ] = None,
    cycles: Annotated[str | None, text("Match lengths, as in 200,3000. By default 200.")] = None,
    repetitions: Annotated[str | None, text("Of each match. By default 100.")] = None,
    noise: Annotated[str | None, text("Chance that an action is replaced by another.")] = None,
    seed: Annotated[str | None, text("By default 1.")] = None,
    count_self_play: Annotated[
        bool, typer.Option("--count-self-play", help="Rank by a method's match with itself too.")
    ] = False,
    generations: Annotated[str | None, text("Of replicator dynamics. By default 200.")] = None,
    others: Others = None,
    interpolate: Interpolate = False,
    out: Annotated[Path, typer.Option(help="The folder.")] = Path("results/tournament"),
    workers: Workers = None,
    scheduler: Scheduler = None,
    code: LoadMethods = None,
) -> None:
    """Play every method against every other. Run it again to continue or extend it."""
    from ..experiments import Tournament, run_tournament
    from ..model.settings.from_files import with_files

    load_methods(code)
    options = given(methods=methods, game=game, cycles=cycles, repetitions=repetitions, seed=seed)
    options |= given(noise=noise, generations=generations, count_self_play=count_self_play or None)
    values = settings_in(others, **options)
    if interpolate:
        values["game"] = interpolated(values.get("game"))
    values = with_files(values, Path())
    own_names = Tournament.model_fields.keys() - {"settings"}
    fields = {name: values.pop(name) for name in values.keys() & own_names}
    plan = Tournament(**fields, settings=values)
    print(plan.describe(), flush=True)
    with progress_bar("Tournament", RESUMES) as progress:
        standings = run_tournament(
            plan, out=out, progress=progress, **given(workers=workers, scheduler=scheduler)
        )
    for length in plan.cycles:
        _print_standings(standings, length)
    print(f"Tables and figures are in {out}")


def _print_standings(standings: "Standings", cycles: int) -> None:
    ranking = standings.ranking[standings.ranking["cycles"] == cycles]
    shares, matrix = standings.shares(cycles), standings.matrix(cycles)
    print(f"\nMatches of {cycles:,} cycles. A score is the mean reward a cycle.")
    rows = (
        (r.rank, r.method, r.score, interval(r.score_low, r.score_high, ".4g"), f"{share:.1%}")
        for r, share in zip(ranking.itertuples(), shares.iloc[-1], strict=True)
    )
    last_share = f"share after {shares.index[-1]} generations"
    print_table(["rank", "method", "score", "95% interval", last_share], rows)
    if len(matrix) <= _MOST_COLUMNS:
        letters = ascii_lowercase[: len(matrix)]
        lines = zip(letters, matrix.itertuples(), strict=True)
        print_table(["", "score against", *letters], ((letter, *row) for letter, row in lines))
