"""Sweeps: many trials of many settings. `runner.py` is the place to start."""
