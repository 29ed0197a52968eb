"""Many positions at once, as NumPy arrays for training your own models.

The positions of one call are all of one game. Where `sides` is taken, it names the side that each
position is seen by, which only Tetris2 needs.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._position import Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._selfplay import TrainingGame

__all__ = ["Training", "boards", "legal_masks", "move_counts", "terms", "training"]


def boards(positions: Iterable[Position[Any]]) -> NDArray[np.uint8]:
    """Give the cells by position, row and column, from the top left.

    An empty cell is 0, and the colours count from 1 in the order of play. Tetris2 has one more
    axis, before the rows, for Red's field and Blue's.
    """
    cells, (count, rows, columns) = _native.boards(_seen(positions, None))
    return _array(cells, "uint8", -1, *([count] if count > 1 else []), rows, columns)


def legal_masks(
    positions: Iterable[Position[Any]], sides: Iterable[str] | None = None
) -> NDArray[np.bool_]:
    """Say, by position and `Move.index`, whether the move is legal."""
    seen = _seen(positions, sides)
    return _array(_native.legal_masks(seen), "bool", len(seen), -1)


def move_counts(
    positions: Iterable[Position[Any]], sides: Iterable[str] | None = None
) -> NDArray[np.int64]:
    """Count each position's legal moves."""
    return _array([state.count_moves(side) for state, side in _seen(positions, sides)], "int64", -1)


def terms(
    positions: Iterable[Position[Any]], sides: Iterable[str] | None = None
) -> NDArray[np.float32]:
    """Give the evaluation's terms by position, in the order of `Position.terms`."""
    seen = _seen(positions, sides)
    return _array(_native.terms(seen), "float32", len(seen), -1)


class Training(NamedTuple):
    """A row for each move of some training games. The fields are those of `Step`."""

    positions: list[Position[Any]]
    sides: list[str]
    games: NDArray[np.int64]
    """Which of the games the row is from. Hold out whole games, and not single rows."""
    moves: NDArray[np.int64]
    """Each `Move.index`."""
    scores: NDArray[np.float32]
    """NaN where the position was not searched."""
    random: NDArray[np.bool_]
    shares: NDArray[np.float32]


def training(games: Iterable[TrainingGame]) -> Training:
    """Give the targets to learn from, with the positions to pass to this module's other calls."""
    rows = [(number, step) for number, game in enumerate(games) for step in game.steps]
    steps = [step for _, step in rows]
    return Training(
        [step.position for step in steps],
        [step.side for step in steps],
        _array([number for number, _ in rows], "int64", -1),
        _array([step.move.index for step in steps], "int64", -1),
        _array([step.score for step in steps], "float32", -1),
        _array([step.random for step in steps], "bool", -1),
        _array([step.share for step in steps], "float32", -1),
    )


def _seen(
    positions: Iterable[Position[Any]], sides: Iterable[str] | None
) -> list[tuple[_native.State, str | None]]:
    listed = list(positions)
    if not listed:
        raise ValueError("there are no positions")
    for number, position in enumerate(listed):
        if not isinstance(position, Position) or position.GAME != listed[0].GAME:
            raise TypeError(f"expected positions of one game, but item {number} is {position!r}")
    named: list[str | None] = [None] * len(listed) if sides is None else [*sides]
    if len(named) != len(listed):
        raise ValueError(f"there are {len(listed)} positions but {len(named)} sides")
    return [(position._state, side) for position, side in zip(listed, named, strict=True)]


def _array(content: bytearray | list[Any], kind: str, *shape: int) -> NDArray[Any]:
    # NumPy takes long to load and starts threads, which a bot on a clock can do without.
    import numpy as np

    if isinstance(content, bytearray):
        return np.frombuffer(content, kind).reshape(shape)
    return np.array(content, kind).reshape(shape)
