"""Agents that learn in social dilemmas. Start with `help(dilemmas.DilemmaModel)`.

Each name is imported when it is first used, so that `dilemmas --help` need not wait for Mesa.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

__all__ = [
    "Account",
    "Action",
    "Bargainer",
    "BargainingExplanation",
    "BargainingGame",
    "BargainingModel",
    "BargainingSettings",
    "C",
    "Choice",
    "Collector",
    "D",
    "DR",
    "DilemmaModel",
    "DilemmaSettings",
    "EXPLORED",
    "Explanation",
    "Fit",
    "Game",
    "Group",
    "InputError",
    "Lattice",
    "Learner",
    "METHODS",
    "MODELS",
    "Map",
    "Matched",
    "Matching",
    "Maximum",
    "Mean",
    "Measure",
    "Memory",
    "Method",
    "Minimum",
    "Movement",
    "NOBODY",
    "NR",
    "Network",
    "NoPast",
    "Norm",
    "Note",
    "Notes",
    "Notice",
    "Now",
    "PAPER_METHODS",
    "Parameter",
    "Policy",
    "Public",
    "RandomGraph",
    "RandomRegular",
    "Results",
    "Rewiring",
    "Ring",
    "STAY",
    "ScaleFree",
    "Selection",
    "SmallWorld",
    "StageGame",
    "Standings",
    "Sum",
    "Sums",
    "Sweep",
    "Table",
    "TablesReset",
    "Tournament",
    "Trait",
    "TrialsFailed",
    "WhatIf",
    "fit",
    "load",
    "phase",
    "rerun",
    "run_sweep",
    "run_tournament",
]
__version__: str
_LIBRARY = ("agents", "model", "experiments")  # the folders beside this one, lightest first

# In the project's own folder, Python finds this file before an installed copy.
if not Path(__file__).with_name("model").is_dir():
    __path__.append(str(Path(__file__).parent.parent))

if TYPE_CHECKING:
    from .agents import (
        DR,
        EXPLORED,
        METHODS,
        NR,
        PAPER_METHODS,
        Account,
        Action,
        Bargainer,
        BargainingExplanation,
        C,
        Choice,
        D,
        Explanation,
        InputError,
        Learner,
        Memory,
        Method,
        Note,
        Notes,
        Now,
        Parameter,
        Public,
        Table,
        Trait,
        phase,
    )
    from .experiments import (
        Fit,
        Notice,
        Results,
        Standings,
        Sweep,
        Tournament,
        TrialsFailed,
        fit,
        rerun,
        run_sweep,
        run_tournament,
    )
    from .model import (
        MODELS,
        NOBODY,
        STAY,
        BargainingGame,
        BargainingModel,
        BargainingSettings,
        Collector,
        DilemmaModel,
        DilemmaSettings,
        Game,
        Group,
        Lattice,
        Map,
        Matched,
        Matching,
        Maximum,
        Mean,
        Measure,
        Minimum,
        Movement,
        Network,
        NoPast,
        Norm,
        Policy,
        RandomGraph,
        RandomRegular,
        Rewiring,
        Ring,
        ScaleFree,
        Selection,
        SmallWorld,
        StageGame,
        Sum,
        Sums,
        TablesReset,
        WhatIf,
        load,
    )
else:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name in (*_LIBRARY, "server"):
            return import_module(f".{name}", __name__)
        for package in map(__getattr__, _LIBRARY if name in __all__ else ()):
            if name in package.__all__:
                return getattr(package, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
