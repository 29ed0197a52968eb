"""Lets an agent that was written for the official referee play in `tilewright match`.

    tilewright match tetress default 'cmd:python -m tilewright.tetress.adapter my_agent' ...

It speaks UGI to the match, and makes the referee's calls to the agent. The agent's constants are
its options, which a spec sets and `tilewright tune` tunes.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import importlib.util
import os
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any, NoReturn, TextIO

from ._constants import Constants
from ._rules import ACTION_LIMIT, Move

__all__ = ["main"]

# What the agent is told where the match sets no limit: the course's own.
DEFAULT_SECONDS = 180.0
DEFAULT_MEGABYTES = 250.0


class _AdapterError(Exception):
    """A reason to give up that needs no traceback."""


class _Seat:
    """One agent in one game."""

    def __init__(self, agent_class: Any, colour: int, seconds: float) -> None:  # noqa: ANN401
        self.rules = importlib.import_module("referee.game")
        self.colour, self.heard = colour, list[Move]()
        self.began = time.process_time()
        self.agent = agent_class(color=self.rules.PlayerColor(colour), **_limits(seconds))

    def follows(self, moves: list[Move]) -> bool:
        return len(moves) % 2 == self.colour and moves[: len(self.heard)] == self.heard

    def choose(self, moves: list[Move], deadline: float) -> str:
        """Ask for a move. As under the referee, the deadline is in this process's CPU time."""
        for move in moves[len(self.heard) :]:
            action = self.rules.PlaceAction(*(self.rules.Coord(*cell) for cell in move.cells))
            mover = self.rules.PlayerColor(len(self.heard) % 2)
            self.agent.update(mover, action, **_limits(deadline - time.process_time()))
            self.heard.append(move)
        action = self.agent.action(**_limits(deadline - time.process_time()))
        if not isinstance(action, self.rules.PlaceAction):
            raise _AdapterError(f"the agent returned {action!r}, which is no PlaceAction")
        # The match judges it, so it goes as it is.
        cells = action.c1, action.c2, action.c3, action.c4
        return ",".join(f"{cell.r}-{cell.c}" for cell in cells)


def _limits(seconds: float) -> dict[str, float]:
    space = DEFAULT_MEGABYTES
    return {"time_remaining": max(seconds, 0.001), "space_remaining": space, "space_limit": space}


def _import_referee(folder: Path) -> None:
    """Import it from its own folder or the one above, before the agent can bring another."""
    home = folder if (folder / "referee").is_dir() else folder.resolve().parent
    if not (folder.is_dir() and (home / "referee").is_dir()):
        raise _AdapterError(f"--referee: {folder} holds no package `referee`")
    sys.path.insert(0, str(home))
    importlib.import_module("referee.game")


