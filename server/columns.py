"""The columns of results that this server knows, with the measures and games that it has loaded."""

from collections.abc import Iterable

from ..model.measures import columns
from ..model.measures.base import Measure
from ..model.measures.built_in import of_state
from ..model.measures.columns import Column, columns_of
from .catalogue import loaded_measures, stages

__all__ = ["MEANINGS", "Column", "column", "columns_of"]

# What a column shows, where its title does not say enough.
MEANINGS = {
    "cooperation": "share who cooperate",
    "nr_share": "share who count neighbours' rewards",
    "condition1": "share whose options all look bad",
    "condition2": "share who got less than expected",
    "nash": "any lone change of move would lose",
    "weak_nash": "a lone change of move would at best tie",
    "subgame_perfect": "as two selfish players who think ahead would play",
    "pareto": "nobody could gain unless another lost",
    "cooperation_clustering": "how far partners play alike",
    "mode_clustering": "how far partners share a mode",
    "moran_cooperation": "above 0 where partners play alike",
    "moran_nr": "above 0 where partners share a mode",
    "moran_reward": "above 0 where partners earn alike",
    "good_share": "share who have a good reputation",
}


def column(name: str, own: Iterable[type[Measure]] = ()) -> Column:
    """Return the column with this name, looking also in the loaded measures and in `own`."""
    states = (measure for stage in stages().values() for measure in of_state(stage))
    return columns.column(name, (*states, *loaded_measures(), *own))
