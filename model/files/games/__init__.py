"""Reads a game from a file. Start at `reader.py`, which lists the layouts."""
