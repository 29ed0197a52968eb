"""A match or a run of self-play, as a value that any machine can play."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex, TypeAlias

from . import _native
from ._limits import Limit
from ._move import Move
from ._own_parameters import name_of
from ._player import Player, Recipe
from ._position import Position, position_class
from ._weights import StrPath

if TYPE_CHECKING:
    from ._native import _Entry

Function: TypeAlias = Callable[..., Move | str | SupportsIndex]
Contestant: TypeAlias = str | Player | Function
Progress: TypeAlias = Callable[[int, int], object]

GAMES_FILE = "games.jsonl"
SETTINGS_FILE = "settings.json"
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
    same_builds: bool
    gauntlet: bool = False
    both_ways: bool = False


class Hooks(NamedTuple):
    """Who hears of a run."""

    progress: Progress
    warn: Callable[[str], object]
    standing: Callable[[tuple[str, str]], object] | None = None
    """Hears of a match's report so far, as JSON and as text."""
    check: Callable[[], object] | None = None
    """Is called every so often, and raises to end the run."""


class Site(NamedTuple):
    """The files and callbacks on the machine that plays."""

    folder: Path
    openings: Path | None
    shard: tuple[int, int]
    progress: Progress
    warn: Callable[[str], object]
    standing: Callable[[tuple[str, str]], object] | None
    check: Callable[[], object] | None


class Program(NamedTuple):
    """An outside program, as a player."""

    name: str
    spec: str


class Scripted(NamedTuple):
    """A function, as a player."""

    name: str
    function: Function


Entrant: TypeAlias = Program | Recipe | Scripted


def python_part(player: Entrant) -> object:
    """Give whatever of a player is Python's own, or None."""
    if isinstance(player, Recipe):
        return player.model and (player.spec, player.model)
    return player.function if isinstance(player, Scripted) else None


@dataclass(frozen=True)
class Task:
    """It holds the content of every file that it needs, so that no disk has to be shared."""

    settings: Settings
    players: tuple[Entrant, ...]
    openings: tuple[str, bytes] | None
    fingerprints: tuple[str, ...] = ()
    """What stands for each player's Python in a folder."""
    sprt: tuple[float, float] | None = None
    model: str | None = None
    stops_at_verdict: bool = True
    random_moves: float | None = None
    """None in a match."""
    cheap_moves: float = 0.0

    @property
    def runs_python(self) -> bool:
        """Whether any player needs the interpreter."""
        return any(python_part(player) is not None for player in self.players)

    def play(self, folder: Path, shard: tuple[int, int], hooks: Hooks) -> None:
        """Play the games of one shard that `folder` still lacks."""
        with ExitStack() as files:
            openings = None
            if self.openings is not None:
                name, content = self.openings
                openings = Path(files.enter_context(tempfile.TemporaryDirectory()), name)
                openings.write_bytes(content)
            marked = zip(self.players, self.fingerprints, strict=True)
            entries = [self._entry(player, mark, files) for player, mark in marked]
            site = Site(folder, openings, shard, *hooks)
            if self.random_moves is None:
                _native.play_match(
                    self.settings, site, entries, self.sprt, self.model, self.stops_at_verdict
                )
            else:
                chances = self.random_moves, self.cheap_moves
                _native.self_play(self.settings, site, entries[0], *chances)

    def _entry(self, player: Entrant, fingerprint: str, files: ExitStack) -> _Entry:
        if isinstance(player, Program):
            return player.name, player.spec, None
        if isinstance(player, Recipe):
            if player.model is not None:
                return player.name, fingerprint, player.spec, player.model.callbacks(player.game)
            return player.name, player.spec, files.enter_context(player.weights_file())
        kind = position_class(self.settings.game)

        def choose(state: _native.State, seat: int) -> int:
            # Where sides move at once, the position doesn't say whose move is wanted.
            side = [kind.SIDES[seat]] if len(state.movers()) > 1 else []
            index: int = kind._Move._index_of(player.function(kind._of(state), *side))
            return index

        return player.name, fingerprint, choose


def is_program(spec: str) -> bool:
    """Say whether a spec is that of an outside program."""
    return spec.strip().startswith(("cmd:", "cmd["))


def portable_player(game: str, player: Contestant) -> Entrant:
    """Check a player, and take in any weights file that it names."""
    if isinstance(player, str):
        name = _native.spec_name(player) or player.strip()
        if is_program(player):
            return Program(name, player)
        player = Player(game, player, name=name)
    if isinstance(player, Player):
        if player._recipe.game != game:
            raise ValueError(f"{player.name} plays {player._recipe.game}, not {game}")
        return player._recipe
    if not callable(player):
        raise TypeError(f"a player is a spec, a Player or a function, not {player!r}")
    return Scripted(name_of(player), player)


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
