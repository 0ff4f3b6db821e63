"""Several sweeps as one piece of work."""

from collections.abc import Mapping
from typing import Any

from ..folders import Folder
from ..plan import Sweep
from ..results import Results
from ..runner import Progress, run_sweep


def play_all(
    sweeps: Mapping[str, Sweep], folder: Folder | None, progress: Progress | None, **running: Any
) -> dict[str, Results]:
    """All share one progress bar. With a folder, each goes into the subfolder of its name."""
    played: dict[str, Results] = {}
    total = sum(sweep.work for sweep in sweeps.values())

    def follow(done: float, of: float) -> None:
        if progress:
            progress(
                sum(each.sweep.work for each in played.values()) + sweep.work * done / of, total
            )

    for name, sweep in sweeps.items():
        out = folder.path / name if folder else None
        results = run_sweep(sweep, out, progress=follow, figures=False, **running)
        played[name] = results.require_all()
    return played
