"""SameGame, a puzzle for one player."""

from __future__ import annotations

import struct

from . import _move, _native, _position
from ._limits import whole

__all__ = ["Move", "Position", "read_boards"]


class Move(_move.Move, game="samegame"):
    """Any cell of the region to remove, written `column,row` from the bottom left."""

    __slots__ = ()

    @property
    def cell(self) -> tuple[int, int]:
        """Its column and its row."""
        column, row = map(int, self._word.split(","))
        return column, row


class Position(_position.Position[Move], move=Move):
    """A board in any layout that `read_boards` takes, and the points scored so far.

    Without `text` it is a fixed random board.
    """

    __slots__ = ()

    def __init__(self, text: str | None = None, score: int = 0) -> None:
        text = Move._game.start(None).line() if text is None else text
        score = whole("score", score, 0, 10**9)
        boards = Move._game.read_boards(text)
        if len(boards) != 1:
            raise _native.NotationError(f"the text holds {len(boards)} boards; see read_boards")
        cells, shape = _native.Batch(Move._game, [(boards[0], None)]).boards()
        extras = struct.pack("i", score)
        self._state = _native.Batch.from_arrays(Move._game, bytes(cells), shape, extras).state(0)

    @classmethod
    def random(cls, seed: int, *, columns: int = 15, rows: int = 15, colours: int = 5) -> Position:
        """Deal a full board."""
        shape = 1, whole("rows", rows, 1, 32), whole("columns", columns, 1, 32)
        colours = whole("colours", colours, 1, 8)
        return cls._of(
            _native.Batch.random(Move._game, shape, colours, whole("seed", seed)).state(0)
        )

    @property
    def score(self) -> int:
        """The points so far."""
        return self._state.points()[0]

    def __repr__(self) -> str:
        return f"samegame.Position({self.text()!r}, score={self.score})"

    def __reduce__(self) -> tuple[type[Position], tuple[object, ...]]:
        return type(self), (self.text(), self.score)


def read_boards(text: str) -> list[Position]:
    """Read boards of digits or letters, with rows on lines of their own or joined by `/`."""
    return [Position._of(state) for state in Move._game.read_boards(text)]
