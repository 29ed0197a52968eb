"""Timing your own move generator beside ours."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from . import _native
from ._limits import whole
from ._position import position_class


@dataclass(frozen=True)
class PhaseTiming:
    """The median times of one run over a phase's positions. `str` gives them in a line."""

    report: str = field(repr=False)
    phase: str
    paths: int
    our_seconds: float
    our_spread: float | None
    their_seconds: float
    their_spread: float | None
    """A share of the median. Work that was too long to repeat has none."""

    @property
    def ratio(self) -> float:
        """How many times as fast ours is."""
        return self.their_seconds / self.our_seconds

    def __str__(self) -> str:
        return self.report


def time_generator(
    game: str,
    moves: Callable[[Any], Iterable[object]] | None = None,
    *,
    divide: Callable[[Any, int], object] | None = None,
    depth: int = 2,
    prepare: Callable[[str], Any] = str,
    rules: str | None = None,
    time: float = 0.5,
) -> list[PhaseTiming]:
    """Time `moves(position)`, or `divide(position, depth)`, by turns with ours in each phase.

    `prepare` turns a position's line into what your function takes, outside the time. Ours lists
    every move, on one thread. Each phase takes about `time` seconds. Nothing is checked.
    """
    function: Callable[..., object] | None = moves or divide
    if function is None or (moves and divide):
        raise ValueError("give moves or divide")
    if not 0 <= time < float("inf"):
        raise ValueError(f"time must be a number of seconds, not {time!r}")
    depth = 1 if moves else whole("depth", depth, 1, 8)
    more = () if moves else (depth,)

    def batch_for(lines: list[str]) -> Callable[[int], float]:
        positions = [prepare(line) for line in lines]

        def batch(runs: int) -> float:
            began = perf_counter()
            for _ in range(runs):
                for position in positions:
                    found = function(position, *more)
                    # A lazy function has done nothing yet.
                    if isinstance(found, Iterator):
                        deque(found, maxlen=0)
            return perf_counter() - began

        return batch

    start = position_class(game)._Move._game.start(rules)
    return [PhaseTiming(*it) for it in _native.time_generator(start, batch_for, depth, time)]
