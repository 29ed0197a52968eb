"""Matches."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from . import _native, _resume, _runs
from ._progress import ProgressLine
from ._task import Contestant, Task

if TYPE_CHECKING:
    from typing_extensions import Unpack

SprtModel: TypeAlias = Literal["normalised", "logistic"]


@dataclass(frozen=True)
class GameRecord:
    """One game of a match. Its tuples go by seat."""

    number: int
    players: tuple[str, ...]
    start: str | None
    """The first position's text, unless it is the usual one."""
    moves: tuple[str, ...]
    """The words of all moves, the opening's included."""
    result: str
    """The winning side, or `draw`."""
    scores: tuple[float, ...]
    ending: str
    forfeit: str | None
    """What a player did wrong, if that ended the game."""
    entrants: tuple[int, ...] = field(default=(), compare=False)
    """Each seat's place in the match's list of players."""
    opening_plies: int = field(default=0, compare=False)
    """How many of the moves belong to the opening."""


@dataclass(frozen=True)
class Rating:
    """A player's line in the table."""

    name: str
    elo: float | None
    """The mean of a group's players is zero. It is None without a rated game."""
    elo_error: float | None
    """Half the width of the 95% interval."""
    games: int
    score: float | None
    group: int
    """Players that no games link are in different groups, and their ratings don't compare."""


class HeadToHead(NamedTuple):
    """One player's results against another."""

    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class MatchResult:
    """How the first player did, and everyone's `ratings`. `print` shows the whole report.

    Results are equal if their games and counts are, whatever time those took.
    """

    games: int
    wins: int
    draws: int
    losses: int
    score: float | None
    elo: float | None
    """Its lead over the second, or among more than two its rating in the table."""
    elo_error: float | None
    """Half the width of the 95% interval."""
    llr: float | None
    verdict: str | None
    """Of an SPRT: `H1` for a pass, `H0` for a fail, or None while it is undecided."""
    records: tuple[GameRecord, ...] = field(repr=False)
    details: Mapping[str, Any] = field(repr=False, compare=False)
    """All that `tilewright match --json` prints, such as each player's effort."""
    _text: str = field(repr=False, compare=False)

    @property
    def ratings(self) -> dict[str, Rating]:
        """Each player's rating by its name, best first."""
        keys = ("elo", "elo_error", "games", "score", "group")
        players = zip(self._names(), self.details["players"], strict=True)
        ratings = [Rating(name, *(player[key] for key in keys)) for name, player in players]
        ratings.sort(key=lambda rating: (rating.group, -(rating.elo or 0)))
        return {rating.name: rating for rating in ratings}

    @property
    def crosstable(self) -> dict[str, dict[str, HeadToHead]]:
        """Each player's results against each one that it has met, by their names."""
        names = self._names()
        return {
            name: {rival: HeadToHead(**it) for rival, it in zip(names, row, strict=True) if it}
            for name, row in zip(names, self.details["crosstable"], strict=True)
        }

    def _names(self) -> list[str]:
        return _resume.told_apart([player["name"] for player in self.details["players"]])

    def __str__(self) -> str:
        return self._text


def match(
    game: str,
    players: Sequence[Contestant] | Mapping[str, Contestant],
    *,
    games: int,
    gauntlet: bool = False,
    both_ways: bool = False,
    sprt: tuple[float, float] | None = None,
    model: SprtModel | None = None,
    watch: Callable[[MatchResult], object] | None = None,
    **options: Unpack[_runs.RunOptions],
) -> MatchResult:
    """Play `games` single games, each opening from every seat.

    A player is a spec as on the command line, a `Player`, or a function from a position to a move.
    In Tetris2 a function is also given its side. An illegal move forfeits the game, and an
    exception ends the match. A dictionary of players names them by its keys. More than two play a
    round robin, but in a `gauntlet` only the first meets the others. With more than two seats, the
    first of two players is alone against copies of the second, or with `both_ways` each in turn.

    With no limit given, a move takes 0.1 s. `sprt` ends the match once it is clear which of two Elo
    differences is the truer, on the scale of `model`. `watch` is given the running result, without
    its records, after each game. Ctrl-C raises `Interrupted`.
    """
    if isinstance(players, str):
        raise TypeError(f"players must be a list, like [{players!r}, 'random']")
    bounds = checked_bounds(sprt)
    if bounds is not None and len(players) != 2:
        raise ValueError(f"sprt takes two players, not {len(players)}")
    if bounds is None and model is not None:
        raise ValueError("model needs the bounds of an sprt")
    if watch is not None and not callable(watch):
        raise TypeError(f"watch must be a function, not {watch!r}")
    if isinstance(players, Mapping):
        task = _named(_runs.make_task(game, [*players.values()], games, options), [*players])
    else:
        task = _runs.make_task(game, players, games, options)
    settings = task.settings._replace(gauntlet=bool(gauntlet), both_ways=bool(both_ways))
    task = replace(task, settings=settings, sprt=bounds, model=model)
    line = ProgressLine(options.get("progress"))

    def tell(reports: tuple[str, str]) -> None:
        running = make_result(reports)
        line.note = running.details["summary"]
        if watch is not None:
            watch(running)

    def result_of(folders: list[Path]) -> MatchResult:
        reports = _native.merge(folders, bounds, model, task.settings.same_builds)
        return make_result(reports, match_records(folders, same_builds=task.settings.same_builds))

    standing = tell if watch is not None or line.is_shown else None
    with _runs.results_folder(options.get("out")) as folder, line:
        try:
            return result_of(_runs.play(task, folder, options, line, standing))
        except KeyboardInterrupt:
            if not (folders := _resume.parts(folder)):
                raise
            result = result_of(folders)
            raise _runs.Interrupted(result.games, result) from None


def checked_bounds(sprt: tuple[float, float] | None) -> tuple[float, float] | None:
    """Check the bounds of a test."""
    if sprt is not None and not (len(sprt) == 2 and sprt[0] < sprt[1]):
        raise ValueError(f"sprt needs a lower bound and then a higher one, not {sprt}")
    return None if sprt is None else (sprt[0], sprt[1])


def _named(task: Task, names: list[str]) -> Task:
    for name in names:
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise ValueError(f"a player's name is some text on one line, not {name!r}")
    players = zip(task.players, names, strict=True)
    return replace(task, players=tuple(player._replace(name=name) for player, name in players))


def make_result(reports: tuple[str, str], records: tuple[GameRecord, ...] = ()) -> MatchResult:
    """Make a result of the library's report, which comes as JSON and as text."""
    details = json.loads(reports[0])
    names = ["games", "wins", "draws", "losses", "score", "elo", "elo_error", "llr"]
    return MatchResult(
        **{name: details[name] for name in names},
        verdict=(details["sprt"] or {}).get("verdict"),
        records=records,
        details=details,
        _text=reports[1],
    )


def match_records(folders: list[Path], *, same_builds: bool) -> tuple[GameRecord, ...]:
    """Read the games that count in these folders, in order."""

    def record(fields: tuple[Any, ...]) -> GameRecord:
        frozen: list[Any] = [tuple(it) if isinstance(it, list) else it for it in fields]
        return GameRecord(*frozen)

    return tuple(map(record, _native.read_match(folders, same_builds)))
