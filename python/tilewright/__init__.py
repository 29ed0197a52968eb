"""Fast rules and strong players for tile games.

Each game is a module with a `Position` and a `Move`::

    from tilewright import Player, tetress

    bot, position = Player("tetress"), tetress.Position()
    while not position.is_over():
        position = position.play(bot.choose(position, time=0.01))
"""

from . import _native, batch, blokus, blokus_duo, blokus_two, samegame, tetress, tetris2
from ._matches import GameRecord, MatchResult, match
from ._move import Move
from ._native import GameOverError, IllegalMoveError, NotationError
from ._player import Line, Player, Report
from ._position import Outcome, Position
from ._selfplay import Step, TrainingGame, TrainingSet, selfplay
from ._tuning import Tuned, tune
from ._weights import Weights

__version__: str = _native.VERSION

__all__ = [
    "GameOverError",
    "GameRecord",
    "IllegalMoveError",
    "Line",
    "MatchResult",
    "Move",
    "NotationError",
    "Outcome",
    "Player",
    "Position",
    "Report",
    "Step",
    "TrainingGame",
    "TrainingSet",
    "Tuned",
    "Weights",
    "batch",
    "blokus",
    "blokus_duo",
    "blokus_two",
    "match",
    "samegame",
    "selfplay",
    "tetress",
    "tetris2",
    "tune",
]
