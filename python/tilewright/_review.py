"""Finding the move that lost a game."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from . import _native
from ._limits import limit
from ._matches import GameRecord, MatchResult
from ._move import Move
from ._position import Position, position_class
from ._records import Replay, saved_game
from ._weights import StrPath


@dataclass(frozen=True)
class ReviewedMove:
    """One move beside the best that was found. Scores and chances are the mover's."""

    ply: int
    """Its number in the game, from 1."""
    side: str
    phase: str
    move: str
    score: int
    plies_to_end: int | None
    chances: float
    """The winning chances after it, from 0 to 1."""
    best_move: str
    best_score: int
    best_chances: float
    verdict: str
    """`best`, `good`, `inaccuracy`, `mistake` or `blunder`."""


@dataclass(frozen=True)
class GameReview:
    """One game, with a verdict on each move."""

    players: tuple[str, ...]
    result: str | None
    ending: str | None
    turning_point: int | None
    """The ply of the move that decided the game, if one did."""
    moves: tuple[ReviewedMove, ...] = field(repr=False)


@dataclass(frozen=True)
class Mistakes:
    """One player's errors in one phase, over all the games."""

    player: str
    phase: str
    moves: int
    inaccuracies: int
    mistakes: int
    blunders: int
    mean_loss: float
    """The winning chances that a move gave up, on average."""


@dataclass(frozen=True)
class Review:
    """What `review` found."""

    games: tuple[GameReview, ...]
    by_phase: tuple[Mistakes, ...]


def review(
    game: str,
    source: StrPath | MatchResult | GameRecord | Replay | Iterable[Move | str],
    *,
    start: Position[Any] | None = None,
    player: str = "default",
    time: float | None = None,
    nodes: int | None = None,
) -> Review:
    """Judge each move of a file or folder of records, a match, one game, or a list of moves.

    A list of moves begins at `start`, or at the default start. `player` is a spec, and `time` and
    `nodes` limit each of its searches: by default to 0.2 s. Ctrl-C ends the review.
    """
    fresh = position_class(game)()

    records: Sequence[GameRecord | Replay] = ()
    games: Path | list[str]
    if not isinstance(source, str | os.PathLike | MatchResult | GameRecord | Replay):
        games = [saved_game(game, start, source)]
    elif start is not None:
        raise ValueError("start is for a list of moves; a record has its own")
    elif isinstance(source, str | os.PathLike):
        games = Path(source)
    else:
        records = source.records if isinstance(source, MatchResult) else [source]
        games = [
            saved_game(game, record.start, record.moves, record.players, record.opening_plies)
            for record in records
        ]
    found, rows = _native.review(_native.Game(fresh.GAME), games, player, limit(time, nodes, None))
    reviews = [_game_review(json.loads(line)) for line in found]
    for index, record in enumerate(records):
        # The moves alone don't show a forfeit.
        if record.ending != reviews[index].ending:
            reviews[index] = replace(
                reviews[index], result=record.result, ending="forfeit", turning_point=None
            )
    return Review(tuple(reviews), tuple(Mistakes(**json.loads(row)) for row in rows))


def _game_review(found: dict[str, Any]) -> GameReview:
    moves = tuple(ReviewedMove(**move) for move in found["moves"])
    outcome = found["result"], found["ending"], found["turning_point"]
    return GameReview(tuple(found["players"]), *outcome, moves)