class _Adapter:
    def __init__(self, agent: str, referee: Path | None) -> None:
        place, colon, name = agent.rpartition(":")
        if not (colon and name.isidentifier()):
            place, name = agent, "Agent"
        path = Path(place.replace("\\", "/").removesuffix(".py"))
        self.home, self.module, self.name = Path.cwd(), ".".join(path.parts), name
        if path.is_absolute() or ".." in path.parts:
            self.home, self.module = path.resolve().parent, path.resolve().name
        if referee is not None:
            _import_referee(referee)
        sys.path[:0] = [str(self.home), str(Path.cwd())]
        if "referee" not in sys.modules and importlib.util.find_spec("referee") is None:
            raise _AdapterError("there is no package `referee`; give its folder with --referee")
        self.agent_class = self.load()
        files = {name: file for name, file in self.own_modules().items() if file.endswith(".py")}
        self.constants, self.is_stale = Constants(files), False
        self.seat: _Seat | None = None
        self.moves: list[Move] = []

    def own_modules(self) -> dict[str, str]:
        """Give the file of each imported module that lies beside the agent."""
        files = {}
        for name, module in list(sys.modules.items()):
            top = name.partition(".")[0]
            file = Path(getattr(module, "__file__", None) or "/")
            is_beside = file.is_relative_to(self.home / top) or file == self.home / f"{top}.py"
            if is_beside and top not in ("referee", "tilewright"):
                files[name] = str(file)
        return files

    def load(self) -> Any:  # noqa: ANN401
        """Import the agent afresh, since the referee gives each game a process of its own."""
        for name in self.own_modules():
            del sys.modules[name]
        try:
            return getattr(importlib.import_module(self.module), self.name)
        except (ImportError, AttributeError) as error:
            raise _AdapterError(f"cannot load {self.module}:{self.name}: {error}") from error

    def refresh(self) -> None:
        if self.is_stale:
            self.seat, self.agent_class, self.is_stale = None, self.load(), False

    def answer(self, words: list[str]) -> Iterator[str]:
        match words:
            case ["setoption", "name", name, "value", value]:
                try:
                    self.constants.set(name, value)
                except ValueError as error:
                    raise _AdapterError(error) from error
                self.is_stale = True
            case ["ugi"]:
                yield f"id name {self.module}"
                yield "id clock cpu"
                yield from self.constants.options()
                yield "ugiok"
            case ["isready"]:
                self.refresh()
                yield "readyok"
            case ["uginewgame"] if self.seat is not None:
                self.is_stale = True
            case ["position", "startpos", *rest]:
                self.moves = [Move(word) for word in rest[1:]]
            case ["position", *_]:
                raise _AdapterError("a referee's agent must start from the empty board")
            case ["go", *rest]:
                self.refresh()
                yield f"bestmove {self.go(dict(zip(rest[::2], rest[1::2], strict=False)))}"

    def go(self, limits: dict[str, str]) -> str:
        colour = len(self.moves) % 2
        if self.seat is not None and not self.seat.follows(self.moves):
            self.seat = None
        if (clock := limits.get(f"p{colour + 1}time")) is not None:
            seconds = int(clock) / 1000
        elif "movetime" in limits:
            print("note: agents know only a clock for the game; try --clock 180s", file=sys.stderr)
            seconds = int(limits["movetime"]) / 1000 * ((ACTION_LIMIT - len(self.moves) + 1) // 2)
        else:
            seconds = DEFAULT_SECONDS - (time.process_time() - self.seat.began if self.seat else 0)
        deadline = time.process_time() + seconds
        self.seat = self.seat or _Seat(self.agent_class, colour, seconds)
        return self.seat.choose(self.moves, deadline)


def _take_standard_output() -> TextIO:
    """Keep the real one for the protocol. Whatever the agent prints goes to standard error."""
    own = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return own


def main() -> None:
    """Serve the agent that the command line names."""
    parser = argparse.ArgumentParser(
        prog="python -m tilewright.tetress.adapter",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("agent", help="a package or its path, and after a colon a class [Agent]")
    parser.add_argument(
        "--referee",
        type=Path,
        metavar="DIR",
        help="your copy of the referee [beside the agent, or in this folder]",
    )
    arguments = parser.parse_args()
    output = _take_standard_output()
    # Each game imports the agent afresh, but an edit must not change it in the middle of a match.
    as_written = functools.cache(SourceFileLoader.get_code)
    SourceFileLoader.get_code = as_written  # type: ignore[method-assign]
    try:
        adapter = _Adapter(arguments.agent, arguments.referee)

        def with_constants(loader: SourceFileLoader, name: str) -> CodeType | None:
            return adapter.constants.code(loader.path) or as_written(loader, name)

        SourceFileLoader.get_code = with_constants  # type: ignore[method-assign, assignment]
        for words in map(str.split, sys.stdin):
            if words == ["quit"]:
                break
            for line in adapter.answer(words):
                print(line, file=output)
    except _AdapterError as error:
        _exit(2, f"error: {error}\n")
    except BrokenPipeError:
        raise
    except Exception:
        _exit(1, traceback.format_exc())


def _exit(status: int, message: str) -> NoReturn:
    """End at once, whatever threads the agent has, so that the match learns the real status."""
    print(message, end="", file=sys.stderr, flush=True)
    os._exit(status)


if __name__ == "__main__":
    with suppress(BrokenPipeError, KeyboardInterrupt):
        main()
