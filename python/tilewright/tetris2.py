"""Botzone's Tetris2, in which both sides move at once."""

from __future__ import annotations

from typing import SupportsIndex

from . import _move, _position

__all__ = ["Move", "Position"]


class Move(_move.Move, game="tetris2"):
    """One side's half of a turn, written `t,x,y,o`."""

    __slots__ = ()

    @property
    def numbers(self) -> tuple[int, int, int, int]:
        """The piece to give, then the centre and the orientation of the piece in hand."""
        gift, x, y, orientation = map(int, self._word.split(","))
        return gift, x, y, orientation


class Position(_position.Position[Move], move=Move):
    """A position. `first_piece` is 0 to 6 or one of `LJSZTIO`, and `rules` may be `no-combo`."""

    __slots__ = ()

    def __init__(
        self,
        text: str | None = None,
        *,
        rules: str | None = None,
        first_piece: int | str | None = None,
    ) -> None:
        super().__init__(text, rules=rules)
        if first_piece is not None:
            if text is not None:
                raise ValueError("a position's text has its own pieces; give text or first_piece")
            self._state = self._state.with_first_piece(str(first_piece))

    def piece(self, side: str) -> str:
        """Give the letter of the piece that a side has to place."""
        return self._state.pieces(side)[0]

    def play(
        self, red: Move | str | SupportsIndex, blue: Move | str | SupportsIndex | None = None, /
    ) -> Position:
        """Give the position after a turn: two moves, or one word with a colon between them."""
        moves: list[Move | str | SupportsIndex] = [red] if blue is None else [red, blue]
        if blue is None and isinstance(red, str):
            moves = [*red.split(":")]
        return self._of(self._state.play([Move._index_of(move) for move in moves]))

    def perft(self, depth: int, *, threads: int = 1, pieces: str | None = None) -> int:
        """Count the ways to place the first `depth` of `pieces`, like `TSI`, on Red's field."""
        return self._perft(depth, pieces, threads)
