"""Reads users' functions: what they load, and whether they have changed."""
