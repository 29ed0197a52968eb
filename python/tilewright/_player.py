"""The built-in players."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple

from . import _native
from ._limits import Limit, limit, whole
from ._position import M, Position, position_class
from ._weights import StrPath, Weights


@dataclass(frozen=True)
class Line(Generic[M]):
    """A move, and the play expected after it."""

    score: int
    """What it is worth to the side that begins it."""
    plies_to_end: int | None
    """Positive if that side is proven to win in so many plies, and negative if it loses."""
    moves: tuple[M, ...]


@dataclass(frozen=True)
class Report(Generic[M]):
    """What a search found."""

    best_move: M
    score: int
    """What the position is worth to the side to move."""
    proven: bool
    """Whether the score is the game's true result."""
    depth: int
    nodes: int
    seconds: float
    lines: tuple[Line[M], ...]
    """The best lines, best first. In SameGame the one line is the whole game."""


class Recipe(NamedTuple):
    """All that it takes to build a player on any machine."""

    game: str
    name: str
    spec: str
    weights: Weights | None

    def weights_file(self) -> AbstractContextManager[Path | None]:
        """Keep the weights in a file for a while, since that is how a spec takes them."""
        return nullcontext() if self.weights is None else self.weights._on_disk()


class Player:
    """A built-in player, by its name or by a spec like `mobility:nodes=20000`.

    Keep one for a whole game, since what it learns carries over from move to move. `level` is from
    1 to 9, in place of full strength, `hash` is megabytes, and `name` is what matches call it.
    A pickle keeps the settings, and not what it has learned.
    """

    __slots__ = ("_engine", "_recipe")

    def __init__(
        self,
        game: str,
        spec: str = "default",
        *,
        weights: Weights | StrPath | None = None,
        level: int | None = None,
        threads: int | None = None,
        hash: int | None = None,
        seed: int | None = None,
        name: str | None = None,
    ) -> None:
        game = position_class(game).GAME
        options = {"level": level, "threads": threads, "hash": hash, "seed": seed}
        given = [(key, str(value)) for key, value in options.items() if value is not None]
        bare, path = _native.split_spec(spec, given)
        source = path if weights is None else weights
        if source is None or isinstance(source, Weights):
            loaded, label = source and source._for(game), source and "own weights"
        else:
            loaded, label = Weights.load(game, source), Path(source).name
        self.__setstate__((game, name or (f"{bare} ({label})" if label else bare), bare, loaded))

    @property
    def name(self) -> str:
        """What matches call it."""
        return self._recipe.name

    def search(
        self,
        position: Position[M],
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        clock: float | None = None,
        increment: float = 0.0,
        lines: int = 1,
        side: str | None = None,
    ) -> Report[M]:
        """Search until the first limit is reached: with none, the spec's or else a second.

        `time` is seconds for this move, and `clock` is what the side has left for the game. Other
        threads run meanwhile, and Ctrl-C ends the search. A finished game is a `GameOverError`.
        """
        spend = limit(time, nodes, depth, clock, increment)
        return self._search(position, side, spend, whole("lines", lines, 1, 65_535), watched=True)

    def choose(
        self,
        position: Position[M],
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        clock: float | None = None,
        increment: float = 0.0,
        side: str | None = None,
    ) -> M:
        """Give the best move that `search` finds."""
        spend = limit(time, nodes, depth, clock, increment)
        return self._search(position, side, spend, 1, watched=True).best_move

    def new_game(self, seed: int = 0) -> None:
        """Forget earlier searches. Play on one thread, by depth or nodes, then repeats exactly."""
        self._engine.new_game(whole("seed", seed))

    def _search(
        self, position: Position[M], side: str | None, spend: Limit, lines: int, *, watched: bool
    ) -> Report[M]:
        if not isinstance(position, Position):
            raise TypeError(f"expected a position of {self._recipe.game}, not {position!r}")
        found = self._engine.search(position._state, side, spend, lines, watched)
        word, proven, depth, nodes, seconds, raw = found
        move = position._Move
        best = tuple(Line(score, plies, tuple(map(move, words))) for score, plies, words in raw)
        return Report(move(word), best[0].score, proven, depth, nodes, seconds, best)

    def __repr__(self) -> str:
        return f"<Player of {self._recipe.game}: {self.name}>"

    def __getstate__(self) -> tuple[object, ...]:
        return tuple(self._recipe)

    def __setstate__(self, state: tuple[str, str, str, Weights | None]) -> None:
        self._recipe = recipe = Recipe(*state)
        with recipe.weights_file() as path:
            self._engine = _native.Engine(_native.Game(recipe.game), recipe.spec, path)
