"""Turns the plain functions of a cycle into machine code, by way of Numba's internals."""
