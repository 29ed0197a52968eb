"""Matches."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native, _runs
from ._task import GAMES_FILE, Contestant

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
    **options: Unpack[_runs.RunOptions],
) -> MatchResult:
    """Play `games` single games, each opening from every seat.

    A player is a spec as on the command line, a `Player`, or a function from a position to a move.
    In Tetris2 a function is also given its side. An illegal move forfeits the game, and an
    exception ends the match. With no limit given, a move takes 0.1 s. `sprt` ends the match once it
    is clear which of two Elo differences is the truer.
    """
    if isinstance(players, str):
        raise TypeError(f"players must be a list, like [{players!r}, 'random']")
    bounds = None if sprt is None else (sprt[0], sprt[1])
    if bounds is not None and len(players) != 2:
        raise ValueError(f"sprt takes two players, not {len(players)}")
    if bounds is not None and not bounds[0] < bounds[1]:
        raise ValueError(f"sprt needs a lower bound and then a higher one, not {bounds}")
    task = replace(_runs.make_task(game, players, games, options), sprt=bounds)

    def is_settled(folders: list[Path]) -> bool:
        return (
            bounds is not None and make_result(_native.merge(folders, bounds)).verdict is not None
        )

    with _runs.results_folder(options.get("out")) as folder:
        folders = _runs.play(task, folder, options, is_settled)
        return make_result(_native.merge(folders, bounds), _read_records(folders))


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


def _read_records(folders: list[Path]) -> tuple[GameRecord, ...]:
    records = {}
    for folder in folders:
        for line in (folder / GAMES_FILE).read_bytes().splitlines():
            if line.strip():
                game = json.loads(line)
                records[game["number"]] = GameRecord(
                    game["number"],
                    tuple(game["players"]),
                    game.get("position"),
                    tuple(game["moves"]),
                    game["result"],
                    tuple(game["scores"]),
                    game["ending"],
                    game.get("forfeit", {}).get("detail"),
                )
    return tuple(records[number] for number in sorted(records))
