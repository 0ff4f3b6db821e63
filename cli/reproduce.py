"""dilemmas reproduce"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from .options import Scheduler, Workers, given, repeatable
from .output import RESUMES, interval, print_table, progress_bar, with_interval
from .starting import with_library

if TYPE_CHECKING:
    import pandas as pd

    from ..experiments.reproductions.bargaining import Reproduction

Found = TypeVar("Found")
app = typer.Typer(help="Recompute the papers' results, and ours.", no_args_is_help=True)
Out = Annotated[Path | None, typer.Option(help="The folder; by default one under results/.")]
Trials = Annotated[str | None, typer.Option(metavar="N", help="Trials of each setting.")]
Seed = Annotated[str | None, typer.Option(metavar="N", help="From which all seeds follow.")]


def _folder(out: Path | None, name: str, **options: Any) -> Path:
    """Return `out`, or else a folder under results/ named after the options that were given."""
    words = (f"{option}-{value}" for option, value in given(**options).items())
    return out or Path("results", "-".join([name, *words]))


def _run(reproduce: Callable[..., Found], out: Path, **options: Any) -> Found:
    with progress_bar("Trials", RESUMES) as progress:
        return reproduce(out, progress=progress, **given(**options))


def _per_cent(row: "pd.Series", name: str) -> str:
    mean, low, high = (100 * row[name + end] for end in ("", "_low", "_high"))
    return f"{mean:5.1f} {interval(low, high, '.0f')}"


@app.command("self-evaluation")
@with_library
def self_evaluation(
    out: Out = None,
    trials: Trials = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Moriyama and Numao's Table 3 and Figure 1, from 1000 trials. They ran 25."""
    from ..experiments.reproductions.self_evaluation import ENOUGH_TRIALS, reproduce

    out = _folder(out, "self-evaluation", trials=trials, seed=seed)
    table = _run(reproduce, out, trials=trials, seed=seed, workers=workers, scheduler=scheduler)
    print(f"Table 3: per cent of cycles 2996-3000, over {table['trials'][0]} trials [95% interval]")
    judged = bool(table["trials"].min() >= ENOUGH_TRIALS)

    def cells(row: "pd.Series", name: str) -> list[str]:
        paper, z = 100 * row[f"{name}_published"], row[f"{name}_z"]
        shown = [f"{paper:5.1f}", _per_cent(row, name)]
        return [*shown, f"{z:+.1f}"] if judged else shown

    ours = ["ours", "z"] if judged else ["ours"]
    print_table(
        ["game", "method", "Nash: paper", *ours, "Pareto: paper", *ours],
        (
            [r["game"], r["method"], *cells(r, "nash"), *cells(r, "pareto")]
            for _, r in table.iterrows()
        ),
    )
    agree = (table[["nash_z", "pareto_z"]].abs() <= 3).sum().sum()
    print(
        f"{agree} of 48 cells are within |z| <= 3, z being in standard errors of the paper's mean."
        if judged
        else f"No verdict: with fewer than {ENOUGH_TRIALS} trials it would reflect our own noise."
    )
    print(f"Tables and Figure 1 are in {out}")


