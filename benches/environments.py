"""Measures a step of the environments, with its observation and mask.

python benches/environments.py
"""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright import envs

GAMES = 256
STEPS = 200
ROUNDS = 7


def random_actions(masks: NDArray[Any], random: np.random.Generator) -> list[int]:
    """Choose a legal action for each mask."""
    return [int(random.choice(mask.nonzero()[0])) for mask in masks]


def single(game: str) -> float:
    """Give the seconds of `last` and `step`, over the same random games in each round."""
    env, random, games = envs.TurnEnv(game), np.random.default_rng(1), []
    for _ in range(50):
        env.reset()
        actions: list[int] = []
        while not env.position.is_over():
            actions += random_actions(env.action_masks()[None], random)
            env.step(actions[-1])
        games.append(actions)
    times = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        for actions in games:
            env.reset()
            for action in actions:
                env.last()
                env.step(action)
        times.append(time.perf_counter() - began)
    return float(np.median(times)) / sum(map(len, games))


def vector(game: str) -> float:
    """Give the seconds of a step for each game, with the restarts."""
    env, random, steps = envs.VectorEnv(game, GAMES), np.random.default_rng(1), []
    seen = env.reset(seed=1)[0]
    for _ in range(STEPS):
        steps.append(np.array(random_actions(seen["action_mask"], random)))
        seen = env.step(steps[-1])[0]
    times = []
    for _ in range(ROUNDS):
        env.reset(seed=1)
        began = time.perf_counter()
        for actions in steps:
            seen = env.step(actions)[0]
        times.append(time.perf_counter() - began)
    return float(np.median(times)) / (STEPS * GAMES)


if __name__ == "__main__":
    print(f"tetress, one game: {single('tetress') * 1e6:.2f} µs a step")
    for name in "tetress", "blokus-duo", "tetris2", "samegame":
        print(f"{name}, {GAMES} games: {vector(name) * 1e6:.2f} µs a step for each")
