"""Our player, for the official referee."""

from __future__ import annotations

import importlib
from typing import Any

from .._limits import limit
from .._player import Player
from ._rules import ACTION_LIMIT, Move, Position

MOST_TABLE_MEGABYTES = 64

# The referee also charges for what happens around the searches.
RESERVE_SECONDS = 0.15
RESERVE_SECONDS_PER_ACTION = 0.001


class Agent:
    """Run it as `python -m referee tilewright.tetress:Agent OTHER`.

    It keeps within the referee's time and space, and without a time limit takes a second a move.
    A subclass may name another player in `spec`.
    """

    spec = "default"

    def __init__(self, color: object, **referee: float | None) -> None:
        space, time = referee.get("space_limit"), referee.get("time_remaining")
        # A table that there is no time to fill would only cost time to clear.
        megabytes = min(MOST_TABLE_MEGABYTES, (space or 1e9) / 4, 2 * (time or 1e9))
        self._player = Player("tetress", self.spec, hash=int(megabytes))
        self._position = Position()
        self._referee = importlib.import_module("referee.game")

    def action(self, **referee: float | None) -> Any:  # noqa: ANN401
        """Choose one of the referee's `PlaceAction`s."""
        clock = referee.get("time_remaining")
        if clock is not None:
            actions_left = ACTION_LIMIT - self._position.actions
            clock = max(0.0, clock - RESERVE_SECONDS - RESERVE_SECONDS_PER_ACTION * actions_left)
        # The referee counts address space, of which a thread to watch for Ctrl-C would take 72 MB.
        spend = limit(None, None, None, clock)
        move = self._player._search(self._position, None, spend, 1, watched=False).best_move
        return self._referee.PlaceAction(*(self._referee.Coord(*cell) for cell in move.cells))

    def update(self, color: object, action: Any, **referee: float | None) -> None:  # noqa: ANN401
        """Hear of either side's action."""
        move = Move.from_cells((cell.r, cell.c) for cell in action.coords)
        self._position = self._position.play(move)
