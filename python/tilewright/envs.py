"""The games as environments for reinforcement learning, with the extra `envs`.

An action is a `Move.index`. An observation is a dictionary of `action_mask`, `extras` and
`observation`. That last has the channels last: the `Batch.planes` from the agent's own colour on,
and then a plane for each extra, from 0 to 1, since some libraries drop the other keys.
"""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

try:
    import gymnasium
    from gymnasium import spaces
    from gymnasium.vector.utils import batch_space
    from pettingzoo import AECEnv, ParallelEnv
except ImportError as error:
    raise ImportError("the environments need: pip install 'tilewright[envs]'") from error

from . import samegame, tetris2
from ._batch import LARGEST_EXTRA, Batch
from ._limits import whole
from ._native import GameOverError
from ._position import Position, position_class

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

__all__ = ["SameGameEnv", "Tetris2Env", "TurnEnv", "VectorEnv", "make"]

Observation = dict[str, Any]

RENDER_MODES = ["ansi", "human"]

# NumPy would otherwise look each up for every array.
FLOAT32, INT32, INT8 = np.dtype("float32"), np.dtype("int32"), np.dtype("int8")


def make(game: str, **options: Any) -> TurnEnv | Tetris2Env | SameGameEnv:  # noqa: ANN401
    """Give the environment that suits a game. The options are those of its class."""
    name = position_class(game).GAME
    if name == "samegame":
        return SameGameEnv(**options)
    return Tetris2Env(**options) if name == "tetris2" else TurnEnv(name, **options)


