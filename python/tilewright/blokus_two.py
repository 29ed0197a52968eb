"""Blokus for two players with two colours each, on 20 by 20 cells."""

from . import _blokus

__all__ = ["Move", "Position"]


class Move(_blokus.Move, game="blokus-two"):
    """A placement, written as its cells like `e10,f10,g10`, or `pass`."""

    __slots__ = ()


class Position(_blokus.Position[Move], move=Move):
    """A position: the start, or what `text` describes."""

    __slots__ = ()
