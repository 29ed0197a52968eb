"""Fitting weights."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _by_play, _native, _runs
from ._limits import MOST_THREADS, limit, optional, seconds, whole
from ._matches import MatchResult, make_result
from ._parameters import SEARCH_PARAMETERS, listed_names
from ._player import Player
from ._position import position_class
from ._progress import ProgressLine
from ._selfplay import TrainingSet
from ._task import Contestant, is_program
from ._weights import StrPath, Weights

if TYPE_CHECKING:
    from distributed import Client


class Stage(NamedTuple):
    """How far a tuning has come."""

    name: str
    """`generation N` for self-play, what is being fitted, `spsa`, or `test`."""
    done: int
    """Games, epochs or steps."""
    total: int | None
    """It is None in a fit, and in steps that go on for a time."""
    training: float | None
    """A fit's loss on the games that it learns from."""
    held_out: float | None

    def __str__(self) -> str:
        if self.training is None and self.total is None:
            return f"{self.name}: {self.done}"
        if self.total is not None:
            return f"{self.name}: {self.done}/{self.total}"
        losses = f"loss {self.training:.5f}, held out {self.held_out:.5f}"
        return f"{self.name}, epoch {self.done}: {losses}"


class Curve(NamedTuple):
    """One fit's losses: at its start, and then after each epoch."""

    name: str
    training: list[float]
    held_out: list[float]


class Losses(list[Curve]):
    """A curve for each fit that the call made, in order. A notebook plots the last generation's."""

    svg: str | None = None
    """That plot."""

    def _repr_svg_(self) -> str | None:
        return self.svg


@dataclass(frozen=True)
class Tuned:
    """What a tuning came to."""

    weights: Weights | None
    """The new weights. A program, or a player with functions of your own, has none."""
    changes: str = field(repr=False)
    """A table of what moved."""
    test: MatchResult | None
    """The new weights against the starting ones, without the games' records."""
    losses: Losses = field(default_factory=Losses, repr=False, compare=False)
    parameters: dict[str, float] = field(default_factory=dict)
    """The result of a tuning by play, by name."""
    undecided: list[str] = field(default_factory=list)
    """The parameters whose values its games could not tell apart."""
    rejected: bool = False
    """Whether its new values lost the closing match, and so are not the result."""
    player: Contestant | None = field(default=None, repr=False, compare=False)
    """A function, `Player` or program that was tuned, with the result set in it."""