def _observe(position: Position[Any], side: str) -> Observation:
    planes, extras, mask, shape = position._state.observe(position.SIDES.index(side))
    return {
        "observation": np.ndarray(shape, FLOAT32, planes),
        "extras": np.ndarray(len(extras) // INT32.itemsize, INT32, extras),
        "action_mask": np.ndarray(len(mask), INT8, mask),
    }


def _mask(seen: Observation) -> NDArray[np.bool_]:
    return np.asarray(seen["action_mask"], bool)


def _observation_space(start: Position[Any]) -> spaces.Dict:
    seen = _observe(start, start.SIDES[0])
    most = {"observation": 1, "extras": LARGEST_EXTRA - 1, "action_mask": 1}
    return spaces.Dict(
        {name: spaces.Box(0, most[name], part.shape, part.dtype) for name, part in seen.items()}
    )


def _final_rewards(finished: Batch) -> NDArray[np.float32]:
    """By game and side. They add up to 0: a sole winner gets 1, and the others share -1."""
    seats = finished.results.shape[1]
    return np.asarray((seats * finished.results - 1) / (seats - 1))


def _rewards(position: Position[Any]) -> dict[str, float]:
    if not position.is_over():
        return dict.fromkeys(position.SIDES, 0.0)
    return dict(zip(position.SIDES, _final_rewards(Batch([position]))[0].tolist(), strict=True))


class _Rendered:
    position: Position[Any]
    render_mode: str | None

    def _begin(self, start: Position[Any], render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode must be ansi, human or None, not {render_mode!r}")
        self.position, self.render_mode = start, render_mode

    def _go_to(self, position: Position[Any]) -> None:
        self.position = position
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:  # noqa: ANN401
        """Give the board's diagram in the mode `ansi`, or print it in the mode `human`."""
        if self.render_mode == "human":
            print(self.position)
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Do nothing, since nothing is held."""


class _Seated(_Rendered):
    def _seat(self, start: Position[Any], render_mode: str | None) -> None:
        self._begin(start, render_mode)
        self.possible_agents = list(start.SIDES)
        self.observation_spaces = {side: _observation_space(start) for side in start.SIDES}
        self.action_spaces = {side: spaces.Discrete(start._Move.INDICES) for side in start.SIDES}

    def observation_space(self, agent: str) -> spaces.Dict:
        """Give the space of an agent's observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        """Give the space of all move indices."""
        return self.action_spaces[agent]


class TurnEnv(_Seated, AECEnv):  # type: ignore[misc]
    """Tetress or Blokus for PettingZoo. The agents are the sides, and `position` is the game.

    An illegal action raises `IllegalMoveError`.
    """

    def __init__(
        self, game: str, *, rules: str | None = None, render_mode: str | None = None
    ) -> None:
        super().__init__()
        kind = position_class(game)
        if kind.GAME in ("samegame", "tetris2"):
            raise ValueError(f"{kind.GAME} has no sides that take turns; use make({game!r})")
        self.metadata = {"name": kind.GAME, "render_modes": RENDER_MODES}
        self._start = kind(rules=rules)
        self._seat(self._start, render_mode)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin a game. Nothing in it is random."""
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]
        self._go_to(self._start)

    def observe(self, agent: str) -> Observation:
        """Give an agent's view. Its mask is empty unless it is to move."""
        return _observe(self.position, agent)

    def action_masks(self) -> NDArray[np.bool_]:
        """Say which actions the selected agent may take."""
        return _mask(self.observe(self.agent_selection))

    def step(self, action: int | None) -> None:
        """Play the selected agent's move, or once the game is over or cut short take None."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"{agent} is to move, so its action cannot be None")
        self._go_to(self.position.play(action))
        self._cumulative_rewards[agent] = 0.0
        if movers := self.position._state.movers():
            self.rewards = dict.fromkeys(self.agents, 0.0)
            self.agent_selection = self.possible_agents[movers[0]]
            return
        self.rewards = _rewards(self.position)
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.agents[0]

    def _deal(self, random: np.random.Generator) -> Position[Any]:
        return self._start


class Tetris2Env(_Seated, ParallelEnv):  # type: ignore[misc]
    """Tetris2 for PettingZoo's parallel API, since both sides move at once.

    As under the game's own judge, an illegal action forfeits. It also sets `info["illegal"]`.
    """

    metadata: ClassVar = {"name": "tetris2", "render_modes": RENDER_MODES}
    position: tetris2.Position

    def __init__(self, *, rules: str | None = None, render_mode: str | None = None) -> None:
        super().__init__()
        self._random = np.random.default_rng()
        self._seat(tetris2.Position(rules=rules), render_mode)

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, dict[str, Any]]]:
        """Begin a game with a random first piece."""
        self._random = self._random if seed is None else np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        self._go_to(self._deal(self._random))
        return self._observations(), {side: {} for side in self.agents}

    def step(self, actions: dict[str, int]) -> tuple[dict[str, Any], ...]:
        """Play a move of each side."""
        sides = self.possible_agents
        if actions.keys() != {*sides}:
            raise ValueError(f"a turn needs actions for red and blue, not for {[*actions]}")
        if not self.agents:
            raise GameOverError("the game is over; call reset")
        legal = {side: Batch([self.position], [side]).legal_moves.moves for side in sides}
        fouls = [operator.index(actions[side]) not in legal[side] for side in sides]
        if any(fouls):
            lead = float(fouls[1] - fouls[0])
            self.agents, rewards = [], dict(zip(sides, (lead, -lead), strict=True))
        else:
            self._go_to(self.position.play(*(actions[side] for side in sides)))
            self.agents, rewards = list(self.position.movers), _rewards(self.position)
        ended, cut_short = dict.fromkeys(sides, not self.agents), dict.fromkeys(sides, False)
        infos = {side: {"illegal": foul} for side, foul in zip(sides, fouls, strict=True)}
        return self._observations(), rewards, ended, cut_short, infos

    def _deal(self, random: np.random.Generator) -> tetris2.Position:
        return tetris2.Position(rules=self.position.rules, first_piece=int(random.integers(7)))

    def _observations(self) -> dict[str, Observation]:
        return {side: _observe(self.position, side) for side in self.possible_agents}


class SameGameEnv(_Rendered, gymnasium.Env):  # type: ignore[misc]
    """SameGame for Gymnasium, also registered as `tilewright/SameGame-v0`.

    The reward is a move's points. Any cell of a region names it, and the mask has one for each.
    Since Gymnasium's agents often know no masks, an illegal action earns 0 and changes nothing but
    `info["illegal"]`. After `patience` of those in a row, the episode is truncated.
    """

    metadata: ClassVar = {"render_modes": RENDER_MODES, "render_fps": 4}
    position: samegame.Position

    def __init__(
        self,
        *,
        columns: int = 15,
        rows: int = 15,
        colours: int = 5,
        patience: int = 1_000,
        render_mode: str | None = None,
    ) -> None:
        self._patience, self._illegal_in_a_row = whole("patience", patience, 1), 0
        self._size = {"columns": columns, "rows": rows, "colours": colours}
        self._begin(samegame.Position.random(0, **self._size), render_mode)
        self.observation_space = _observation_space(self.position)
        self.action_space = spaces.Discrete(samegame.Move.INDICES)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal a random board."""
        super().reset(seed=seed)
        self._illegal_in_a_row = 0
        self._go_to(self._deal(self.np_random))
        return _observe(self.position, self.position.SIDES[0]), {}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Remove a region."""
        before, is_legal = self.position.score, self.position.is_legal(action)
        if is_legal:
            self._go_to(self.position.play(action))
        seen, reward = _observe(self.position, self.position.SIDES[0]), self.position.score - before
        self._illegal_in_a_row = 0 if is_legal else self._illegal_in_a_row + 1
        is_stuck = self._illegal_in_a_row >= self._patience
        return seen, float(reward), self.position.is_over(), is_stuck, {"illegal": not is_legal}

    def action_masks(self) -> NDArray[np.bool_]:
        """Say which actions are legal, as MaskablePPO asks."""
        return _mask(_observe(self.position, self.position.SIDES[0]))

    def _deal(self, random: np.random.Generator) -> samegame.Position:
        return samegame.Position.random(int(random.integers(2**63)), **self._size)


class VectorEnv(gymnasium.vector.VectorEnv):  # type: ignore[misc]
    """Many games of any kind, stepped in one call. The options are those of `make`.

    A row is a game as its mover sees it, so one policy plays every side. A game of Tetris2 has two
    rows, Red's and then Blue's. A row's reward is for the side that has just acted in it.
    `info["rewards"]` has each side's, and `info["seats"]` says whose row it is now.

    A game that ends begins again in the same step. An illegal action raises `IllegalMoveError`, and
    no game moves. `positions` has the games.
    """

    # Gymnasium 1.0 has no name for the mode.
    metadata: ClassVar = (
        {"autoreset_mode": gymnasium.vector.AutoresetMode.SAME_STEP}
        if hasattr(gymnasium.vector, "AutoresetMode")
        else {}
    )
    positions: Batch

    def __init__(self, game: str, games: int, **options: Any) -> None:  # noqa: ANN401
        self._single = make(game, **options)
        start = self._single.position
        self._games = whole("games", games, 1)
        self._seats = [0, 1] if isinstance(self._single, Tetris2Env) else []
        self._rows_per_game = len(self._seats) or 1
        self.num_envs = self._games * self._rows_per_game
        self.single_observation_space = _observation_space(start)
        self.single_action_space = spaces.Discrete(start._Move.INDICES)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.positions = Batch([start] * self._games)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin every game."""
        super().reset(seed=seed)
        self.positions = Batch(self._single._deal(self.np_random) for _ in range(self._games))
        return self._observe(self.positions), {"seats": self._viewers().copy()}

    def step(
        self, actions: ArrayLike
    ) -> tuple[
        Observation, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]
    ]:
        """Play an action in each row."""
        turns = np.asarray(actions)
        if turns.shape != (self.num_envs,):
            raise ValueError(f"actions must have the shape ({self.num_envs},), not {turns.shape}")
        before, actors = self.positions, self._viewers()
        after = self.positions = before.play(turns.reshape(-1, 2) if self._seats else turns)
        ended, sides = np.flatnonzero(after.over), len(after._kind.SIDES)
        terminated = after.over.repeat(self._rows_per_game)
        rewards = np.zeros((self._games, sides), np.float32)
        info: dict[str, Any] = {}
        if sides == 1:
            rewards[:] = after.extras - before.extras
        if len(ended):
            finished = after[ended]
            if sides > 1:
                rewards[ended] = _final_rewards(finished)
            info = {"final_obs": self._spread(finished, terminated), "_final_obs": terminated}
            starts = [(game, self._single._deal(self.np_random)._state) for game in ended.tolist()]
            self.positions = Batch._of(after._kind, after._rows.replaced(starts))
        info["rewards"] = rewards = rewards.repeat(self._rows_per_game, axis=0)
        info["seats"] = self._viewers().copy()
        own = rewards[np.arange(self.num_envs), actors]
        return self._observe(self.positions), own, terminated, np.zeros_like(terminated), info

    def action_masks(self) -> NDArray[np.bool_]:
        """Say which actions are legal in each row."""
        return _mask(self._observe(self.positions))

    def _viewers(self) -> NDArray[np.int64]:
        return np.tile(self._seats, self._games) if self._seats else self.positions.seats

    def _observe(self, positions: Batch) -> Observation:
        planes, extras, masks, shape = positions._rows.observe(self._seats)
        count = len(positions) * self._rows_per_game
        return {
            "observation": np.ndarray((count, *shape), FLOAT32, planes),
            "extras": np.frombuffer(extras, INT32).reshape(count, -1),
            "action_mask": np.frombuffer(masks, INT8).reshape(count, -1),
        }

    def _spread(self, finished: Batch, terminated: NDArray[np.bool_]) -> NDArray[np.object_]:
        """The last observation of each row that has ended, and None for the others."""
        seen, final = self._observe(finished), np.full(self.num_envs, None, object)
        for place, row in enumerate(np.flatnonzero(terminated).tolist()):
            final[row] = {name: part[place] for name, part in seen.items()}
        return final


gymnasium.register("tilewright/SameGame-v0", f"{__name__}:SameGameEnv")
