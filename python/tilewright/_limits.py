"""Checks of numbers, whose errors name the argument."""

from __future__ import annotations

import numbers
import operator
from typing import NamedTuple, SupportsIndex

YEAR = 366 * 24 * 3600
LARGEST = 2**64 - 1
MOST_THREADS = 1024


class Limit(NamedTuple):
    """What a move may spend."""

    time: float | None
    nodes: int | None
    depth: int | None
    clock: float | None
    increment: float


def limit(
    time: float | None,
    nodes: int | None,
    depth: int | None,
    clock: float | None = None,
    increment: float = 0.0,
) -> Limit:
    """Check the parts of a limit."""
    if increment and clock is None:
        raise ValueError("increment needs a clock")
    return Limit(
        seconds("time", time),
        optional("nodes", nodes, 1),
        optional("depth", depth, 1, 2**32 - 1),
        seconds("clock", clock),
        seconds("increment", increment) or 0.0,
    )


def seconds(name: str, value: float | None) -> float | None:
    """Check a time that may be left out."""
    if value is None:
        return None
    if not issubclass(type(value), numbers.Real):
        raise TypeError(f"{name} must be a number of seconds, not {value!r}")
    if not 0 <= value <= YEAR:
        raise ValueError(f"{name} must be from 0 seconds to a year, not {value!r}")
    return float(value)


def whole(name: str, value: SupportsIndex, least: int = 0, most: int = LARGEST) -> int:
    """Check a whole number."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    if number > most:
        raise ValueError(f"{name} must be at most {most}, not {number}")
    return number


def optional(name: str, value: int | None, least: int = 0, most: int = LARGEST) -> int | None:
    """Check a whole number that may be left out."""
    return None if value is None else whole(name, value, least, most)
