"""How well a method does across kinds of game: the tests that `adaptive` was made for."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...agents.errors import InputError
from ...agents.methods import PAPER_METHODS
from ...agents.methods.adaptive import Adaptive
from ...agents.methods.base import Method
from ...model import Game
from ...model.games.built_in import PAPER_GAMES
from ...model.mixes import name_of
from ..folders import Folder
from ..plan import Sweep
from ..provenance import read_record, write_record
from ..released import recognise, recognise_record
from ..results import Results
from ..runner import Progress, run_sweep
from ..statistics import Moments

SEED = 2028  # not the search's
RESCALINGS = {"+10": (1, 10), "-10": (1, -10), "x10": (10, 0)}
PARTS = ("paper", "defectors", "random", "lattice", "rescaled", "hard", "whole run")
LENGTHS = (200, 3000)  # of the whole runs
TABLE, _TRIALS = "scoreboard.csv", "adaptive-trials"


class Size(NamedTuple):
    trials: int = 1000  # of each small game
    games: int = 200  # random ones, five trials each
    side: int = 50  # of the lattice


def adaptive_with(*in_order: float, **constants: float) -> Method:
    """`adaptive` with another gain, softening, patience or forgetting, under a name of its own."""
    given = dict(zip(Adaptive.own_parameters(), in_order, strict=False)) | constants
    defaults = {name: min(value, 1e300) for name, value in given.items()}
    return type("variant", (Adaptive,), defaults)()


def random_games(number: int, seed: int) -> list[Game]:
    """Four-player games whose eight payoffs are uniform from -5 to 5."""
    tables = np.random.default_rng(seed).uniform(-5, 5, (number, 2, 4)).tolist()
    return [Game.from_table(c, d, f"random-{n}") for n, (c, d) in enumerate(tables)]


def _rescaled(name: str, scale: float, shift: float) -> Game:
    c, d = (Game.named(name).payoffs(3) * scale + shift).tolist()
    return Game.from_table(c, d, name)


def _tests(
    settings: Mapping[str, Any],
    size: Size,
    seed: int,
    parts: Sequence[str],
    run: Callable[[Sweep], Results],
) -> Iterator[tuple[str, pd.Series]]:
    """Each test's name, and its independent outcomes."""
    method = settings["method"]

    def trials(number: int = size.trials, vary: Any = None, **changes: Any) -> pd.DataFrame:
        fixed = {**settings, **changes}
        sweep = Sweep(trials=number, seed=seed, window=5, settings=fixed, vary=vary or {})
        return run(sweep).trials

    for game in PAPER_GAMES if "paper" in parts else ():
        yield f"pareto {game}", trials(game=game)["pareto"]
    if "defectors" in parts:
        table = trials(method=[method, *["always-D"] * 3])
        yield "reward among always-D", table[f"reward_{name_of(method)}"]
    if "random" in parts:
        games = random_games(size.games, seed)
        earned = trials(5, {"game": games}).groupby("game", sort=False)["total_reward"].mean()
        yield "shortfall in random games", [max(g.analyze().totals) for g in games] - earned
    if "lattice" in parts:
        table = trials(max(2, size.trials // 100), space=f"lattice:{size.side}x{size.side}")
        yield "reward on a lattice", table["reward"]
    for label, change in RESCALINGS.items() if "rescaled" in parts else ():
        for game in PAPER_GAMES:
            yield f"pareto {game} {label}", trials(game=_rescaled(game, *change))["pareto"]
    if "hard" in parts:
        few = max(2, size.trials // 5)
        yield "pareto coordination of 8", trials(few, game="coordination", size=8)["pareto"]
        yield "reward with 5% noise", trials(few, noise=0.05)["reward"]
        table = trials(few, method=[*[method] * 3, "always-D"])
        yield "reward of three beside one always-D", table[f"reward_{name_of(method)}"]
        for other in ("NR", "tit-for-tat"):
            table = trials(few, method=[method, *[other] * 3])
            yield f"reward among {other}", table.get(f"reward_{name_of(method)}", table["reward"])
    for game in PAPER_GAMES if "whole run" in parts else ():
        for cycles in LENGTHS:
            sweep = Sweep(
                trials=size.trials,
                cycles=cycles,
                window=cycles,
                seed=seed,
                settings={**settings, "game": game},
            )
            yield f"reward over all {cycles} cycles {game}", run(sweep).trials["reward"]


FULL = Size()


def score(
    method: Any,
    size: Size = FULL,
    seed: int = SEED,
    parts: Sequence[str] = PARTS,
    settings: Mapping[str, Any] | None = None,
    keep_in: Path | None = None,
    **running: Any,
) -> pd.DataFrame:
    """A row for each test, over cycles 2996-3000 or a whole run: score, score_low, score_high.

    With `keep_in`, the same call continues from the trials that it has kept in that folder.
    """
    numbers = count(1)

    def run(sweep: Sweep) -> Results:
        if keep_in is None:
            return run_sweep(sweep, **running)
        out = keep_in / f"test-{next(numbers)}"
        return run_sweep(sweep, out, tables=False, check_seconds=0, **running)

    tests = _tests({**(settings or {}), "method": method}, size, seed, parts, run)
    rows = {test: Moments().add(x.to_numpy()[:, None]).named(["score"]) for test, x in tests}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("test")


def targets_met(ours: pd.Series, ar: pd.Series) -> dict[str, bool]:
    """From the scores of a method and of AR."""
    pareto = ours[[f"pareto {game}" for game in PAPER_GAMES]]
    moved = [ours[f"{test} {label}"] - ours[test] for test in pareto.index for label in RESCALINGS]
    shortfall = "shortfall in random games"
    return {
        "Pareto-optimal in 95 / 95 / 95 / 85%": bool(
            (pareto.to_numpy() >= (0.95, 0.95, 0.95, 0.85)).all()
        ),
        "At least -2.2 among always-D": ours["reward among always-D"] >= -2.2,
        "Within 5 points when payoffs are shifted or scaled": max(map(abs, moved)) <= 0.05,
        "At most half of AR's shortfall": ours[shortfall] <= ar[shortfall] / 2,
        "More than AR on the lattice": ours["reward on a lattice"] > ar["reward on a lattice"],
    }


def reproduce(
    out: str | os.PathLike,
    trials: Any = FULL.trials,
    seed: Any = SEED,
    progress: Progress | None = None,
    **running: Any,
) -> pd.DataFrame:
    """Score every learner, and `adaptive` without each of its parts. Writes scoreboard.csv."""
    checked = Sweep(trials=trials, seed=seed)
    size, seed = _size(checked.trials), checked.seed
    with Folder(out, ours_if=[_TRIALS, TABLE]) as folder:

        def write(size: Size, place: Folder, parts: Sequence[str] = PARTS) -> pd.DataFrame:
            table = _score_all(size, seed, parts, folder.path / _TRIALS, progress, running)
            place.write_csv(table.reset_index(), TABLE)
            return table

        earlier = _earlier_size(folder, size, seed)
        if earlier and not folder.has_ledger:
            recognise_record(folder, ("seed", *Size._fields))
            # Its trials are among ours. It had no whole runs.
            recognise(folder, lambda scratch: write(earlier, scratch, PARTS[:-1]))
        (folder.path / _TRIALS).mkdir(exist_ok=True)
        write_record(folder, {"seed": seed, **size._asdict()})
        return write(size, folder)


def _size(trials: int) -> Size:
    return Size(trials, min(FULL.games, trials))


def _earlier_size(folder: Folder, size: Size, seed: int) -> Size | None:
    """Of the scoreboard in this folder, which may only be continued or extended."""
    record = read_record(folder.path)
    trials = record.get("trials")
    if not isinstance(trials, int):
        return None
    if record.get("seed") != seed or trials > size.trials:
        raise InputError(
            f"{folder} holds another scoreboard: it has {trials} trials, and its seed is "
            f"{record.get('seed')}. Use a new folder."
        )
    return _size(trials)


def _score_all(
    size: Size,
    seed: int,
    parts: Sequence[str],
    keep_in: Path,
    progress: Progress | None,
    running: dict[str, Any],
) -> pd.DataFrame:
    methods = (*PAPER_METHODS, "adaptive")
    entries: dict[str, dict[str, Any]] = {m: {"method": m, "parts": parts} for m in methods}
    pessimist = {"initial_q": -2 * Adaptive().gain}
    without: dict[str, dict[str, Any]] = {
        "no ledger": {"method": adaptive_with(patience=np.inf)},
        "no softening": {"method": adaptive_with(softening=1.0)},
        "no optimism": {"method": "adaptive", "settings": pessimist},
        "gain of 10": {"method": adaptive_with(gain=10.0)},
    }
    entries.update({name: {**entry, "parts": PARTS[:4]} for name, entry in without.items()})
    scores: dict[str, pd.DataFrame] = {}
    for name, entry in entries.items():
        if progress:
            progress(len(scores), len(entries))
        place = keep_in / name.replace(" ", "-")
        scores[name] = score(size=size, seed=seed, keep_in=place, **entry, **running)
    return pd.concat(scores, names=["method"])
