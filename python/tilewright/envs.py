"""The games as environments for reinforcement learning, with the extra `envs`.

An action is a `Move.index`. An observation is a dictionary: `action_mask`, and as `observation` the
`Batch.planes` of the agent's own view with the colours last, as those libraries have them. `extras`
is the position's `Batch.extras`.
"""

from __future__ import annotations

import operator
from typing import Any, ClassVar

import numpy as np

try:
    import gymnasium
    from gymnasium import spaces
    from pettingzoo import AECEnv, ParallelEnv
except ImportError as error:
    raise ImportError("the environments need: pip install 'tilewright[envs]'") from error

from . import samegame, tetris2
from ._batch import LARGEST_EXTRA, Batch
from ._native import GameOverError
from ._position import Position, position_class

__all__ = ["SameGameEnv", "Tetris2Env", "TurnEnv", "make"]

Observation = dict[str, Any]

RENDER_MODES = ["ansi", "human"]


def make(game: str, **options: Any) -> TurnEnv | Tetris2Env | SameGameEnv:  # noqa: ANN401
    """Give the environment that suits a game. The options are those of its class."""
    name = position_class(game).GAME
    if name == "samegame":
        return SameGameEnv(**options)
    return Tetris2Env(**options) if name == "tetris2" else TurnEnv(name, **options)


def _observe(position: Position[Any], side: str) -> Observation:
    batch = Batch([position])
    planes, seat = batch.planes[0], position.SIDES.index(side)
    mask = np.zeros(position._Move.INDICES, np.int8)
    if side in position.movers:
        mask[Batch([position], [side]).legal_moves.moves] = 1
    # The planes begin with the mover's colour, and seats take their turns in the colours' order.
    own_first = np.roll(planes, -((seat - int(batch.seats[0])) % len(position.SIDES)), axis=0)
    observation = np.ascontiguousarray(own_first.transpose(1, 2, 0), np.int8)
    return {"observation": observation, "extras": batch.extras[0], "action_mask": mask}


def _observation_space(start: Position[Any]) -> spaces.Dict:
    seen = _observe(start, start.SIDES[0])
    most = {"observation": 1, "extras": LARGEST_EXTRA - 1, "action_mask": 1}
    return spaces.Dict(
        {name: spaces.Box(0, most[name], part.shape, part.dtype) for name, part in seen.items()}
    )


def _rewards(position: Position[Any]) -> dict[str, float]:
    """They add up to 0: a sole winner gets 1, and the others share -1."""
    if not position.is_over():
        return dict.fromkeys(position.SIDES, 0.0)
    seats, shares = len(position.SIDES), Batch([position]).results[0].tolist()
    rewards = ((seats * share - 1) / (seats - 1) for share in shares)
    return dict(zip(position.SIDES, rewards, strict=True))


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

    def step(self, action: int | None) -> None:
        """Play the selected agent's move, or once the game is over take None from each."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"{self.agent_selection} is to move, so its action cannot be None")
        self._go_to(self.position.play(action))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = _rewards(self.position)
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, self.position.is_over())
        self.agent_selection = self.position.to_move or self.agents[0]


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
        piece = int(self._random.integers(7))
        self._go_to(tetris2.Position(rules=self.position.rules, first_piece=piece))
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

    def _observations(self) -> dict[str, Observation]:
        return {side: _observe(self.position, side) for side in self.possible_agents}


class SameGameEnv(_Rendered, gymnasium.Env):  # type: ignore[misc]
    """SameGame for Gymnasium, also registered as `tilewright/SameGame-v0`.

    The reward is a move's points. Any cell of a region names it, and the mask has one for each.
    Since Gymnasium's agents often know no masks, an illegal action earns 0 and changes nothing but
    `info["illegal"]`.
    """

    metadata: ClassVar = {"render_modes": RENDER_MODES, "render_fps": 4}
    position: samegame.Position

    def __init__(
        self, *, columns: int = 15, rows: int = 15, colours: int = 5, render_mode: str | None = None
    ) -> None:
        self._size = {"columns": columns, "rows": rows, "colours": colours}
        self._begin(samegame.Position.random(0, **self._size), render_mode)
        self.observation_space = _observation_space(self.position)
        self.action_space = spaces.Discrete(samegame.Move.INDICES)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal a random board."""
        super().reset(seed=seed)
        self._go_to(samegame.Position.random(int(self.np_random.integers(2**63)), **self._size))
        return _observe(self.position, self.position.SIDES[0]), {}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Remove a region."""
        before, is_legal = self.position.score, self.position.is_legal(action)
        if is_legal:
            self._go_to(self.position.play(action))
        seen, reward = _observe(self.position, self.position.SIDES[0]), self.position.score - before
        return seen, float(reward), self.position.is_over(), False, {"illegal": not is_legal}


gymnasium.register("tilewright/SameGame-v0", f"{__name__}:SameGameEnv")
