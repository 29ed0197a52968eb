"""Many positions at once, as NumPy arrays for training your own models.

The positions of one call are all of one game. Where `sides` is taken, it names the side that each
position is seen by, which only Tetris2 needs.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._arrays import array, integers, spread
from ._batch import Batch, Children, Inputs, LegalMoves, sizes
from ._position import Position, position_class
from ._selfplay import Columns, TrainingGame, columns_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

__all__ = [
    "Batch",
    "Children",
    "Inputs",
    "LegalMoves",
    "Training",
    "boards",
    "legal_masks",
    "move_counts",
    "terms",
    "training",
    "transformed_moves",
]


def boards(positions: Iterable[Position[Any]]) -> NDArray[np.uint8]:
    """Give the cells by position, row and column, from the top left.

    An empty cell is 0, and the colours count from 1 in the order of play. Tetris2 has one more
    axis, before the rows, for Red's field and Blue's.
    """
    return Batch(positions).boards


def legal_masks(
    positions: Iterable[Position[Any]], sides: Iterable[str] | None = None
) -> NDArray[np.bool_]:
    """Say, by position and `Move.index`, whether the move is legal."""
    return Batch(positions, sides).legal_masks


def move_counts(
    positions: Iterable[Position[Any]], sides: Iterable[str] | None = None
) -> NDArray[np.int64]:
    """Count each position's legal moves."""
    return Batch(positions, sides).move_counts


def terms(
    positions: Iterable[Position[Any]], sides: Iterable[str] | None = None
) -> NDArray[np.float32]:
    """Give the evaluation's terms by position, in the order of `Position.terms`."""
    return Batch(positions, sides).terms


def transformed_moves(game: str, moves: ArrayLike, symmetries: ArrayLike) -> NDArray[np.int64]:
    """Give each `Move.index` its image under one symmetry, or under its own.

    The symmetries are those of `Batch.transformed`.
    """
    kind = position_class(game)
    indices = integers("moves", moves, 0, kind._Move.INDICES - 1)
    chosen = integers("symmetries", symmetries, 0, sizes(kind.GAME).symmetries - 1)
    each = spread("symmetries", chosen, *indices.shape).astype("uintp").tobytes()
    images = _native.transformed_moves(kind._Move._game, indices.astype("uint16").tobytes(), each)
    return array(images, "uint16", *indices.shape).astype("int64")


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
    numbers: list[int] = []
    columns: Columns = [[] for _ in range(6)]
    for number, steps in enumerate(columns_of(games)):
        numbers += [number] * len(steps[0])
        for column, values in zip(columns, steps, strict=True):
            column += values
    positions, sides, moves, scores, random, shares = columns
    return Training(
        positions,
        sides,
        array(numbers, "int64", -1),
        array(moves, "int64", -1),
        array(scores, "float32", -1),
        array(random, "bool", -1),
        array(shares, "float32", -1),
    )
