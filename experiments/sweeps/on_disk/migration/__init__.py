"""All that is known about the folders of older releases. The rest of the code sees today's format.

- `trials.py` opens a sweep's stored trials, and upgrades those of release 0.1.0 (format 1).
- `reproductions.py` opens the folder of a reproduction that has no ledger.
- `ledger.py` tells our files from the user's where there is no ledger, because 0.1.0 wrote none or
  because it was lost.

A sweep's upgrade stays in its store's open transaction until the sweep accepts the trials. So a
folder that is refused or interrupted before then remains as it was.
"""

from .reproductions import adopt_scoreboard, adopting_files
from .trials import OpenedTrials, as_stored, open_trials

__all__ = ["OpenedTrials", "adopt_scoreboard", "adopting_files", "as_stored", "open_trials"]