def tune(
    game: str,
    data: TrainingSet | StrPath | Sequence[StrPath] | None = None,
    *,
    player: Contestant | None = None,
    parameters: _by_play.Declaration | None = None,
    only: Sequence[str] = (),
    freeze: Sequence[str] = (),
    start: Weights | StrPath | None = None,
    generations: int | None = None,
    games: int | None = None,
    duration: float | None = None,
    window: int | None = None,
    earlier_games: Sequence[StrPath] = (),
    gate_games: int | None = None,
    random_moves: float | None = None,
    cheap_moves: float | None = None,
    width: int | None = None,
    epochs: int | None = None,
    lambda_: float | None = None,
    spsa: int | None = None,
    test_games: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    clock: float | None = None,
    opening_plies: int | None = None,
    seed: int = 1,
    concurrency: int | None = None,
    cluster: bool | str | Client | None = None,
    out: StrPath | None = None,
    progress: Callable[[Stage], object] | bool | None = None,
) -> Tuned:
    """Fit a built-in player's weights to `data`, or without any to games that it plays itself.

    A function, a `Player` or a program is tuned by play, in `spsa` steps or for `duration`. A
    function's parameters are its keywords whose defaults are numbers, and the numbers that its
    object has as attributes. `parameters` gives any of them a start, or `(start, least, most)`.

    The options are those of `tilewright tune`, with `duration` in seconds for `--for`, and what is
    left out suits the game. With `out`, the results are kept in that folder, and the same call goes
    on after an interruption. Progress shows in a notebook or a terminal, unless `progress` is False
    or a function that takes each `Stage`.
    """
    known = position_class(game)._Move._game
    if data is not None and (generations, games, spsa) != (None, None, None):
        raise ValueError("generations, games and spsa are for a tuning without data")
    if spsa is not None and (generations, games, epochs, lambda_) != (None,) * 4:
        raise ValueError("generations, games, epochs and lambda_ have no effect on spsa")
    if data is not None and duration is not None:
        raise ValueError("duration is for a tuning by generations, or by play")
    self_play = {
        "window": optional("window", window, 1, 65_535),
        "gate_games": optional("gate_games", gate_games, 0, _runs.MOST_GAMES),
        "random_moves": random_moves,
        "cheap_moves": cheap_moves,
    }
    given = [name for name, value in self_play.items() if value is not None]
    if (data is not None or spsa is not None) and (given or earlier_games):
        raise ValueError(f"{[*given, 'earlier_games'][0]} is for a tuning by generations")
    options = {
        **self_play,
        "earlier_games": _data_files(earlier_games or None, Path()),
        "width": optional("width", width, 32, 256),
        "duration": seconds("duration", duration),
        "only": listed_names(only),
        "freeze": listed_names(freeze),
        "opening_plies": optional("opening_plies", opening_plies, 0, 100),
        "player": player if isinstance(player, str) else None,
        "generations": optional("generations", generations, 1, 10_000),
        "games": optional("games", games, 100, _runs.MOST_GAMES),
        "epochs": optional("epochs", epochs, 1, 65_535),
        "lambda": lambda_,
        "spsa": optional("spsa", spsa),
        "test_games": optional("test_games", test_games, 0, _runs.MOST_GAMES),
        "limit": limit(time, nodes, depth, clock),
        "seed": whole("seed", seed),
        "concurrency": optional("concurrency", concurrency, 1, MOST_THREADS) or 0,
    }
    start_file = (
        start._for(known.name)._on_disk() if isinstance(start, Weights) else nullcontext(start)
    )
    line, losses = ProgressLine(progress), Losses()

    def tell(
        name: str, done: int, total: int | None, loss: tuple[float, float] | None = None
    ) -> None:
        if loss is not None:
            if not losses or losses[-1].name != name or done < len(losses[-1].training):
                losses.append(Curve(name, [], []))
            losses[-1].training.append(loss[0])
            losses[-1].held_out.append(loss[1])
        stage = Stage(name, done, total, *(loss or (None, None)))
        line.show(str(stage))
        if callable(progress):
            progress(stage)

    is_named = player is None or (isinstance(player, str) and not is_program(player))
    if not is_named or parameters is not None or cluster not in (None, False):
        of_a_fit: dict[str, object] = {
            "generations": generations,
            "games": games,
            "epochs": epochs,
            "width": width,
            "lambda_": lambda_,
            "earlier_games": earlier_games or None,
            **self_play,
        }
        for name, value in of_a_fit.items():
            if value is not None:
                raise ValueError(f"{name} is for a fit, and this tuning is by play")
        if player is None or data is not None or (is_named and spsa is None):
            raise ValueError(
                "parameters and cluster are for tuning by play: give player and spsa, and no data"
            )
        with _runs.results_folder(out) as folder, line:
            settings = {**options, "data": [], "out": folder, "start": None}
            if (time, nodes, depth, clock) == (None,) * 4:
                settings["limit"] = limit(None, known.tuning_nodes(), None)
            declared = {**_starting_values(start), **(parameters or {})}
            return _play(game, player, declared, settings, cluster, tell)

    with _runs.results_folder(out) as folder, start_file as path, line:
        files = {"data": _data_files(data, folder), "out": folder, "start": path}
        try:
            weights, changes, test, by_play = _native.tune(
                known, {**options, **files}, tell, _runs.warn
            )
        except KeyboardInterrupt:
            if not (best := folder / "weights.toml").exists():
                raise
            raise _runs.Interrupted(None, Weights.load(game, best)) from None
        losses.svg = (folder / "loss.svg").read_text("utf-8") if losses else None
    result = None if test is None else make_result(test)
    return Tuned(Weights._of(known, weights), changes, result, losses, *_by_name(*by_play))


def _by_name(
    values: list[tuple[str, float]], undecided: list[str], rejected: bool
) -> tuple[dict[str, float], list[str], bool]:
    named = {name: int(value) if name in SEARCH_PARAMETERS else value for name, value in values}
    return named, undecided, rejected


def _starting_values(start: Weights | StrPath | None) -> dict[str, float]:
    if isinstance(start, Weights):
        raise TypeError("here start is a file of parameters; give weights as Player(weights=...)")
    return {} if start is None else _by_play.load_parameters(start)


def _play(
    game: str,
    player: Contestant,
    declared: _by_play.Declaration,
    settings: dict[str, Any],
    cluster: bool | str | Client | None,
    tell: Callable[[str, int, int | None], object],
) -> Tuned:
    """Tune by matches that are arranged in Python."""
    time, nodes, depth, clock, _ = settings["limit"]
    options: _runs.RunOptions = {
        "time": time,
        "nodes": nodes,
        "depth": depth,
        "clock": clock,
        "opening_plies": settings["opening_plies"],
        "concurrency": settings["concurrency"] or None,
        "cluster": cluster,
    }
    tunable = _by_play.tunable(game, player, declared, settings["only"])
    end = _by_play.Run(game, tunable, options, tell).play(settings)
    weights = end.player._recipe.weights if isinstance(end.player, Player) else None
    by_play = end.parameters, end.undecided, end.rejected, end.player
    return Tuned(weights, end.changes, end.test, Losses(), *by_play)


def _data_files(data: TrainingSet | StrPath | Sequence[StrPath] | None, folder: Path) -> list[Path]:
    if data is None:
        return []
    if isinstance(data, (str, PathLike)):
        return [Path(data)]
    if len(data) == 0:
        raise ValueError("the data holds no games")
    if not isinstance(data, TrainingSet):
        return [Path(path) for path in data]
    # The name stands for the content, so that a folder can tell other data from its own.
    path = folder / f"data-{hashlib.sha256(data._content()).hexdigest()[:16]}.jsonl"
    folder.mkdir(parents=True, exist_ok=True)
    data.save(path)
    return [path]
