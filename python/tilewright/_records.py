"""Reading game records."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from . import _native, _runs
from ._position import Position, position_class
from ._weights import StrPath


class MoveSearch(NamedTuple):
    """What a player made of one move in a match."""

    score: int | None
    """What the position was worth to the mover, if it said."""
    depth: int
    seconds: float


@dataclass(frozen=True)
class Replay:
    """A game whose moves have all been checked."""

    start: Position[Any] = field(repr=False)
    moves: tuple[str, ...] = field(repr=False)
    """The word of each turn. Only the last can be illegal, where the game calls that a forfeit."""
    end: Position[Any] = field(repr=False)
    players: tuple[str, ...]
    """Their names by seat, if the record has them."""
    result: str | None
    """The winning side, `draw`, or among four `forfeit`; in SameGame, the ending.

    It is None if the game is unfinished.
    """
    ending: str | None
    reason: str | None
    """What is known of a forfeit or a breakdown."""
    opening_plies: int = field(default=0, repr=False)
    """How many of the turns were dealt out as the opening."""
    searches: tuple[tuple[MoveSearch, ...], ...] = field(default=(), repr=False, compare=False)
    """From a match, one for each mover of each turn. The opening's turns have none."""

    def positions(self) -> list[Position[Any]]:
        """List the position before each turn, and the last."""
        if not self.moves:
            return [self.end]
        positions = [self.start]
        for word in self.moves[:-1]:
            positions.append(positions[-1].play(word))
        return [*positions, self.end]


def replay(
    game: str,
    path: StrPath,
    *,
    rules: str | None = None,
    first_piece: int | str | None = None,
    start: Position[Any] | Iterable[Position[Any]] | None = None,
) -> list[Replay]:
    """Read the games of any file or folder that `tilewright replay` reads.

    The keywords are for records that don't say how they began. `start` is one position for all
    games, or one for each.
    """
    kind = position_class(game)
    starts = [] if start is None else [start] if isinstance(start, (Position, str)) else [*start]
    for position in starts:
        if not isinstance(position, kind):
            raise TypeError(f"start must be a position of {kind.GAME}, not {position!r}")
    setup = rules, None if first_piece is None else str(first_piece)
    states = [position._state for position in starts]
    found = _native.read_records(kind._Move._game, Path(path), setup, states, _runs.warn)
    return [
        Replay(
            kind._of(first),
            tuple(moves),
            kind._of(last),
            tuple(players),
            result,
            ending,
            reason,
            plies,
            tuple(tuple(map(MoveSearch._make, turn)) for turn in searches),
        )
        for first, moves, last, players, result, ending, reason, plies, searches in found
    ]


def saved_game(
    game: str,
    start: Position[Any] | str | None,
    moves: Iterable[object],
    players: Iterable[str] = (),
    opening_plies: int = 0,
) -> str:
    """Write a game as a line that every reader takes. Without a start it has the default one."""
    fresh = position_class(game)()
    text = start if isinstance(start, str) else (fresh if start is None else start).text()
    header = {"format": "tilewright-game", "version": 1, "game": fresh.GAME, "start": text}
    played = {"moves": list(map(str, moves)), "opening_plies": opening_plies}
    return json.dumps({**header, **played, "players": list(players)})
