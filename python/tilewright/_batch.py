"""Many positions of one game, held natively and read as arrays."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from . import _native
from ._arrays import array, cached_property, integers, spread
from ._position import Position, position_class

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

LARGEST_EXTRA = 2**31 - 1
ENTRIES_AT_ONCE = 16_384


class Sizes(NamedTuple):
    """The lengths of a game's axes."""

    colours: int
    extras: int
    terms: int
    symmetries: int


@cache
def sizes(game: str) -> Sizes:
    """Look them up for a game."""
    return Sizes(*_native.array_sizes(_native.Game(game)))


class LegalMoves(NamedTuple):
    """An entry for each legal move, position by position, in the order of `legal_moves()`."""

    rows: NDArray[np.int64]
    moves: NDArray[np.int64]
    """Each `Move.index`."""


class Inputs(NamedTuple):
    """A sparse array of the built-in network's inputs. Entries at the same place add up."""

    coordinates: tuple[NDArray[np.int64], ...]
    """An array for each axis."""
    values: NDArray[np.float32]
    shape: tuple[int, ...]

    def dense(self) -> NDArray[np.float32]:
        """Give the whole array, zeros and all."""
        import numpy as np

        whole = np.zeros(self.shape, np.float32)
        np.add.at(whole, self.coordinates, self.values)
        return whole


class Children(NamedTuple):
    """An entry for each legal turn of each position."""

    positions: Batch
    parents: NDArray[np.int64]
    """The row that it comes from."""
    moves: NDArray[np.int64]
    """The `Move.index` that leads to it; in Tetris2, a column for each side."""


