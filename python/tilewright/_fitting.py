"""Fitting weights to terms of your own."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _native, _runs
from ._arrays import array
from ._batch import Batch
from ._limits import whole
from ._matches import MatchResult, match
from ._own_parameters import number
from ._parameters import listed_names
from ._player import Player
from ._position import position_class
from ._records import saved_game
from ._selfplay import TrainingSet, selfplay
from ._task import Contestant
from ._weights import StrPath

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Terms: TypeAlias = "Callable[[Batch], Mapping[str, ArrayLike] | ArrayLike]"
Build: TypeAlias = Callable[[dict[str, float]], Contestant]
Start: TypeAlias = "Mapping[str, float] | StrPath | None"
Games: TypeAlias = "TrainingSet | MatchResult | StrPath"

DEFAULT_NODES = 2_500
LIMITS = ("time", "nodes", "depth", "clock")


@dataclass(frozen=True)
class Fitted:
    """What a fit came to. `print` shows the whole report."""

    weights: dict[str, float]
    """The weights to use: the fitted ones, or the start's if those proved better."""
    errors: dict[str, float | None]
    """Half the width of each fitted weight's 95% interval, or None for one that was held."""
    kept_start: bool
    loss: float
    """The fit's mean loss on the held-out games."""
    start_loss: float
    scale: float
    """The evaluation that stands for odds of e to 1."""
    test: MatchResult | None
    """The fitted weights against the start, if there was a player."""
    details: Mapping[str, Any] = field(repr=False, compare=False)
    """The fit, as `tilewright fit --json` prints it. Its `terms` have the fitted weights anyway."""
    _text: str = field(repr=False, compare=False)

    def save(self, path: StrPath) -> None:
        """Write `weights` as JSON if the name ends in `.json`, and otherwise as TOML."""
        _native.write_fitted(Path(path), list(self.weights.items()))

    def __str__(self) -> str:
        verdict = "the fit did worse than the start, which stays" if self.kept_start else ""
        return "\n\n".join(str(part) for part in (self._text, self.test, verdict) if part)


class Aims(NamedTuple):
    """Where a regression begins, and what it may change."""

    start: list[tuple[str, float]]
    only: list[str]
    freeze: list[str]
    scale: float | None


class WeightedSum:
    """The `evaluate` of a `Player` that adds up `terms`, each times its weight."""

    def __init__(self, terms: Terms, weights: Mapping[str, float]) -> None:
        self._terms = terms
        self.weights = {name: float(number(name, value)) for name, value in weights.items()}
        """By name. `tune` takes each as a parameter, such as `weights.lead`."""

    def __call__(self, batch: Batch) -> NDArray[Any]:
        """Give each position's sum."""
        table = _table(self._terms(batch), list(self.weights), len(batch))
        sums: NDArray[Any] = table @ array(list(self.weights.values()), "float32", -1)
        return sums


