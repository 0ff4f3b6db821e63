"""Makes a user's compiled code mean what it means in Python, or refuses it with its line.

Numba alone trades some of Python's meaning for speed. So `lowering.py` asks of each operation:

1. Is it known to give the same? If not, it is refused (`allowed.py`).
2. Does it need a form of our own (`numbers.py`, `arrays.py`)? For a few, that depends on whether
   the numbers are Python's or NumPy's (`origins.py`).
3. Would Python have raised an error? Then the compiled code raises one too.
"""
