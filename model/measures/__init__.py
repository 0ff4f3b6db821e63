"""Measures, which add up cycles into columns of results."""
