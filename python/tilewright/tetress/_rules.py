"""Tetress's moves and positions."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from functools import cache

from .. import _move, _position
from .._limits import optional

ACTION_LIMIT = 150


class Move(_move.Move, game="tetress"):
    """A placement, written like `6-3,7-2,7-3,7-4` or as the referee writes it."""

    __slots__ = ()

    @classmethod
    def from_cells(cls, cells: Iterable[Iterable[int]]) -> Move:
        """Give the move that covers four cells, each a row and a column, in any order."""
        return cls(",".join("-".join(map(str, cell)) for cell in cells))

    @property
    def cells(self) -> tuple[tuple[int, int], ...]:
        """The row and the column of each cell, in ascending order."""
        return _cells_of(self._word)


@cache
def _cells_of(word: str) -> tuple[tuple[int, int], ...]:
    pairs = (cell.split("-") for cell in word.split(","))
    return tuple((int(row), int(column)) for row, column in pairs)


class Position(_position.Position[Move], move=Move):
    """A position: the start, or what `text` describes."""

    __slots__ = ()

    @classmethod
    def from_board(
        cls, text: str, *, to_move: str | None = None, actions: int | None = None
    ) -> Position:
        """Read the referee's printed board or the course's CSV, and warn of what is assumed."""
        actions = optional("actions", actions, 0, ACTION_LIMIT)
        state, assumptions = Move._game.read_board(text, to_move, actions)
        for assumption in assumptions:
            own_words = assumption.replace("--to-move and --actions", "`to_move` and `actions`")
            warnings.warn(own_words, stacklevel=2)
        return cls._of(state)

    @property
    def actions(self) -> int:
        """How many actions have been played."""
        return int(self.text().rsplit(" ", 1)[1])
