"""Checking your own move generator on a game's suite."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from . import _native
from ._position import position_class

Counts = Mapping[object, int] | Iterable[tuple[object, int]]


class Difference(NamedTuple):
    """A small position that a generator gets wrong."""

    position: str
    diagram: str
    depth: int
    move: str | None
    fault: str
    """What the generator does there."""
    rule: str | None
    """The rule that is probably broken, if one stands out."""


@dataclass(frozen=True)
class GeneratorCheck:
    """How a generator did. It is true if the generator passed, and `str` gives the whole report."""

    report: str = field(repr=False)
    difference: Difference | None
    positions: int
    """How many it got right."""
    rules: dict[str, int] = field(repr=False)
    """How many positions tested each rule, if it passed."""
    left_out: list[str]

    def __bool__(self) -> bool:
        return self.difference is None

    def __str__(self) -> str:
        return self.report


def check_generator(
    game: str,
    moves: Callable[[str], Iterable[object]] | None = None,
    *,
    divide: Callable[[str, int], Counts] | None = None,
    play: Callable[[str, str], str] | None = None,
    points: Callable[[str, str], int] | None = None,
    rules: str | None = None,
) -> GeneratorCheck:
    """Check your functions on the game's suite. Positions are lines of text, and moves are words.

    `moves(position)` lists the legal moves. Or `divide(position, depth)` gives each with the number
    of sequences that begin with it. `play(position, move)` gives the next position, and
    `points(position, move)` what the move scores. Give any of them.
    """
    functions = {"moves": moves, "divide": divide, "play": play, "points": points}
    given = {name: function for name, function in functions.items() if function is not None}
    for name, function in given.items():
        if not callable(function):
            raise TypeError(f"{name} must be a function, not {function!r}")
    if not given:
        raise ValueError("give at least one of moves, divide, play and points")
    if moves and divide:
        raise ValueError("divide lists the moves too; give moves or divide")

    start = position_class(game)._Move._game.start(rules)
    listed = moves and (lambda position: [str(move) for move in moves(position)])
    divided = divide and (lambda position, depth: _pairs(divide(position, depth)))
    report, failure, positions, covered, left_out = _native.check_generator(
        start, (listed, divided, play, points)
    )
    difference = None if failure is None else Difference(*failure)
    return GeneratorCheck(report, difference, positions, dict(covered), left_out)


def perft_suite(game: str, *, rules: str | None = None) -> list[tuple[str, list[int]]]:
    """List the positions of the game's suite, each with its counts from depth 1 up."""
    return _native.suite_counts(position_class(game)._Move._game.start(rules))


def _pairs(counts: Counts) -> list[tuple[str, int]]:
    pairs = counts.items() if isinstance(counts, Mapping) else counts
    return [(str(move), count) for move, count in pairs]
