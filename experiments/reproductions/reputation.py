"""Which learners find out that a good name pays? Does it let self-evaluation survive selection?"""

import os
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...model.limits import check_cycles
from ...model.settings.mixes import bare_name
from ..output.folders import Folder
from ..statistics import Moments
from ..sweeps.plan.shared_loop import SharedLoopSweep
from ..sweeps.results import Results
from ..sweeps.runner import Progress, run_sweeps
from .survival import METHODS as RIVALS
from .survival import MUTATION, SELF_EVALUATING

LEARNERS = (
    "NM",
    "epsilon-greedy:epsilon=0.05",
    "DR",
    "NR",
    "AR",
    "adaptive",
    "bush-mosteller",
    "ewa",
)
NORMS = ("image-scoring", "simple-standing", "stern-judging", "shunning")
RATES = {"paper": {"alpha": 0.5, "gamma": 0.5}, "patient": {"alpha": 0.05, "gamma": 0.9}}
TRIALS, CYCLES, ERROR, DISCRIMINATORS = 10, 20_000, 0.01, 0.3
LIFE = 200  # cycles between rounds of selection
_STRANGERS = {"game": "donation", "space": "matching:200"}
_UNWATCHED = "none"


class Findings(NamedTuple):
    learning: pd.DataFrame
    survival: pd.DataFrame


class Audience(NamedTuple):
    """Who judges, and whether some agents act on that from the start."""

    norm: str
    has_discriminators: bool

    @property
    def name(self) -> str:
        return f"{self.norm}{'-with-discriminators' if self.has_discriminators else ''}"

    @property
    def settings(self) -> dict[str, Any]:
        norm = None if self.norm == _UNWATCHED else f"{self.norm}:error={ERROR}"
        return {**_STRANGERS, "reputation": norm}


AUDIENCES = [
    Audience(_UNWATCHED, False),
    *(Audience(n, d) for d, n in product((False, True), NORMS)),
]


def learning_sweep(audience: Audience, **size: Any) -> SharedLoopSweep:
    """Each learner at both rates, measured over the second half."""
    share = {"share.discriminator": DISCRIMINATORS} if audience.has_discriminators else {}
    return SharedLoopSweep(
        settings=audience.settings | share,
        points=list(RATES.values()),
        vary={"method": LEARNERS},
        window=max(1, size["cycles"] // 2),
        **size,
    )


def survival_sweep(audience: Audience, **size: Any) -> SharedLoopSweep:
    """All rivals together, under selection, measured over the last quarter."""
    rivals = (*RIVALS, "discriminator") if audience.has_discriminators else RIVALS
    selection = f"fermi:temperature=0.1,every={LIFE},mutation={MUTATION}"
    mix = dict.fromkeys(rivals, 1 / len(rivals))
    size["cycles"] *= 2
    return SharedLoopSweep(
        settings=audience.settings | {"method": mix, "selection": selection},
        points=list(RATES.values()),
        window=max(1, size["cycles"] // 4),
        **size,
    )


def reproduce(
    out: str | os.PathLike,
    trials: Any = TRIALS,
    cycles: Any = CYCLES,
    seed: Any = 1,
    progress: Progress | None = None,
    **running: Any,
) -> Findings:
    """Write learning.csv and survival.csv, and return both. `running` goes to `run_sweep`."""
    size = {"trials": trials, "cycles": check_cycles(cycles), "seed": seed}
    sweeps = {f"learning-{each.name}": learning_sweep(each, **size) for each in AUDIENCES}
    sweeps |= {f"survival-{each.name}": survival_sweep(each, **size) for each in AUDIENCES}
    with Folder(out, ours_if=sweeps) as folder:
        played = run_sweeps(sweeps, folder, progress, **running)
        learning = [row for a in AUDIENCES for row in _learning(a, played[f"learning-{a.name}"])]
        survival = [row for a in AUDIENCES for row in _survival(a, played[f"survival-{a.name}"])]
        found = Findings(pd.DataFrame(learning), pd.DataFrame(survival))
        folder.write_csv(found.learning, "learning.csv")
        folder.write_csv(found.survival, "survival.csv")
    return found


def _learning(audience: Audience, results: Results) -> Iterator[dict[str, Any]]:
    """The cooperation is the learners' own, without that of any discriminators."""
    for (point, method), trials in results.trials.groupby(["point", "method"], sort=False):
        learner = bare_name(method)
        own = trials[f"cooperation_{learner}" if audience.has_discriminators else "cooperation"]
        columns = {"cooperation": own, "good_share": trials.get("good_share", np.nan)}
        yield _row(audience, point, pd.DataFrame(columns), learner=learner)


def _survival(audience: Audience, results: Results) -> Iterator[dict[str, Any]]:
    for point, trials in results.trials.groupby("point"):
        shares = trials.filter(regex="^share_")
        together = shares[[f"share_{name}" for name in SELF_EVALUATING]].sum(axis=1)
        yield _row(
            audience,
            point,
            shares.assign(self_evaluating=together, cooperation=trials["cooperation"]),
        )


def _row(audience: Audience, point: int, shares: pd.DataFrame, **case: str) -> dict[str, Any]:
    """Return a case, with the mean of each share over its trials and the 95% interval of that."""
    means = Moments().add(shares.to_numpy(float)).named(list(shares))
    case |= {"rates": list(RATES)[point - 1]}
    kept = {name: np.clip(value, 0, 1) for name, value in means.items()}
    return {**case, **audience._asdict(), "trials": len(shares), **kept}
