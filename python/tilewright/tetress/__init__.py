"""Tetress: tetrominoes on a torus of 11 by 11 cells."""

from ._agent import Agent
from ._rules import Move, Position

__all__ = ["Agent", "Move", "Position"]

# Pickles name a class by its module, so they get the one that is here to stay.
Move.__module__ = Position.__module__ = Agent.__module__ = __name__
