"""A match or a run of self-play, as a value that any machine can play."""

from __future__ import annotations

import tempfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from types import CodeType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _native
from ._limits import Limit
from ._move import Move
from ._player import Player, Recipe
from ._position import Position, position_class
from ._weights import StrPath

if TYPE_CHECKING:
    from ._native import _Entry

Function: TypeAlias = Callable[..., Move | str]
Contestant: TypeAlias = str | Player | Function
Progress: TypeAlias = Callable[[int, int], object]

GAMES_FILE = "games.jsonl"
OPENINGS_LIMIT_BYTES = 64 << 20


class Settings(NamedTuple):
    """What matches and self-play have in common."""

    game: str
    games: int
    limit: Limit
    seed: int
    opening_plies: int | None
    rules: str | None
    start: str | None
    concurrency: int
    margin: float | None
    hang_timeout: float | None


class Site(NamedTuple):
    """The files and callbacks on the machine that plays."""

    folder: Path
    openings: Path | None
    shard: tuple[int, int]
    progress: Progress
    warn: Callable[[str], object]


class Scripted(NamedTuple):
    """A function, as a player."""

    name: str
    fingerprint: str
    """Changes with its code, so that a folder is not resumed by another version."""
    function: Function


@dataclass(frozen=True)
class Task:
    """It holds the content of every file that it needs, so that no disk has to be shared."""

    settings: Settings
    players: tuple[str | Recipe | Scripted, ...]
    openings: tuple[str, bytes] | None
    sprt: tuple[float, float] | None = None
    random_moves: float | None = None
    """None in a match."""

    def play(
        self,
        folder: Path,
        shard: tuple[int, int],
        progress: Progress,
        warn: Callable[[str], object],
    ) -> None:
        """Play the games of one shard that `folder` still lacks."""
        with ExitStack() as files:
            openings = None
            if self.openings is not None:
                name, content = self.openings
                openings = Path(files.enter_context(tempfile.TemporaryDirectory()), name)
                openings.write_bytes(content)
            entries = [self._entry(player, files) for player in self.players]
            site = Site(folder, openings, shard, progress, warn)
            if self.random_moves is None:
                _native.play_match(self.settings, site, entries, self.sprt)
            else:
                _native.self_play(self.settings, site, entries[0], self.random_moves)

    def _entry(self, player: str | Recipe | Scripted, files: ExitStack) -> _Entry:
        if isinstance(player, str):
            return player
        if isinstance(player, Recipe):
            return player.name, player.spec, files.enter_context(player.weights_file())
        kind = position_class(self.settings.game)

        def choose(state: _native.State, seat: int) -> int:
            # Where sides move at once, the position doesn't say whose move is wanted.
            side = [kind.SIDES[seat]] if len(state.movers()) > 1 else []
            index: int = kind._Move._index_of(player.function(kind._of(state), *side))
            return index

        return player.name, player.fingerprint, choose


def portable_player(game: str, player: Contestant) -> str | Recipe | Scripted:
    """Check a player, and take in any weights file that it names."""
    if isinstance(player, str):
        if player.strip().startswith(("cmd:", "cmd[")):
            return player
        player = Player(game, player, name=player.strip())
    if isinstance(player, Player):
        if player._recipe.game != game:
            raise ValueError(f"{player.name} plays {player._recipe.game}, not {game}")
        return player._recipe
    if not callable(player):
        raise TypeError(f"a player is a spec, a Player or a function, not {player!r}")
    name = getattr(player, "__name__", type(player).__name__)
    return Scripted(name, f"code {zlib.crc32(_describe(player).encode()):08x}", player)


def _describe(function: object) -> str:
    """Describe a function's own code, leaving out where it stands. What it calls is not seen."""
    code = getattr(function, "__code__", function)
    if not isinstance(code, CodeType):
        return repr(code) if isinstance(code, (int, float, str)) else ""
    return repr((code.co_code, code.co_names, [*map(_describe, code.co_consts)]))


def portable_openings(openings: StrPath | Iterable[Any] | None) -> tuple[str, bytes] | None:
    """Give a name and the content for a file of openings, or for its lines."""
    if openings is None:
        return None
    if isinstance(openings, (str, PathLike)):
        with Path(openings).open("rb") as file:
            # A byte past the limit is enough for the reader to refuse it.
            return Path(openings).name, file.read(OPENINGS_LIMIT_BYTES + 1)
    lines = (line.text() if isinstance(line, Position) else str(line) for line in openings)
    return "openings", "\n".join(lines).encode()
