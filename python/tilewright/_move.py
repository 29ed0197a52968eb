"""What the moves of all games have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex

from . import _native
from ._limits import whole

if TYPE_CHECKING:
    from typing_extensions import Self


class Move:
    """One side's move. It is made from its word, which `str` gives back.

    Each game's module has a subclass. Moves are immutable, and are ordered by their `index`.
    """

    __slots__ = ("_index", "_word")
    _index: int
    _word: str

    INDICES: ClassVar[int]
    """Every `index` is below this. Not every number below it is a move's."""

    _game: ClassVar[_native.Game]
    _known: ClassVar[list[Any]]

    def __init_subclass__(cls, game: str | None = None) -> None:
        if game is not None:
            cls._game = _native.Game(game)
            cls.INDICES = cls._game.move_indices
            # Each move is made once, so that listing moves allocates nothing but the list.
            cls._known = [None] * cls.INDICES

    def __new__(cls, word: str) -> Self:
        """Read a move in any of its game's notations."""
        if not hasattr(cls, "_game"):
            raise TypeError("use a game's own class, such as tilewright.tetress.Move")
        return cls.from_index(cls._game.move_index(word))

    @classmethod
    def from_index(cls, index: SupportsIndex) -> Self:
        """Give the move with this `index`."""
        number = whole("index", index, 0, cls.INDICES - 1)
        move: Self | None = cls._known[number]
        if move is None:
            move = object.__new__(cls)
            move._index, move._word = number, cls._game.move_word(number)
            cls._known[number] = move
        return move

    @classmethod
    def _index_of(cls, move: Move | str | SupportsIndex) -> int:
        if isinstance(move, cls):
            return move._index
        if isinstance(move, str):
            return cls._game.move_index(move)
        # `isinstance` with a protocol would take several times as long as the move.
        if hasattr(move, "__index__") and not isinstance(move, bool):
            return cls.from_index(move)._index
        raise TypeError(f"expected a move of {cls._game.name}, its word or index, not {move!r}")

    @property
    def index(self) -> int:
        """A number that no other move of the game has: its column in `batch.legal_masks`."""
        return self._index

    def __str__(self) -> str:
        return self._word

    def __repr__(self) -> str:
        return f"{self._game.name.replace('-', '_')}.Move({self._word!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Move):
            return NotImplemented
        return self._index == other._index and self._game is other._game

    def __lt__(self, other: Self) -> bool:
        return self._index < other._index if isinstance(other, type(self)) else NotImplemented

    def __hash__(self) -> int:
        return self._index

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self._word,)
