"""Matrices that are DataFrames, whose labels say which payoff is which."""

import pandas as pd

from ...agents.common.errors import InputError
from .matrix import MatrixData


def by_labels(data: MatrixData) -> MatrixData:
    """Return the data with a DataFrame's labels as the names of any unnamed actions.

    Where two axes have the same labels, they are put in one order.
    """
    matrix, columns = data.matrix, data.columns
    if not _is_labelled(matrix):
        return data
    if _is_labelled(columns):
        if not all(map(_are_alike, matrix.axes, columns.axes)):
            raise InputError(
                "Both matrices go by [row][column], so give them the same labels.", "game"
            )
        columns = columns.reindex_like(matrix)
    actions, column_actions = data.actions, data.column_actions
    if columns is None and column_actions is None and _are_alike(*matrix.axes):
        matrix = matrix.reindex(columns=matrix.index)
    elif actions is None and column_actions is None:
        column_actions = list(matrix.columns)
    actions = list(matrix.index) if actions is None else actions
    read = {"matrix": matrix, "columns": columns, "actions": actions}
    return data.model_copy(update=read | {"column_actions": column_actions})


def _is_labelled(matrix: object) -> bool:
    """Return whether this is a DataFrame with other labels than 0, 1, ..."""
    if not isinstance(matrix, pd.DataFrame):
        return False
    return any(list(labels) != list(range(len(labels))) for labels in matrix.axes)


def _are_alike(labels: pd.Index, others: pd.Index) -> bool:
    return labels.is_unique and others.is_unique and set(labels) == set(others)
