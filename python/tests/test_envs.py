"""The environments, under their libraries' own tests."""

import numpy as np
import pytest

pytest.importorskip("pettingzoo")

import gymnasium
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

from tilewright import envs

# PettingZoo spares its own board games these remarks, by name.
pytestmark = pytest.mark.filterwarnings("ignore:We recommend agents|Observation|Action mask numpy")


@pytest.mark.parametrize("name", ["tetress", "blokus-duo", "blokus", "blokus-two"])
def test_the_games_of_turns(name):
    api_test(envs.make(name))
    seed_test(lambda: envs.make(name), num_cycles=10)


def test_tetris2():
    parallel_api_test(envs.make("tetris2"))
    parallel_seed_test(lambda: envs.make("tetris2"))
    env = envs.make("tetris2")
    masks = {side: seen["action_mask"] for side, seen in env.reset(seed=1)[0].items()}
    rewards = env.step({"red": masks["red"].argmin(), "blue": masks["blue"].argmax()})[1]
    assert (rewards, env.agents) == ({"red": -1, "blue": 1}, [])


def test_samegame():
    env = gymnasium.make("tilewright/SameGame-v0", columns=6, rows=4, colours=3)
    check_env(env.unwrapped)
    (seen, _), total, is_over = env.reset(seed=1), 0, False
    while not is_over:
        seen, reward, is_over, _, info = env.step(seen["action_mask"].argmax())
        total += reward
        assert not info["illegal"]
    assert total == env.unwrapped.position.score > 0


def test_each_side_sees_its_own_tiles_first_and_the_winner_is_paid():
    env = envs.make("tetress")
    env.reset()
    env.step(env.position._Move("6-0,6-1,6-2,6-3").index)
    red, blue = env.observe("red"), env.observe("blue")
    assert red["observation"][6, 0].tolist() == blue["observation"][6, 0, ::-1].tolist() == [1, 0]
    assert (red["action_mask"].sum(), blue["action_mask"].sum()) == (0, env.position.count_moves())
    for word in "6-4,6-5,6-6,6-7", "5-10,6-8,6-9,6-10":
        env.step(np.int32(env.position._Move(word).index))
    assert env.rewards == {"red": 1, "blue": -1}