@app.command()
@with_library
def bargaining(
    out: Out = None,
    cycles: Annotated[str | None, typer.Option(metavar="N", help="1e6 is a quick look.")] = None,
    rounds: Trials = None,
    seed: Seed = None,
    table_only: Annotated[
        bool, typer.Option("--table-only", help="Skip Figure 4 and the varied payoff.")
    ] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Mizuno, Matsumoto, Ito and Terada's Table 1 and Figures 1 to 4. It takes some minutes."""
    from ..experiments.reproductions.bargaining import Reproduction

    options = given(cycles=cycles, rounds=rounds, seed=seed)
    running = given(workers=workers, scheduler=scheduler)
    work = Reproduction(_folder(out, "bargaining", **options), **options)
    with work.folder:
        _reproduce_bargaining(work, table_only, running)
    print(f"Tables and figures are in {work.folder}")


def _reproduce_bargaining(work: "Reproduction", table_only: bool, running: dict[str, Any]) -> None:
    from ..model.games.bargain import CAVEAT

    with progress_bar("Table 1", RESUMES) as progress:
        table = work.table1(progress=progress, **running)
    print(f"Table 1. {work.label}")
    table["agrees"] = (table["s_agrees"] & table["x_agrees"]).map({True: "yes", False: "no"})
    names = ["history", "s_published", "s", "x_published", "x", "x_sd_published", "x_sd", "agrees"]
    header = ["h", "s: paper", "ours", "x: paper", "ours", "SD of x: paper", "ours", "means agree"]
    print_table(header, table[names].round(3).itertuples(index=False))
    print(CAVEAT, flush=True)
    if not table_only:
        with progress_bar("Figure 4", RESUMES) as progress:
            work.unequal_histories(progress=progress, **running)
        with progress_bar("Varied payoff", RESUMES) as progress:
            work.payoffs(progress=progress, **running)
    work.draw()


@app.command()
@with_library
def collusion(
    out: Out = None,
    trials: Trials = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Calvano, Calzolari, Denicolò and Pastorello's profit gain and price cut, in 1000 trials."""
    from ..experiments.reproductions.collusion import PUBLISHED_GAIN, reproduce

    out = _folder(out, "collusion", trials=trials, seed=seed)
    results = _run(reproduce, out, trials=trials, seed=seed, workers=workers, scheduler=scheduler)
    found = results.summary
    print(f"{found['stable']:,} of {found['trials']:,} trials became stable. Means [95% interval]:")
    print_table(
        ["", "paper", "ours"],
        [
            ["profit gain", PUBLISHED_GAIN, with_interval(found, "profit_gain", ".3f")],
            ["cycles until stable", "", with_interval(found, "cycles", ",.0f")],
        ],
    )
    if found["cuts"]:
        print(
            f"The first firm's best one-shot reply is a price cut in {found['cuts']:,} trials. "
            f"Its rival then lowers its own price in {found['rival_lowers']:.1%} of them."
        )
    print(f"Tables and the figure are in {out}")


@app.command()
@with_library
def adaptive(
    out: Out = None, trials: Trials = None, seed: Seed = None, workers: Workers = None
) -> None:
    """The scoreboard of all learners, with this project's own two. It takes some minutes."""
    from ..experiments.output.folders import latest
    from ..experiments.reproductions import scoreboard

    out = _folder(out, "adaptive", trials=trials, seed=seed)
    table = _run(scoreboard.reproduce, out, trials=trials, seed=seed, workers=workers)
    scores = table["score"].unstack("method", sort=False).round(3)
    print("Means over cycles 2996-3000, unless a test says otherwise. `adaptive` and `empathic`")
    print("are not the paper's. The columns after each have one of its parts changed.")
    print_table(["test", *scores.columns], scores.itertuples())
    for target, met in scoreboard.targets_met(scores["adaptive"], scores["AR"]).items():
        print(f"{'met   ' if met else 'MISSED'}  adaptive: {target}")
    print(f"The scores, with intervals, are in {latest(out, scoreboard.TABLE)}")


@app.command()
@with_library
def imitation(
    out: Out = None,
    trials: Trials = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Nowak and May's lattice and kaleidoscope, and Santos and Pacheco's scale-free networks."""
    from ..experiments.reproductions.imitation import reproduce

    out = _folder(out, "imitation", trials=trials, seed=seed)
    table = _run(reproduce, out, trials=trials, seed=seed, workers=workers, scheduler=scheduler)
    names = ["study", "case", "trials", "published"]
    print("The share of cooperators at the end")
    print_table(
        [*names[:-1], "paper", "ours [95% interval]"],
        (
            [*(row[name] for name in names), with_interval(row, "cooperation", ".4f")]
            for row in table.to_dict("records")
        ),
    )
    print(f"Tables and figures are in {out}")


@app.command()
@with_library
def survival(
    out: Out = None,
    trials: Trials = None,
    generations: Annotated[
        str | None, typer.Option(metavar="N", help="Rounds of selection in each trial.")
    ] = None,
    selection: Annotated[
        list[str] | None, repeatable("--selection", "RULE", "In place of our three.")
    ] = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Whether self-evaluation survives selection. It takes a minute or two."""
    from ..experiments.reproductions.survival import METHODS, reproduce

    options = given(trials=trials, generations=generations, seed=seed)
    rules_in_a_word = selection and re.sub(r"[^\w.]+", "-", " ".join(selection))
    out = _folder(out, "survival", **options, selection=rules_in_a_word)
    table = _run(
        reproduce, out, **options, selection=selection, workers=workers, scheduler=scheduler
    )
    print(f"The last quarter of the generations: means of {table['trials'][0]} trials")
    cases, sums = ["arena", "life", "selection"], ("self_evaluating", "cooperation", "sitting_out")
    print_table(
        [*cases, *METHODS, "NR + AR + adaptive [95% interval]", "cooperation", "sitting out"],
        (
            [row[name] for name in cases]
            + [f"{row[f'share_{name}']:.2f}" for name in METHODS]
            + [with_interval(row, name, ".2f") for name in sums]
            for row in table.to_dict("records")
        ),
    )
    print(f"Tables and the figure are in {out}")


@app.command()
@with_library
def reputation(
    out: Out = None,
    trials: Trials = None,
    cycles: Annotated[
        str | None, typer.Option(metavar="N", help="In each trial; under selection, twice as many.")
    ] = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Who learns that a good name pays, and who then survives. It takes some minutes."""
    from ..experiments.reproductions.reputation import reproduce

    options = given(trials=trials, cycles=cycles, seed=seed)
    out = _folder(out, "reputation", **options)
    found = _run(reproduce, out, **options, workers=workers, scheduler=scheduler)
    print(
        f"The learners' cooperation: means of {found.learning['trials'][0]} trials [95% interval]"
    )
    _print_by_norm(found.learning, ["has_discriminators", "rates", "learner"], "cooperation")
    print("The share of NR, AR and adaptive under selection")
    _print_by_norm(found.survival, ["has_discriminators", "rates"], "self_evaluating")
    print(f"Tables are in {out}")


def _print_by_norm(table: "pd.DataFrame", cases: list[str], name: str) -> None:
    """Print a column for each norm."""
    norms, lines = list(table["norm"].unique()), []
    for case, rows in table.groupby(cases, sort=False):
        cells = {row["norm"]: with_interval(row, name, ".2f") for row in rows.to_dict("records")}
        lines.append([*map(str, case), *(cells.get(norm, "") for norm in norms)])
    print_table([*cases, *norms], lines)
