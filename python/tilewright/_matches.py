"""Matches."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native, _resume, _runs
from ._progress import ProgressLine
from ._task import GAMES_FILE, SETTINGS_FILE, Contestant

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
class MatchResult:
    """How the first player did. `print` shows the whole report.

    Results are equal if their games and counts are, whatever time those took.
    """

    games: int
    wins: int
    draws: int
    losses: int
    score: float | None
    elo: float | None
    elo_error: float | None
    """Half the width of the 95% interval."""
    llr: float | None
    verdict: str | None
    """Of an SPRT: `H1` for a pass, `H0` for a fail, or None while it is undecided."""
    records: tuple[GameRecord, ...] = field(repr=False)
    details: Mapping[str, Any] = field(repr=False, compare=False)
    """All that `tilewright match --json` prints, such as each player's effort."""
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text


def match(
    game: str,
    players: Sequence[Contestant],
    *,
    games: int,
    sprt: tuple[float, float] | None = None,
    model: SprtModel | None = None,
    watch: Callable[[MatchResult], object] | None = None,
    **options: Unpack[_runs.RunOptions],
) -> MatchResult:
    """Play `games` single games, each opening from every seat.

    A player is a spec as on the command line, a `Player`, or a function from a position to a move.
    In Tetris2 a function is also given its side. An illegal move forfeits the game, and an
    exception ends the match. With no limit given, a move takes 0.1 s. `sprt` ends the match once it
    is clear which of two Elo differences is the truer, on the scale of `model`. `watch` is given
    the running result, without its records, after each game. Ctrl-C raises `Interrupted`.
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
    task = replace(_runs.make_task(game, players, games, options), sprt=bounds, model=model)
    line = ProgressLine(options.get("progress"))

    def tell(reports: tuple[str, str]) -> None:
        running = make_result(reports)
        line.note = _running_score(running)
        if watch is not None:
            watch(running)

    def result_of(folders: list[Path]) -> MatchResult:
        reports = _native.merge(folders, bounds, model, task.settings.same_builds)
        return make_result(reports, read_records(folders))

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


def _running_score(result: MatchResult) -> str:
    parts = [f"+{result.wins} ={result.draws} -{result.losses}"]
    if result.elo is not None:
        error = "" if result.elo_error is None else f" ± {result.elo_error:.0f}"
        parts.append(f"Elo {result.elo:+.0f}{error}")
    if result.llr is not None:
        parts.append(f"LLR {result.llr:.2f}")
    return "  ".join(parts)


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


def read_records(folders: list[Path]) -> tuple[GameRecord, ...]:
    """Read the games of folders that the library has checked, in order."""
    records = {}
    for folder in folders:
        seed = json.loads((folder / SETTINGS_FILE).read_bytes())["seed"]
        for fields in _native.read_match(folder / GAMES_FILE):
            frozen: list[Any] = [tuple(it) if isinstance(it, list) else it for it in fields]
            record = GameRecord(*frozen)
            records[seed, record.number] = record
    return tuple(records[number] for number in sorted(records))
