"""Reads maps. `reader.py` picks the format, and each format gives `Features`."""