class Batch(Sequence[Position[Any]]):
    """Positions of one game. Each array has a row for each, and is made when it is first read.

    `sides` names the side that each is seen by, which only Tetris2 needs. A slice, an array of
    rows or a mask gives another batch.
    """

    _kind: type[Position[Any]]
    _rows: _native.Batch

    def __init__(
        self, positions: Iterable[Position[Any]], sides: Iterable[str] | None = None
    ) -> None:
        if isinstance(positions, Batch) and sides is None:
            self._kind, self._rows = positions._kind, positions._rows
            return
        listed = list(positions)
        if not listed:
            raise ValueError("there are no positions")
        for number, position in enumerate(listed):
            if not isinstance(position, Position) or position.GAME != listed[0].GAME:
                raise TypeError(
                    f"expected positions of one game, but item {number} is {position!r}"
                )
        named: list[str | None] = [None] * len(listed) if sides is None else [*sides]
        if len(named) != len(listed):
            raise ValueError(f"there are {len(listed)} positions but {len(named)} sides")
        seen = [(position._state, side) for position, side in zip(listed, named, strict=True)]
        self._kind = position_class(listed[0].GAME)
        self._rows = _native.Batch(self._kind._Move._game, seen)

    @classmethod
    def _of(cls, kind: type[Position[Any]], rows: _native.Batch) -> Batch:
        batch = object.__new__(cls)
        batch._kind, batch._rows = kind, rows
        return batch

    @classmethod
    def from_arrays(cls, game: str, boards: ArrayLike, extras: ArrayLike) -> Batch:
        """Make the positions that have these `boards` and `extras`, and check them.

        One row of extras will do for all. Where a game has one extra, it needs no axis of its own.
        """
        kind = position_class(game)
        colours, width = sizes(kind.GAME)[:2]
        cells = integers("boards", boards, 0, colours)
        default_shape = cls([kind()]).boards.shape[1:]
        is_free = kind.GAME == "samegame" and cells.ndim == 3 and 0 not in cells.shape[1:]
        if cells.shape[1:] != default_shape and not is_free:
            wanted = ", ".join(map(str, ("positions", *default_shape)))
            raise ValueError(f"boards must have the shape ({wanted}), not {cells.shape}")
        rest = integers("extras", extras, 0, LARGEST_EXTRA)
        rest = rest[:, None] if width == rest.ndim == 1 else rest
        rows = _native.Batch.from_arrays(
            kind._Move._game,
            cells.astype("uint8").tobytes(),
            (1, *cells.shape[1:])[-3:],
            spread("extras", rest, len(cells), width).astype("int32").tobytes(),
        )
        return cls._of(kind, rows)

    @property
    def game(self) -> str:
        """The game's name."""
        return self._kind.GAME

    @cached_property
    def boards(self) -> NDArray[np.uint8]:
        """The cells by row and column, from the top left. 0 is empty, and colours count from 1.

        Tetris2 has one more axis, before the rows, for Red's field and Blue's.
        """
        cells, (count, *board) = self._rows.boards()
        return array(cells, "uint8", len(self._rows), *([count] if count > 1 else []), *board)

    @cached_property
    def planes(self) -> NDArray[np.uint8]:
        """A board of zeros and ones for each colour, in the order of play from the mover's."""
        colours = sizes(self._kind.GAME).colours
        cells, rows, columns = self._rows.planes(colours)
        return array(cells, "uint8", len(self._rows), colours, rows, columns)

    @cached_property
    def extras(self) -> NDArray[np.int32]:
        """What the boards don't show, such as Tetress's number of actions."""
        width = sizes(self._kind.GAME).extras
        return array(self._rows.extras(width), "int32", len(self._rows), width)

    @cached_property
    def terms(self) -> NDArray[np.float32]:
        """The evaluation's terms, in the order of `Position.terms`."""
        width = sizes(self._kind.GAME).terms
        return array(self._rows.terms(width), "float32", len(self._rows), width)

    @cached_property
    def seats(self) -> NDArray[np.int64]:
        """The place in `SIDES` of the side that each position is seen by."""
        return array(self._rows.seats(), "int64", -1)

    @cached_property
    def over(self) -> NDArray[np.bool_]:
        """Whether the game has ended."""
        return array(self._rows.over(), "bool", -1)

    @cached_property
    def points(self) -> NDArray[np.int64]:
        """Each side's tokens or points."""
        return array(self._rows.points(), "int64", -1, len(self._kind.SIDES))

    @cached_property
    def results(self) -> NDArray[np.float32]:
        """Each side's share of the win, which winners split. It is NaN while the game goes on."""
        return array(self._rows.results(), "float32", -1, len(self._kind.SIDES))

    @cached_property
    def move_counts(self) -> NDArray[np.int64]:
        """The number of legal moves."""
        return array(self._rows.move_counts(), "int64", -1)

    @cached_property
    def legal_masks(self) -> NDArray[np.bool_]:
        """Whether the move with each `Move.index` is legal."""
        return array(self._rows.legal_masks(), "bool", -1, self._kind._Move.INDICES)

    @cached_property
    def legal_moves(self) -> LegalMoves:
        """The same as a list, which is far smaller."""
        return LegalMoves(*(array(part, "int64", -1) for part in self._rows.legal_moves()))

    @cached_property
    def symmetries(self) -> NDArray[np.bool_]:
        """Whether `transformed` can apply each symmetry. The first is the identity."""
        width = sizes(self._kind.GAME).symmetries
        return array(self._rows.symmetries(width), "bool", -1, width)

    @cached_property
    def inputs(self) -> Inputs:
        """The network's inputs by position, part and input. A finished game has none."""
        width = _native.network_sizes(self._kind._Move._game)[0]
        counts, parts, indices, values = self._entries(None)
        rows = array([*range(len(self))], "int64", -1).repeat(counts)
        shape = len(self), int(parts.max(initial=0)) + 1, width
        return Inputs((rows, parts, indices), values, shape)

    @cached_property
    def move_inputs(self) -> Inputs:
        """The ranking's inputs by entry of `legal_moves`, and by input."""
        width = _native.network_sizes(self._kind._Move._game)[3]
        _, moves, indices, values = self._entries(self.move_counts.cumsum() - self.move_counts)
        return Inputs((moves, indices), values, (int(self.move_counts.sum()), width))

    def _entries(self, first_moves: NDArray[np.int64] | None) -> tuple[NDArray[Any], ...]:
        """Give each row's count of inputs, and all their places, indices and values.

        They are those of the moves, if each row's first has a number. They can fill gigabytes, so
        they come in pieces that fit the cache, and each is written to memory once.
        """
        import numpy as np

        counts = array(self._rows.input_counts(first_moves is not None), "int64", -1)
        ends = np.append(0, counts.cumsum())
        columns = [np.empty(ends[-1], kind) for kind in ("int64", "int64", "float32")]
        starts = np.unique(ends[:-1] // ENTRIES_AT_ONCE, return_index=True)[1].tolist()
        for start, stop in pairwise([*starts, len(self)]):
            first = None if first_moves is None else int(first_moves[start])
            pieces = self._rows.inputs((start, stop), first)
            for column, piece, kind in zip(columns, pieces, "IIf", strict=True):
                column[ends[start] : ends[stop]] = np.frombuffer(piece, kind)
        return counts, *columns

    def play(self, moves: ArrayLike) -> Batch:
        """Give the positions after a `Move.index` each, or in Tetris2 after a pair of them.

        A finished game takes -1, and stays as it is.
        """
        turns = integers("moves", moves, -1, self._kind._Move.INDICES - 1)
        turn = self._turn_shape()
        if turns.shape != (len(self), *turn):
            raise ValueError(f"moves must have the shape {(len(self), *turn)}, not {turns.shape}")
        rows = self._rows.play(turns.astype("int32").tobytes(), turn[0] if turn else 1)
        return self._of(self._kind, rows)

    def children(self) -> Children:
        """Play every legal turn of every position."""
        rows, parents, moves = self._rows.children()
        turns = array(moves, "int64", -1, *self._turn_shape())
        return Children(self._of(self._kind, rows), array(parents, "int64", -1), turns)

    def transformed(self, symmetries: ArrayLike) -> Batch:
        """Give the images under one symmetry, or under one for each position."""
        chosen = integers("symmetries", symmetries, 0, sizes(self._kind.GAME).symmetries - 1)
        each = spread("symmetries", chosen, len(self)).astype("uintp")
        return self._of(self._kind, self._rows.transformed(each.tobytes()))

    def _turn_shape(self) -> tuple[int, ...]:
        return (2,) if self.game == "tetris2" else ()

    @overload
    def __getitem__(self, index: int) -> Position[Any]: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> Batch: ...
    def __getitem__(self, index: Any) -> Position[Any] | Batch:
        import numpy as np

        if isinstance(index, (int, np.integer)):
            return self._kind._of(self._rows.state(range(len(self))[operator.index(index)]))
        rows = np.arange(len(self), dtype="uintp")[index]
        return self._of(self._kind, self._rows.select(rows.tobytes()))

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<Batch of {self.game}: {len(self)} positions>"

    def __getstate__(self) -> tuple[str, list[Position[Any]], list[str]]:
        return self.game, list(self), [self._kind.SIDES[seat] for seat in self.seats]

    def __setstate__(self, state: tuple[str, list[Position[Any]], list[str]]) -> None:
        game, positions, sides = state
        self._kind = position_class(game)
        seen = [(position._state, side) for position, side in zip(positions, sides, strict=True)]
        self._rows = _native.Batch(self._kind._Move._game, seen)
