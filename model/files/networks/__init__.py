"""Reads a network from a file or a graph.

`reader.py` lists the formats of a file, and `layouts.py` the layouts of a table. Each gives `Ties`:
who names whom. `weights.py` and `links.py` then decide which ties make a link.
"""
