"""What the positions of all games have in common."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, SupportsIndex, TypeVar

from . import _native
from ._limits import MOST_THREADS, whole
from ._move import Move

if TYPE_CHECKING:
    from typing_extensions import Self

M = TypeVar("M", bound=Move)

_CLASSES: dict[str, type[Position[Any]]] = {}


def position_class(game: str) -> type[Position[Any]]:
    """Give the class for a game, named as on the command line or as its module is."""
    if not isinstance(game, str):
        raise TypeError(f"a game is given by its name, like 'tetress', not as {game!r}")
    return _CLASSES[_native.Game(game.replace("_", "-")).name]


@cache
def _zero_terms(game: str) -> dict[str, float]:
    """Give a dictionary to copy, which is far quicker than making its keys anew."""
    return dict.fromkeys(_native.Game(game).read_out_names(), 0.0)


class Outcome(NamedTuple):
    """How a game ended."""

    winner: str | None
    """The side that won. It is None in a draw, and in SameGame."""
    ending: str
    """The rule that ended the game, such as `blocked`."""


class Position(Generic[M]):
    """A position: the start, or what `text` describes in the form that `text()` gives.

    Each game's module has a subclass. Positions are immutable, so `play` gives a new one. A `side`
    is the one to move unless it is named, which only Tetris2 needs.
    """

    __slots__ = ("_state",)
    _state: _native.State

    GAME: ClassVar[str]
    """The game's name."""
    SIDES: ClassVar[tuple[str, ...]]
    """The sides' names, in the order of play."""

    _Move: type[M]

    def __init_subclass__(cls, move: type[M] | None = None) -> None:
        super().__init_subclass__()
        if move is not None:
            cls._Move, cls.GAME, cls.SIDES = move, move._game.name, tuple(move._game.sides)
            _CLASSES[cls.GAME] = cls

    def __init__(self, text: str | None = None, *, rules: str | None = None) -> None:
        if not hasattr(self, "GAME"):
            raise TypeError("use a game's own class, such as tilewright.tetress.Position")
        if text is not None and rules is not None:
            raise ValueError("a position's text has its own rules; give text or rules")
        game = self._Move._game
        self._state = game.start(rules) if text is None else game.read(text)

    @classmethod
    def _of(cls, state: _native.State) -> Self:
        position = object.__new__(cls)
        position._state = state
        return position

    def text(self) -> str:
        """Write the position on one line."""
        return self._state.line()

    @property
    def rules(self) -> str | None:
        """The name of its rules, if the game has several sets."""
        return self._state.rules()

    @property
    def movers(self) -> tuple[str, ...]:
        """The sides that move now: one, both in Tetris2, or none once the game is over."""
        return tuple(self.SIDES[seat] for seat in self._state.movers())

    @property
    def to_move(self) -> str | None:
        """The first of the `movers`, or None once the game is over."""
        return next(iter(self.movers), None)

    @property
    def points(self) -> dict[str, int]:
        """Each side's tokens or points."""
        return dict(zip(self.SIDES, self._state.points(), strict=True))

    def legal_moves(self, side: str | None = None) -> list[M]:
        """List the legal moves, always in the same order."""
        return self._state.legal_moves(side, self._Move._known, self._Move.from_index)

    def count_moves(self, side: str | None = None) -> int:
        """Count the legal moves, which is faster than listing them."""
        return self._state.count_moves(side)

    def is_legal(self, move: M | str | SupportsIndex, side: str | None = None) -> bool:
        """Say whether the move may be played."""
        return self._state.is_legal(self._Move._index_of(move), side)

    def play(self, move: M | str | SupportsIndex, /) -> Self:
        """Give the position after a move. `IllegalMoveError` names the rule that it breaks."""
        return self._of(self._state.play((self._Move._index_of(move),)))

    def is_over(self) -> bool:
        """Say whether the game has ended."""
        return not self._state.movers()

    def outcome(self) -> Outcome | None:
        """Say how the game ended, or give None while it goes on."""
        ending, result = self._state.ending(), self._state.result()
        return None if ending is None else Outcome(result if result in self.SIDES else None, ending)

    def perft(self, depth: int, *, threads: int = 1) -> int:
        """Count the sequences of exactly `depth` legal moves."""
        return self._perft(depth, None, threads)

    def _perft(self, depth: int, pieces: str | None, threads: int) -> int:
        threads = whole("threads", threads, 1, MOST_THREADS)
        return self._state.perft(whole("depth", depth, 0, 2**32 - 1), pieces, threads)

    def terms(self, side: str | None = None) -> dict[str, float]:
        """Measure the evaluation's terms, for the side to move."""
        return self._state.terms(side, _zero_terms(self.GAME))

    def svg(self) -> str:
        """Draw the board. A notebook shows this picture by itself."""
        return self._state.svg()

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return self._state.diagram()

    def __repr__(self) -> str:
        return f"{self.GAME.replace('-', '_')}.Position({self.text()!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return (self.GAME, self.text(), self.points) == (other.GAME, other.text(), other.points)

    def __hash__(self) -> int:
        return hash(self._state.key())

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.text(),)
