"""Reads a network from a file. `reader.py` lists the formats, and `layouts.py` the tables."""
