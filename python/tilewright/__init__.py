"""Fast rules and strong players for tile games.

Each game is a module with a `Position` and a `Move`::

    from tilewright import Player, tetress

    bot, position = Player("tetress"), tetress.Position()
    while not position.is_over():
        position = position.play(bot.choose(position, time=0.01))
"""

from . import _native, batch, blokus, blokus_duo, blokus_two, samegame, tetress, tetris2
from ._batch import Batch
from ._by_play import load_parameters
from ._fitting import Fitted, WeightedSum, fit, fit_csv
from ._layers import Layers
from ._matches import GameRecord, HeadToHead, MatchResult, Rating, match
from ._move import Move
from ._native import GameOverError, IllegalMoveError, NotationError
from ._own_parameters import with_parameters
from ._parameters import SEARCH_PARAMETERS, Parameter
from ._player import Line, Player, Report
from ._position import Outcome, Position
from ._records import MoveSearch, Replay, replay
from ._review import GameReview, Mistakes, Review, ReviewedMove, review
from ._runs import Interrupted
from ._selfplay import Step, TrainingGame, TrainingSet, selfplay
from ._stats import Statistics, stats
from ._suite import Difference, GeneratorCheck, check_generator, perft_suite
from ._timing import PhaseTiming, time_generator
from ._tuning import Curve, Losses, Stage, Tuned, tune
from ._weights import Weights

__version__: str = _native.VERSION

__all__ = [
    "SEARCH_PARAMETERS",
    "Batch",
    "Curve",
    "Difference",
    "Fitted",
    "GameOverError",
    "GameRecord",
    "GameReview",
    "GeneratorCheck",
    "HeadToHead",
    "IllegalMoveError",
    "Interrupted",
    "Layers",
    "Line",
    "Losses",
    "MatchResult",
    "Mistakes",
    "Move",
    "MoveSearch",
    "NotationError",
    "Outcome",
    "Parameter",
    "PhaseTiming",
    "Player",
    "Position",
    "Rating",
    "Replay",
    "Report",
    "Review",
    "ReviewedMove",
    "Stage",
    "Statistics",
    "Step",
    "TrainingGame",
    "TrainingSet",
    "Tuned",
    "WeightedSum",
    "Weights",
    "batch",
    "blokus",
    "blokus_duo",
    "blokus_two",
    "check_generator",
    "fit",
    "fit_csv",
    "load_parameters",
    "match",
    "perft_suite",
    "replay",
    "review",
    "samegame",
    "selfplay",
    "stats",
    "tetress",
    "tetris2",
    "time_generator",
    "tune",
    "with_parameters",
]
