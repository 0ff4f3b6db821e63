"""What the engine's own parts declare, each beside the code that uses it."""

import numpy as np

from .declarations import Field, Lifetime, T


class Stored(Field[T]):
    """A number that the engine keeps of every agent, as a NumPy type such as "u4"."""

    def __init__(
        self, dtype: str, lifetime: Lifetime, *, apart: bool = False, key: str = ""
    ) -> None:
        """One that others read lies `apart`, in an array of its own, where that is quicker."""
        super().__init__(key, writable=lifetime is not Lifetime.FIXED)
        self.dtype, self.lifetime, self.apart = np.dtype(dtype), lifetime, apart


class Block(Field[None]):
    """An array of any length, read as `world.name[place]`. It is empty until Python fills it in.

    It is never saved, so it holds only what follows from the rest of the world, or scratch work.
    """

    def __init__(self, dtype: str | np.dtype) -> None:
        super().__init__()
        self.dtype = np.dtype(dtype)


class Scalar(Field[None]):
    """A whole number, read as `world.name`. It is 0 until Python or the loop sets it."""
