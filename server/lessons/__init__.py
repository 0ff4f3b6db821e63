"""Guided lessons: their format, the check of their claims, and the TOML files in built_in/."""
