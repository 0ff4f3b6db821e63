"""Round robins: every method plays every other, and itself."""

from .plan import Tournament
from .runner import run_tournament
from .standings import Standings

__all__ = ["Standings", "Tournament", "run_tournament"]
