"""NumPy arrays to and from the native half's bytes."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    cached_property = functools.cached_property
else:

    class cached_property(functools.cached_property):
        """Without the lock that Python has before 3.12, which costs more than a small array."""

        def __get__(self, instance: object, owner: object = None) -> object:
            if instance is None:
                return self
            value = instance.__dict__[self.attrname] = self.func(instance)
            return value


def array(content: bytearray | list[Any], kind: str, *shape: int) -> NDArray[Any]:
    """Give bytes or a list a type and a shape."""
    # NumPy takes long to load and starts threads, which a bot on a clock can do without.
    import numpy as np

    if isinstance(content, list):
        return np.array(content, kind).reshape(shape)
    if -1 in shape:
        return np.frombuffer(content, kind).reshape(shape)
    return np.ndarray(shape, kind, content)


def integers(name: str, values: ArrayLike, least: int, most: int) -> NDArray[Any]:
    """Check an array of whole numbers."""
    import numpy as np

    found = np.asarray(values)
    if found.size and found.dtype.kind not in "iu":
        raise TypeError(f"{name} must be whole numbers, not {found.dtype}")
    wrong = (found < least) | (found > most)
    if wrong.any():
        place = tuple(int(index) for index in np.argwhere(wrong)[0])
        where = f"{name}{list(place)}" if place else name
        raise ValueError(f"{where} must be from {least} to {most}, not {found[place]}")
    return found


def spread(name: str, values: NDArray[Any], *shape: int) -> NDArray[Any]:
    """Repeat one value, or one row, until it has this shape."""
    import numpy as np

    try:
        return np.broadcast_to(values, shape)
    except ValueError:
        raise ValueError(f"{name} must have the shape {shape}, not {values.shape}") from None
