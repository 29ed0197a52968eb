"""The players: built in, or with an evaluation of your own."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple

from . import _native, _parameters
from ._limits import Limit, limit, whole
from ._model import Evaluate, Model
from ._own_parameters import name_of
from ._position import M, Position, position_class
from ._weights import StrPath, Weights

DEFAULT_BATCH_SIZE = 32
LARGEST_BATCH_SIZE = 65_536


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
    """The work as the limit `nodes` counts it, with the moves that were only ranked."""
    seconds: float
    lines: tuple[Line[M], ...]
    """The best lines, best first. In SameGame the one line is the whole game."""
    winner_only: bool = False
    """Whether the winner is certain, but not how soon the game ends or by what margin."""
    positions: int = 0
    """The positions that the search stepped into, which is what most engines call nodes."""


class Recipe(NamedTuple):
    """All that it takes to build a player on any machine."""

    game: str
    name: str
    spec: str
    weights: Weights | None
    model: Model | None = None

    def weights_file(self) -> AbstractContextManager[Path | None]:
        """Keep the weights in a file for a while, since that is how a spec takes them."""
        return nullcontext() if self.weights is None else self.weights._on_disk()

    def with_parameters(self, parameters: Mapping[str, float]) -> Recipe:
        """Give it with other search parameters, terms, or keywords for its function."""
        if not parameters:
            return self
        if (model := self.model) is not None:
            return self._replace(model=model.with_parameters(parameters))
        weights = self.weights or Weights.built_in(self.game, _kind(self.spec))
        terms = weights.terms
        search = {name: value for name, value in parameters.items() if name not in terms}
        numbers = _parameters.changed(weights._values.parameters(), search, terms)
        if changed := {name: value for name, value in parameters.items() if name in terms}:
            weights = weights.replace(changed)
        return self._replace(weights=weights.with_parameters(_parameters.named(numbers)))


class Player:
    """A built-in player, by its name or by a spec like `mobility:nodes=20000`.

    Keep one for a whole game, since what it learns carries over from move to move. `level` is from
    1 to 9, in place of full strength, `hash` is megabytes, and `name` is what matches call it.
    `parameters` changes those of its search, its named terms, or the keywords of `evaluate`. A
    pickle keeps the settings, and not what it has learned.

    With `evaluate`, the spec is `alpha-beta` or `tree`, and that function judges the positions. It
    takes a `Batch`, and gives for each position the logit of the mover's chance to win, or a logit
    for every side from the mover on. `priors` takes a `Batch` too, and gives a logit for each
    `Move.index` of each position, or for each entry of its `legal_moves`. The search tries to
    gather `batch_size` leaves for a call. Once the functions change their minds, call `new_game`.
    """

    __slots__ = ("_engine", "_process", "_recipe")
    _engine: _native.Engine
    _process: int
    _recipe: Recipe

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
        parameters: Mapping[str, float] | None = None,
        evaluate: Evaluate | None = None,
        priors: Evaluate | None = None,
        batch_size: int | None = None,
    ) -> None:
        game = position_class(game).GAME
        options = {"level": level, "threads": threads, "hash": hash, "seed": seed}
        given = [(key, str(value)) for key, value in options.items() if value is not None]
        bare, path, own = _native.split_spec(spec, given)
        parameters = {**_parameters.from_text(own), **(parameters or {})}
        source = path if weights is None else weights
        model = loaded = label = None
        if evaluate is not None:
            if source is not None:
                raise ValueError("evaluate takes the place of weights; give one or the other")
            bare = _search_for_a_model(game, bare)
            model = _model(evaluate, priors, batch_size)
            label = name_of(evaluate)
        elif priors is not None or batch_size is not None:
            raise ValueError("priors and batch_size are for a player with evaluate")
        elif isinstance(source, Weights):
            loaded, label = source._for(game), "own weights"
        elif source is not None:
            loaded, label = Weights.load(game, source, _kind(bare)), Path(source).name
        unused = _parameters.SEARCH_PARAMETERS.keys() - _parameter_names(game, bare)
        if idle := sorted(unused.intersection(parameters)):
            raise ValueError(f"the player {bare} of {game} has no search parameter {idle[0]}")
        if parameters:
            label = label or "own parameters"
        name = name or _native.spec_name(spec) or (f"{bare} ({label})" if label else bare)
        self.__setstate__(Recipe(game, name, bare, loaded, model).with_parameters(parameters))

    def _with(self, parameters: Mapping[str, float]) -> Player:
        player = object.__new__(Player)
        player.__setstate__(self._recipe.with_parameters(parameters))
        return player

    @property
    def name(self) -> str:
        """What matches call it."""
        return self._recipe.name

    @property
    def parameters(self) -> dict[str, int]:
        """The parameters that its searches use."""
        game, _, spec, weights, model = self._recipe
        used = _parameter_names(game, spec)
        if not used:
            return {}
        if model is not None:
            values = _parameters.named(model.parameters)
        else:
            values = (weights or Weights.built_in(game, _kind(spec))).parameters
        return {name: value for name, value in values.items() if name in used}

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
        self._own_engine().new_game(whole("seed", seed))

    def _own_engine(self) -> _native.Engine:
        if self._process != os.getpid():
            self._process = os.getpid()
            # A thread that was searching at a fork is not here to finish.
            if self._engine.is_busy():
                self.__setstate__(self._recipe)
        return self._engine

    def _search(
        self, position: Position[M], side: str | None, spend: Limit, lines: int, *, watched: bool
    ) -> Report[M]:
        if not isinstance(position, Position):
            raise TypeError(f"expected a position of {self._recipe.game}, not {position!r}")
        found = self._own_engine().search(position._state, side, spend, lines, watched)
        word, proven, depth, nodes, seconds, raw, winner_only, positions = found
        move = position._Move
        best = tuple(Line(score, plies, tuple(map(move, words))) for score, plies, words in raw)
        return Report(
            move(word), best[0].score, proven, depth, nodes, seconds, best, winner_only, positions
        )

    def __repr__(self) -> str:
        return f"<Player of {self._recipe.game}: {self.name}>"

    def __getstate__(self) -> tuple[object, ...]:
        return tuple(self._recipe)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._recipe = recipe = Recipe(*state)
        self._process = os.getpid()
        model = None if recipe.model is None else recipe.model.callbacks(recipe.game)
        with recipe.weights_file() as path:
            self._engine = _native.Engine(_native.Game(recipe.game), recipe.spec, path, model)


def _kind(spec: str) -> str:
    return spec.partition(":")[0]


def _parameter_names(game: str, spec: str) -> list[str]:
    return _native.Game(game).parameters_of(_kind(spec))


def _search_for_a_model(game: str, spec: str) -> str:
    """Put for `default` the search that the game's own strongest player has."""
    search = _native.Game(game).default_search() or "default"
    return search + spec.removeprefix("default") if _kind(spec) == "default" else spec


def _model(evaluate: Evaluate, priors: Evaluate | None, size: int | None) -> Model:
    for name, function in ("evaluate", evaluate), ("priors", priors):
        if function is not None and not callable(function):
            raise TypeError(f"{name} must be a function of a Batch, not {function!r}")
    size = DEFAULT_BATCH_SIZE if size is None else whole("batch_size", size, 1, LARGEST_BATCH_SIZE)
    return Model(evaluate, priors, size, _parameters.DEFAULTS)
