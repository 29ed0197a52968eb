"""Times the package's calls and the command's verbs, each on a small input and a large one.

python benches/calls.py [GAME]

A figure that is higher for the large input shows work that grows faster than the job.
"""

import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import tilewright as tw
from tilewright import Batch, batch

Calls = dict[str, Callable[[], object]]

ARRAYS = ["boards", "planes", "extras", "terms", "points", "results", "move_counts"]
ARRAYS += ["legal_masks", "legal_moves", "symmetries", "inputs", "move_inputs"]
POSITIONS = 16, 2_000
GAMES = 100, 5_000


def microseconds(call: Callable[[], object]) -> float:
    """Give the least of three timings, each of at least a twentieth of a second."""
    repeats = 1 + int(0.05 / timeit.timeit(call, number=1))
    return min(timeit.repeat(call, number=repeats, repeat=3)) / repeats * 1e6


def position_calls(step: tw.Step) -> Calls:
    """Give the calls on one position, and on the move that was played there."""
    position: Any = step.position
    calls: Calls = {
        name: getattr(position, name)
        for name in ("legal_moves", "count_moves", "terms", "text", "is_over", "outcome", "svg")
    }
    calls["play"] = partial(position.play, step.move)
    calls["is_legal"] = partial(position.is_legal, step.move)
    calls["Position(text)"] = partial(type(step.position), position.text())
    calls["Move(word)"] = partial(type(step.move), str(step.move))
    calls["hash"] = partial(hash, position)
    calls["=="] = lambda: position == position
    for name in "to_move", "points":
        calls[name] = partial(getattr, position, name)
    if hasattr(step.move, "cells"):
        calls["Move.cells"] = partial(getattr, step.move, "cells")
    return calls


def batch_calls(rows: batch.Training, count: int) -> Calls:
    """Give the calls on a batch. Its arrays are cached, so each call takes a new one."""
    positions = rows.positions[:count]
    whole = Batch(positions)
    calls: Calls = {"Batch(positions)": partial(Batch, positions)}
    for name in ARRAYS:
        calls[f"Batch.{name}"] = partial(lambda name: getattr(Batch(whole), name), name)
    calls["Batch.play"] = partial(whole.play, rows.moves[:count])
    calls["Batch.children"] = whole.children
    calls["Batch.transformed"] = partial(whole.transformed, 0)
    calls["Batch.from_arrays"] = partial(Batch.from_arrays, whole.game, whole.boards, whole.extras)
    return calls


def folder_calls(game: str, folder: Path, games: int) -> Calls:
    """Give the calls and the verbs that write or read so many games."""
    match, training = folder / "match", folder / "training"
    tw.match(game, ["random", "random"], games=games, out=match)
    tw.selfplay(game, "random", games=games, out=training)

    def verb(*words: object) -> Callable[[], object]:
        command = ["tilewright", *map(str, words)]
        return partial(subprocess.run, command, check=True, capture_output=True)

    return {
        "match": partial(tw.match, game, ["random", "random"], games=games),
        "selfplay": partial(tw.selfplay, game, "random", games=games),
        "stats": partial(tw.stats, match),
        "replay": partial(tw.replay, game, match),
        "TrainingSet": partial(tw.TrainingSet, game, training),
        "tilewright match": verb("match", game, "random", "random", "--games", games),
        "tilewright stats": verb("stats", match),
        "tilewright replay --json": verb("replay", game, match, "--json"),
        "tilewright replay --record": verb("replay", game, match, "--record", games),
        "tilewright analyse --record": verb("analyse", game, match, "--record", games, "--depth=1"),
    }


def show(heading: str, columns: list[tuple[Calls, int]]) -> None:
    """Print a row for each call. Each column's times are divided by its size."""
    print(f"\n{heading}")
    for name in columns[0][0]:
        figures = (f"{microseconds(calls[name]) / size:10.3f}" for calls, size in columns)
        print(f"{name:30}", *figures, flush=True)


def main(game: str = "tetress") -> None:
    """Print the figures."""
    games = tw.selfplay(game, "greedy", games=100, nodes=1, random_moves=0.2)
    rows, steps = batch.training(games), games[0].steps
    stages = [(position_calls(step), 1) for step in (steps[4], steps[-4])]
    show("µs for a call: early in a game, and late", stages)
    show(f"µs for a position: of {POSITIONS}", [(batch_calls(rows, n), n) for n in POSITIONS])
    sets = [games[:1], games]
    calls: list[Calls] = [{"batch.training": partial(batch.training, some)} for some in sets]
    sizes = [sum(len(played.steps) for played in some) for some in sets]
    show("µs for a position: of 1 game, and of 100", list(zip(calls, sizes, strict=True)))
    with tempfile.TemporaryDirectory() as folder:
        columns = [(folder_calls(game, Path(folder, str(n)), n), n) for n in GAMES]
        show(f"µs for a game: of {GAMES}", columns)


if __name__ == "__main__":
    main(*sys.argv[1:])
