"""Telling whether the files that a function reads as it plays are still those of its folder."""

from __future__ import annotations

import hashlib
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from ._fingerprint import INSTALLED
from ._resume import stored_settings
from ._task import Task

RECORD_FILE = "files-read.json"

# The system's files and Python's own say nothing of a player.
IGNORED = (*INSTALLED, str(Path(__file__).parent), "/proc/", "/sys/", "/dev/")

# A larger file is known by its size alone.
LARGEST_READ = 256 << 20

_listeners: list[Callable[[str], None]] = []


@contextmanager
def watch(folder: Path, task: Task) -> Iterator[None]:
    """Refuse a folder if a file that its games read has changed, and record those read now."""
    record, lock = folder / RECORD_FILE, threading.RLock()
    if task.settings.same_builds or not stored_settings(folder):
        record.unlink(missing_ok=True)
    digests: dict[str, str] = json.loads(record.read_bytes()) if record.exists() else {}
    for path, digest in digests.items():
        # A file that has gone was a temporary one, or else the player will miss it.
        if _digest(path) not in (digest, None):
            raise ValueError(
                f"{path} has changed since the games in {folder} read it. Choose another folder, "
                "or if the players play just as they did, give same_builds=True"
            )
    seen, ignored = {*digests}, (*IGNORED, f"{folder.absolute()}{os.sep}")

    def note(name: str) -> None:
        path = str(Path(name).absolute())
        if path in seen or path.startswith(ignored) or path.endswith(".pyc"):
            return
        seen.add(path)
        if digest := _digest(path):
            with lock, suppress(OSError):
                digests[path] = digest
                draft = record.with_suffix(".tmp")
                draft.write_text(json.dumps(digests, indent=2))
                draft.replace(record)

    _hook()
    _listeners.append(note)
    try:
        yield
    finally:
        _listeners.remove(note)


@cache
def _hook() -> None:
    """Tell the listeners of each file that is opened for reading. A hook cannot be removed."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if _listeners and event == "open":
            name, _, flags = arguments
            if not isinstance(name, int) and not flags & (os.O_WRONLY | os.O_RDWR):
                for listener in _listeners:
                    listener(os.fsdecode(name))

    sys.addaudithook(audit)


def _digest(name: str) -> str | None:
    path = Path(name)
    with suppress(OSError):
        if path.is_file():
            size = path.stat().st_size
            is_large = size >= LARGEST_READ
            return str(size) if is_large else hashlib.sha256(path.read_bytes()).hexdigest()
    return None