def fit(
    game: str,
    terms: Terms,
    data: Games | Sequence[Games] | None = None,
    *,
    start: Start = None,
    only: Iterable[str] = (),
    freeze: Iterable[str] = (),
    scale: float | None = None,
    lambda_: float | None = None,
    player: Build | str | None = "default",
    generations: int | None = None,
    games: int | None = None,
    random_moves: float | None = None,
    test_games: int = 400,
    **options: Any,  # noqa: ANN401
) -> Fitted:
    """Fit a weight to each of `terms`, and then play the result against `start`.

    `terms` takes a `Batch`, and gives a column for each name, for the side to move. `data` is
    self-play, matches, or any files and folders that `replay` reads. Without it, the player plays
    `games` games against itself before each of `generations` fits.

    `player` is the spec of a search over the weighted sum, a function from weights to a player of
    your own, or None for no games at all. The other keywords are those of `match`.
    """
    kind = position_class(game)
    if not callable(terms):
        raise TypeError(f"terms must be a function of a Batch, not {terms!r}")
    if data is not None and (generations, games, random_moves) != (None, None, None):
        raise ValueError("generations, games and random_moves are for a fit without data")
    if data is None and player is None:
        raise ValueError("a fit needs data, or a player to make some")
    names = _names(terms(Batch([kind()] * 2, kind.SIDES[:1] * 2)), start)
    aims = _aims(names, start, only, freeze, scale)
    if scale is None and not any(weight for _, weight in aims.start):
        aims = aims._replace(scale=1.0)
    runs = Runs(game, _searcher(game, terms, player), test_games, options)

    def measure(rows: _native.Batch) -> bytes:
        return _table(terms(Batch._of(kind, rows)), names, len(rows)).tobytes()

    def fit_to(sources: Iterable[Games]) -> Fitted:
        with TemporaryDirectory() as scratch:
            files = [_file(game, it, Path(scratch, f"{n}.jsonl")) for n, it in enumerate(sources)]
            where, known = (files, Path(scratch)), kind._Move._game
            samples = _native.Samples.of_games(known, where, (names, measure), lambda_, _runs.warn)
        return _fitted(samples, aims)

    if data is not None:
        is_one = isinstance(data, (str, PathLike, TrainingSet, MatchResult))
        return runs.conclude(fit_to([data] if is_one else data))  # type: ignore[list-item, arg-type]
    count = whole("games", 500 if games is None else games, 32, _runs.MOST_GAMES)
    weights, played = dict(aims.start), []
    for done in range(whole("generations", 3 if generations is None else generations, 1, 1000)):
        chance = 0.1 if random_moves is None else random_moves
        played.append(runs.self_play(weights, done + 1, count, chance))
        fitted = fit_to(played)
        weights = fitted.weights
    return runs.conclude(fitted)


def fit_csv(
    paths: StrPath | Sequence[StrPath],
    *,
    start: Start = None,
    only: Iterable[str] = (),
    freeze: Iterable[str] = (),
    scale: float | None = None,
    lambda_: float | None = None,
    terms: Iterable[str] = (),
    ignore: Iterable[str] = (),
    result_column: str | None = None,
    game_column: str | None = None,
    score_column: str | None = None,
    results_for: str | None = None,
    game: str | None = None,
    player: Build | None = None,
    test_games: int = 400,
    **options: Any,  # noqa: ANN401
) -> Fitted:
    """Fit a weight to each term of a CSV that has a row for each position, from any engine.

    The options are those of `tilewright fit`. With a `game`, and a function from weights to a
    `player`, it ends with a match against the start, which takes the keywords of `match`.
    """
    if (game is None) != (player is None):
        raise ValueError("a closing match needs both game and player")
    if player is not None and not callable(player):
        raise TypeError(f"player must be a function from weights to a player, not {player!r}")
    runs = Runs(game or "", player, test_games, options)
    files = [Path(paths)] if isinstance(paths, (str, PathLike)) else [*map(Path, paths)]
    special = result_column, game_column, score_column, results_for
    chosen = listed_names(terms), listed_names(ignore)
    samples, notes = _native.Samples.of_csv(files, chosen, special, lambda_)
    fitted = _fitted(samples, _aims(samples.names(), start, only, freeze, scale))
    return runs.conclude(replace(fitted, _text="\n".join([*notes, "", fitted._text])))


