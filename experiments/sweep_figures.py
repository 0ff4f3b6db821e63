"""The figures of a sweep's results, for any measure. They are drawn in `sweeps/figures.py`."""

from .sweeps.figures import figures_of, heat_map, line_plot, point_plot, series_plot

__all__ = ["figures_of", "heat_map", "line_plot", "point_plot", "series_plot"]
