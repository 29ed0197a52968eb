"""What the three games of Blokus have in common."""

from __future__ import annotations

from . import _move, _position


class Move(_move.Move):
    """A placement, written as its cells like `e10,f10,g10`, or `pass`."""

    __slots__ = ()

    @property
    def cells(self) -> tuple[str, ...]:
        """The names of the cells that it covers. A pass has none."""
        return () if self._word == "pass" else tuple(self._word.split(","))


class Position(_position.Position[_position.M]):
    """A position. `rules="any-corner"` lets a first piece go on any free start square."""

    __slots__ = ()

    def pieces(self, side: str | None = None) -> list[str]:
        """Name the pieces that a side has left, or with two colours those of its next one."""
        return self._state.pieces(side)
