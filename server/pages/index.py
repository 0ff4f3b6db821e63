"""Every page of the app, by name."""

from .bargaining.page import BargainingPage
from .common.base import Page
from .compare.page import ComparePage
from .compare.table3 import Table3Page
from .compare.tournament import TournamentPage
from .compare.what_if import WhatIfPage
from .games.page import GamesPage
from .lessons import LessonsPage
from .watch.page import WatchPage

PAGES: dict[str, type[Page]] = {
    "dilemma": WatchPage,
    "bargaining": BargainingPage,
    "compare": ComparePage,
    "tournament": TournamentPage,
    "table3": Table3Page,
    "games": GamesPage,
    "lessons": LessonsPage,
    "whatif": WhatIfPage,
}
