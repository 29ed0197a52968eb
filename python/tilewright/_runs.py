"""The options that `match` and `selfplay` share, and where their games are played."""

from __future__ import annotations

import shutil
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from . import _cluster, _files_read, _resume, _workers
from ._limits import MOST_THREADS, limit, optional, seconds, whole
from ._move import Move
from ._position import Position, position_class
from ._progress import ProgressLine
from ._task import (
    GAMES_FILE,
    Contestant,
    Hooks,
    Progress,
    Settings,
    Task,
    portable_openings,
    portable_player,
    python_part,
)
from ._weights import StrPath

if TYPE_CHECKING:
    from distributed import Client

MOST_GAMES = 100_000_000


class Interrupted(KeyboardInterrupt):
    """Ctrl-C in a match or in self-play. `result` is what the call would give for the games so far.

    After `tune`, it is the best weights so far. In a notebook or at the prompt, it is
    `sys.last_value.result`.
    """

    def __init__(self, games: int | None, result: Any) -> None:  # noqa: ANN401
        super().__init__(games, result)
        self.result = result

    def __str__(self) -> str:
        games = self.args[0]
        kept = "the best weights so far" if games is None else f"the games played ({games})"
        return (
            f"{kept} are kept in this exception's `result`, "
            "which in a notebook is `sys.last_value.result`"
        )


class RunOptions(TypedDict, total=False):
    """The keywords of `match` and `selfplay`; `docs/python.md` describes them."""

    time: float | None
    nodes: int | None
    depth: int | None
    clock: float | None
    increment: float
    seed: int
    openings: StrPath | Iterable[str | Move | Position[Any]] | None
    opening_plies: int | None
    rules: str | None
    start: Position[Any] | None
    margin: float | None
    hang_timeout: float | None
    concurrency: int | None
    out: StrPath | None
    fingerprint: str | None
    same_builds: bool
    progress: Progress | bool | None
    cluster: bool | str | Client | None
    shards: int | None


def make_task(game: str, players: Sequence[Contestant], games: int, options: RunOptions) -> Task:
    """Check the options, and gather what they name."""
    for unknown in options.keys() - RunOptions.__annotations__.keys():
        known = ", ".join(RunOptions.__annotations__)
        raise TypeError(f"unknown option {unknown!r}; the options are {known}")
    kind = position_class(game)
    start = options.get("start")
    if start is not None and not isinstance(start, kind):
        raise TypeError(f"start must be a position of {kind.GAME}, not {start!r}")
    if start is not None and options.get("rules") is not None:
        raise ValueError("a start has its own rules; give start or rules")
    if options.get("openings") is not None and options.get("opening_plies") is not None:
        raise ValueError("give openings or opening_plies, not both")
    if options.get("shards") is not None and options.get("cluster") in (None, False):
        raise ValueError("shards are for a cluster; add cluster=True")
    fingerprint = options.get("fingerprint")
    if fingerprint is not None and not (isinstance(fingerprint, str) and fingerprint):
        raise TypeError(f"fingerprint must be some text, not {fingerprint!r}")
    entered = tuple(portable_player(kind.GAME, player) for player in players)
    # A function may keep state, and the interpreter would run only one call at a time anyway.
    default_concurrency = 1 if any(python_part(player) is not None for player in entered) else 0
    settings = Settings(
        kind.GAME,
        whole("games", games, 1, MOST_GAMES),
        limit(
            options.get("time"),
            options.get("nodes"),
            options.get("depth"),
            options.get("clock"),
            options.get("increment", 0.0),
        ),
        whole("seed", options.get("seed", 1)),
        optional("opening_plies", options.get("opening_plies"), 0, 100),
        options.get("rules"),
        None if start is None else start.text(),
        optional("concurrency", options.get("concurrency"), 1, MOST_THREADS) or default_concurrency,
        seconds("margin", options.get("margin")),
        seconds("hang_timeout", options.get("hang_timeout")),
        bool(options.get("same_builds")),
    )
    return Task(settings, entered, portable_openings(options.get("openings")))


@contextmanager
def results_folder(out: StrPath | None) -> Iterator[Path]:
    """Give the caller's folder, or else one that lasts until the results have been read.

    After an error it stays, if it has games.
    """
    if out == "":
        raise ValueError("out is empty")
    if out is not None:
        yield Path(out)
        return
    folder, is_kept = Path(tempfile.mkdtemp(prefix="tilewright-")), False
    try:
        yield folder
    except Exception:
        is_kept = any(file.stat().st_size for file in folder.rglob(GAMES_FILE))
        if is_kept:
            sys.stderr.write(f"The games played before the error are kept in {folder}\n")
        raise
    finally:
        if not is_kept:
            shutil.rmtree(folder)


def play(
    task: Task,
    folder: Path,
    options: RunOptions,
    line: ProgressLine,
    standing: Callable[[tuple[str, str]], object] | None = None,
) -> list[Path]:
    """Play here or on a cluster, and give the folders that then hold the games."""
    progress = options.get("progress")

    def count(done: int, total: int) -> None:
        line.show(f"{done}/{total} games")
        if callable(progress):
            progress(done, total)

    out = None if options.get("out") is None else folder
    task = _resume.settle(task, out, options.get("fingerprint"), warn)
    hooks, cluster = Hooks(count, warn, standing), options.get("cluster")
    if cluster is None or cluster is False:
        if _cluster.stored_shard_count(folder):
            raise ValueError(f"{folder} holds a cluster's shards; resume it with cluster=True")
        is_watched = out is not None and task.runs_python and not options.get("fingerprint")
        with _files_read.watch(folder, task) if is_watched else nullcontext():
            task.play(folder, (1, 1), hooks)
        return [folder]
    shards = optional("shards", options.get("shards"), 1, 100_000)
    with _workers.connect(cluster, task, options.get("concurrency")) as workers:
        return _cluster.Run(task, folder, hooks, workers).play(shards)


def warn(text: str) -> None:
    """Pass on one of the library's warnings. It shows every time, since a cell may be run again."""
    warnings.warn_explicit(text, UserWarning, "tilewright", 0, module=__name__)