class Runs:
    """The games that a fit plays."""

    def __init__(
        self, game: str, build: Build | None, test_games: int, options: dict[str, Any]
    ) -> None:
        self._game, self._build, self._options = game, build, dict(options)
        self._test_games = whole("test_games", test_games, 0, _runs.MOST_GAMES)
        if build is None and options:
            raise TypeError(f"unexpected option {next(iter(options))!r}, in a fit with no player")
        if all(options.get(limit) is None for limit in LIMITS):
            self._options["nodes"] = DEFAULT_NODES
        if build is not None:
            _runs.make_task(game, [], 1, self._stage("", 0))

    def _stage(self, name: str, place: int) -> _runs.RunOptions:
        """Give a stage a folder, and openings that neither the data nor another stage had."""
        options: Any = dict(self._options)
        seed = whole("seed", options.get("seed", 1))
        options["seed"] = (seed * 1_000_003 + 7_919 + place) % 2**63
        if options.get("out"):
            options["out"] = Path(options["out"], name)
        stage: _runs.RunOptions = options
        return stage

    def self_play(
        self, weights: dict[str, float], generation: int, games: int, random_moves: float
    ) -> TrainingSet:
        """Play a generation's games."""
        assert self._build is not None
        options = self._stage(f"generation-{generation}", generation)
        player = self._build(dict(weights))
        return selfplay(self._game, player, games=games, random_moves=random_moves, **options)

    def conclude(self, fitted: Fitted) -> Fitted:
        """Play the fit against the start, which stays if it scores more."""
        if self._build is None or self._test_games == 0:
            return fitted
        new = {term["name"]: term["fitted"] for term in fitted.details["terms"]}
        old = {term["name"]: term["start"] for term in fitted.details["terms"]}
        players = {"fitted": self._build(dict(new)), "start": self._build(dict(old))}
        games = max(self._test_games, len(position_class(self._game).SIDES))
        test = match(self._game, players, games=games, **self._stage("test", 0))
        is_worse = test.elo is None or test.elo < 0
        return replace(fitted, weights=old if is_worse else new, kept_start=is_worse, test=test)


def _searcher(game: str, terms: Terms, player: Build | str | None) -> Build | None:
    if not isinstance(player, str):
        if player is not None and not callable(player):
            raise TypeError(f"player must be a spec or a function of the weights, not {player!r}")
        return player

    def build(weights: dict[str, float]) -> Player:
        return Player(game, player, evaluate=WeightedSum(terms, weights))

    build({})
    return build


def _names(sample: object, start: Start) -> list[str]:
    if isinstance(sample, Mapping):
        return list(sample)
    if not isinstance(start, Mapping):
        raise TypeError("terms must give a dict of columns, unless start is a dict that names them")
    return list(start)


def _table(answer: Any, names: list[str], rows: int) -> NDArray[Any]:  # noqa: ANN401
    """Check what the terms gave, and put it in an array by position and name."""
    import numpy as np

    if not isinstance(answer, Mapping):
        table = np.asarray(answer, np.float32)
        if table.shape != (rows, len(names)):
            raise ValueError(f"terms must give the shape {(rows, len(names))}, not {table.shape}")
        return table
    if answer.keys() != set(names):
        raise ValueError(f"the terms are {', '.join(answer)}, not {', '.join(names)}")
    table = np.empty((rows, len(names)), np.float32)
    for place, name in enumerate(names):
        column = np.asarray(answer[name])
        if column.shape not in ((rows,), ()) or column.dtype.kind not in "fiub":
            found = f"{column.dtype} of the shape {column.shape}"
            raise ValueError(f"the term {name!r} must be {rows} real numbers, not {found}")
        table[:, place] = column
    return table


def _aims(
    names: list[str], start: Start, only: Iterable[str], freeze: Iterable[str], scale: float | None
) -> Aims:
    if isinstance(start, (str, PathLike)):
        start = dict(_native.read_fitted(Path(start), names))
    if not isinstance(start, Mapping | None):
        raise TypeError(f"start must be a dict of weights or a file, not {start!r}")
    weights = [(name, number(name, value)) for name, value in (start or {}).items()]
    aims = Aims(weights, listed_names(only), listed_names(freeze), scale)
    return aims._replace(start=_native.start_of_fit(names, aims))


def _file(game: str, games: Games, spare: Path) -> Path:
    if isinstance(games, TrainingSet):
        games.save(spare)
    elif isinstance(games, MatchResult):
        played = (it for it in games.records if it.forfeit is None)
        lines = (
            saved_game(game, it.start, it.moves, it.players, it.opening_plies) for it in played
        )
        spare.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    else:
        return Path(games)
    return spare


def _fitted(samples: _native.Samples, aims: Aims) -> Fitted:
    report, text = samples.fit(aims)
    details = json.loads(report)
    errors = {term["name"]: term["error"] for term in details["terms"]}
    losses = details["loss"], details["start_loss"]
    weights = {name: details["weights"][name] for name in errors}
    is_worse = details["is_worse"]
    return Fitted(weights, errors, is_worse, *losses, details["scale"], None, details, text)
