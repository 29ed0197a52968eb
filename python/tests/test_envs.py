"""The environments, under their libraries' own tests."""

import numpy as np
import pytest

pytest.importorskip("pettingzoo")

import gymnasium
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

from tilewright import IllegalMoveError, envs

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
    assert (
        red["observation"][6, 0, :2].tolist() == blue["observation"][6, 0, 1::-1].tolist() == [1, 0]
    )
    assert np.allclose(red["observation"][..., 2], 1 / 150)
    assert (red["action_mask"].sum(), blue["action_mask"].sum()) == (0, env.position.count_moves())
    for word in "6-4,6-5,6-6,6-7", "5-10,6-8,6-9,6-10":
        env.step(np.int32(env.position._Move(word).index))
    assert env.rewards == {"red": 1, "blue": -1}


def test_an_agent_that_is_cut_short_leaves():
    env = envs.make("tetress")
    env.reset()
    env.step(0)
    env.truncations = dict.fromkeys(env.agents, True)
    for _ in env.agent_iter():
        env.step(None)
    assert env.agents == []


def test_samegame_gives_its_mask_and_cuts_short_an_agent_that_ignores_it():
    env = gymnasium.make("tilewright/SameGame-v0", patience=3)
    mask = env.reset(seed=1)[0]["action_mask"]
    assert (env.get_wrapper_attr("action_masks")() == mask).all()
    outside = len(mask) - 1
    actions = [outside, outside, mask.argmax(), outside, outside, outside]
    assert [env.step(action)[3] for action in actions] == [False] * 5 + [True]


def test_each_side_of_tetris2_sees_its_own_extras_first():
    env = envs.make("tetris2")
    masks = {side: seen["action_mask"] for side, seen in env.reset(seed=1)[0].items()}
    seen = env.step({"red": masks["red"].argmax(), "blue": masks["blue"].nonzero()[0][-1]})[0]
    red, blue = seen["red"]["extras"].tolist(), seen["blue"]["extras"].tolist()
    assert red != blue == red[10:20] + red[:10] + red[20:]
    for side in "red", "blue":
        piece = "LJSZTIO".index(env.position.piece(side))
        assert seen[side]["extras"][0] == piece == round(6 * seen[side]["observation"][0, 0, 2])


def test_the_vector_environment_agrees_with_the_positions(game):
    name, sides = game.Position.GAME, game.Position.SIDES
    env = envs.VectorEnv(name, 2, **({"columns": 4, "rows": 4} if name == "samegame" else {}))
    width, random, endings = env.num_envs // 2, np.random.default_rng(1), 0
    seen, info = env.reset(seed=1)
    while endings < 2:
        before, actors = list(env.positions), info["seats"]
        for row, seat in enumerate(actors):
            for key, part in envs._observe(before[row // width], sides[seat]).items():
                assert (seen[key][row] == part).all()
        actions = np.array([random.choice(mask.nonzero()[0]) for mask in seen["action_mask"]])
        seen, rewards, ended, _, info = env.step(actions)
        for row, seat in enumerate(actors):
            place = row // width
            after = before[place].play(*actions[place * width :][:width])
            assert ended[row] == after.is_over() == (env.positions[place] != after)
            if name == "samegame":
                assert rewards[row] == after.score - before[place].score
            else:
                assert rewards[row] == envs._rewards(after)[sides[seat]]
            if ended[row]:
                assert not info["final_obs"][row]["action_mask"].any()
        endings += ended.sum() // width
    assert seen in env.observation_space


def test_an_illegal_action_moves_no_game_of_the_vector_environment():
    env = envs.VectorEnv("tetress", 2)
    env.reset()
    legal = env.step([0, 0])[0]["action_mask"][0].argmax()
    before = list(env.positions)
    with pytest.raises(IllegalMoveError, match="position 1"):
        env.step([legal, 0])
    assert list(env.positions) == before
