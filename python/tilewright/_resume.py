"""Naming a task's players, and holding them to those that began its folder."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import _fingerprint
from ._task import GAMES_FILE, SETTINGS_FILE, Scripted, Task, python_part


def parts(folder: Path) -> list[Path]:
    """List the folder itself, or else its shards, if they have a file of games."""
    places = [folder, *sorted(folder.glob("shard-*"))]
    return [place for place in places if (place / GAMES_FILE).exists()]


def stored_settings(folder: Path) -> dict[str, Any]:
    """Give the settings that a folder's games were played with, if it has games."""
    for place in parts(folder):
        if (place / GAMES_FILE).stat().st_size:
            try:
                return dict(json.loads((place / SETTINGS_FILE).read_bytes()))
            except (OSError, ValueError, TypeError):
                # The library will say what is wrong with it.
                break
    return {}


def told_apart(names: list[str]) -> list[str]:
    """Number the names that repeat an earlier one."""
    unique: list[str] = []
    for name in names:
        numbered, number = name, 1
        while numbered in unique or (number > 1 and numbered in names):
            number += 1
            numbered = f"{name} #{number}"
        unique.append(numbered)
    return unique


def settle(
    task: Task, out: Path | None, fingerprint: str | None, warn: Callable[[str], object]
) -> Task:
    """Give the task with the names and fingerprints that go in its folder."""
    stored = {} if out is None else stored_settings(out)
    names = [player.name for player in task.players]
    # The folders of version 0.1 and of the command line may repeat a name.
    names = names if stored.get("players") == names else told_apart(names)
    players = tuple(
        player._replace(name=name) for player, name in zip(task.players, names, strict=True)
    )
    functions = [python_part(player) for player in players]
    # Each has its own, so that a league knows it whoever it plays.
    marks = [fingerprint or ("" if out is None else _fingerprint.of_values(it)) for it in functions]
    if stored.get("players") != names:
        return replace(task, players=players, fingerprints=tuple(marks))

    for place, player in enumerate(players):
        found = stored.get(f"fingerprint of player {place + 1}")
        resuming = f"resuming the games of {player.name} in {out}"
        if functions[place] is None or found == fingerprint:
            continue
        mark = marks[place]
        # Older folders have one fingerprint for all their players.
        if found == mark or (fingerprint is None and found == _fingerprint.of_values(functions)):
            marks[place] = found
            warn(
                f"{resuming}: its code and values are the same, but a change in a library, or in a "
                "file that is not opened by Python on this machine, would not be seen; a "
                "`fingerprint` answers for those too"
            )
        elif (
            fingerprint is None
            and isinstance(player, Scripted)
            and found == _fingerprint.of_code(player.function)
        ):
            marks[place] = found
            warn(f"{resuming}, which knows only its own code: a changed model would not be seen")
        else:
            raise ValueError(
                f"{out} holds games of another {player.name}: the fingerprint is {found!r} there, "
                f"not {mark!r}. Choose another folder, or if it plays just as it did, give "
                f"fingerprint={found!r}"
            )
    return replace(task, players=players, fingerprints=tuple(marks))
