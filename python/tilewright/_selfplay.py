"""Self-play, and the training games that come of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from . import _resume, _runs
from ._move import Move
from ._position import Position, position_class
from ._progress import ProgressLine
from ._task import GAMES_FILE, Contestant
from ._weights import StrPath

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Unpack


Columns = list[list[Any]]
"""A list for each field of `Step`, with moves as their indices."""


@dataclass(frozen=True)
class Step:
    """One move of a training game."""

    position: Position[Any]
    side: str
    move: Move
    score: int | None
    """The search's score for that side, if the position was searched."""
    random: bool
    """Whether the move was the opening's or a random one, and so not the player's choice."""
    share: float
    """That side's share of the win when the game ended, from 0 to 1."""


@dataclass(frozen=True)
class TrainingGame:
    """A finished game of self-play."""

    number: int
    steps: tuple[Step, ...] = field(repr=False)
    end: Position[Any]


class TrainingSet(Sequence[TrainingGame]):
    """Games of self-play. They are kept compactly, and unfolded one at a time.

    `+` joins two sets. A slice, an array of indices or a mask gives another set.
    """

    def __init__(self, game: str, *paths: StrPath) -> None:
        """Read and check the files or folders that `selfplay` wrote."""
        self._kind = position_class(game)
        games = self._kind._Move._game.read_training([*map(Path, paths)]) if paths else []
        self._lines = [line for _, line in sorted(games)]

    @property
    def game(self) -> str:
        """The game's name."""
        return self._kind.GAME

    def save(self, path: StrPath) -> None:
        """Write one file, which `tune` and the command line read."""
        draft = Path(f"{Path(path)}.part")
        draft.write_bytes(self._content())
        draft.replace(path)

    def filter(self, keep: Callable[[TrainingGame], object]) -> TrainingSet:
        """Give the games for which `keep` is true."""
        return self._with(line for line in self._lines if keep(self._unfold(line)))

    def _content(self) -> bytes:
        return "".join(f"{line}\n" for line in self._lines).encode()

    def _with(self, lines: Iterable[str]) -> TrainingSet:
        games = TrainingSet(self.game)
        games._lines = list(lines)
        return games

    def _unfold(self, line: str) -> TrainingGame:
        number, (positions, sides, indices, *rest), end = self._read(line)
        moves = map(self._kind._Move.from_index, indices)
        return TrainingGame(number, tuple(map(Step, positions, sides, moves, *rest)), end)

    def _read(self, line: str) -> tuple[int, Columns, Position[Any]]:
        """Give a game's number, its steps and its end."""
        kind = self._kind
        number, (states, seats, *rest), end, shares = kind._Move._game.training_game(line)
        sides, own_shares = [kind.SIDES[seat] for seat in seats], [shares[seat] for seat in seats]
        return number, [[*map(kind._of, states)], sides, *rest, own_shares], kind._of(end)

    @overload
    def __getitem__(self, index: int) -> TrainingGame: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> TrainingSet: ...
    def __getitem__(self, index: Any) -> TrainingGame | TrainingSet:
        if isinstance(index, slice):
            return self._with(self._lines[index])
        if isinstance(index, list) or getattr(index, "ndim", 0) > 0:
            import numpy as np

            return self._with(self._lines[row] for row in np.arange(len(self))[index])
        return self._unfold(self._lines[index])

    def __add__(self, other: TrainingSet) -> TrainingSet:
        if not isinstance(other, TrainingSet):
            return NotImplemented
        if other.game != self.game:
            raise ValueError(f"games of {self.game} cannot be joined with games of {other.game}")
        return self._with(self._lines + other._lines)

    def __radd__(self, other: int) -> TrainingSet:
        # `sum` begins with 0.
        return self if other == 0 else NotImplemented

    def __len__(self) -> int:
        return len(self._lines)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TrainingSet):
            return NotImplemented
        return (self.game, self._lines) == (other.game, other._lines)

    def __hash__(self) -> int:
        return hash((self.game, *self._lines))

    def __repr__(self) -> str:
        return f"<TrainingSet of {self.game}: {len(self)} games>"


def columns_of(games: Iterable[TrainingGame]) -> Iterator[Columns]:
    """Give each game's steps. A set's come straight from its lines, with no `Step` made."""
    if isinstance(games, TrainingSet):
        yield from (games._read(line)[1] for line in games._lines)
        return
    fields = "position", "side", "move.index", "score", "random", "share"
    for game in games:
        yield [[*map(attrgetter(name), game.steps)] for name in fields]


def selfplay(
    game: str,
    player: Contestant = "default",
    *,
    games: int,
    random_moves: float = 0.0,
    cheap_moves: float = 0.0,
    **options: Unpack[_runs.RunOptions],
) -> TrainingSet:
    """Play games in which one player has every seat, and keep its search scores.

    `random_moves` is the chance that a searched position gets a random move instead of the best,
    and `cheap_moves` the chance that a search gets a sixth of the time and the nodes.
    With no limit given, a move takes 5,000 nodes. Ctrl-C raises `Interrupted`.
    """
    task = replace(
        _runs.make_task(game, [player], games, options),
        random_moves=float(random_moves),
        cheap_moves=float(cheap_moves),
    )

    def result_of(folders: list[Path]) -> TrainingSet:
        return TrainingSet(game, *(part / GAMES_FILE for part in folders))

    line = ProgressLine(options.get("progress"))
    with _runs.results_folder(options.get("out")) as folder, line:
        try:
            return result_of(_runs.play(task, folder, options, line))
        except KeyboardInterrupt:
            result = result_of(_resume.parts(folder))
            raise _runs.Interrupted(len(result), result) from None
